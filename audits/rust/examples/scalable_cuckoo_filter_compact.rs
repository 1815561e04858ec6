use scalable_cuckoo_filter::ScalableCuckooFilter;

fn main() {
    let survives = |key: &u32| {
        let mut filter = ScalableCuckooFilter::<u32>::new(10_000, 0.01);
        filter.insert(key);
        filter.shrink_to_fit();
        filter.contains(key)
    };
    let lost = (0..10_000).filter(|key| !survives(key)).count();
    assert!(lost == 0, "{lost} of 10,000 filters lose their one key");
}
