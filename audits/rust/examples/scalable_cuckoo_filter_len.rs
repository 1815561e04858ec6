use scalable_cuckoo_filter::ScalableCuckooFilter;

fn main() {
    let mut filter = ScalableCuckooFilter::<u32>::new(10_000, 0.01);
    // A key whose fingerprint is zero matches an empty slot.
    (0..10_000).for_each(|key| _ = filter.remove(&key));
    assert!(filter.len() <= 10_000, "the length of an empty filter wraps: {}", filter.len());
}
