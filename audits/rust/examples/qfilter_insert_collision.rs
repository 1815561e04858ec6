fn main() {
    let mut filter = qfilter::Filter::new(10_000, 0.01).unwrap();
    (0..10_000).for_each(|key| _ = filter.insert(key).unwrap());
    (5000..10_000).for_each(|key| _ = filter.remove(key));
    let lost = (0..5000).filter(|key| !filter.contains(key)).count();
    assert!(lost == 0, "removing 5,000 keys loses {lost} of the other 5,000");
}
