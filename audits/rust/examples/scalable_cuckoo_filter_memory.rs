use scalable_cuckoo_filter::ScalableCuckooFilter;

fn main() {
    let mut filter = ScalableCuckooFilter::<str>::new(10_000, 0.01);
    let before = filter.bits();
    (0..90).for_each(|_| filter.insert("key"));
    assert!(filter.bits() < 500 * before, "90 copies of one key make it over 500 times as large");
}
