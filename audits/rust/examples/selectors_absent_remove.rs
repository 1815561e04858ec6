use selectors::bloom::BloomFilter;

fn main() {
    let mut filter = BloomFilter::new();
    filter.insert_hash(0x001_002);
    assert!(!filter.might_contain_hash(0x003_002));
    filter.remove_hash(0x003_002);
    assert!(filter.might_contain_hash(0x001_002), "a key that shares a counter is lost");
}
