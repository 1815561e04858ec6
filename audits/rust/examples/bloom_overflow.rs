use bloom::{ASMS, CountingBloomFilter};

fn main() {
    // Its hashers are random. In a filter this large, a key's probes are all but sure to differ.
    let mut filter = CountingBloomFilter::with_rate(4, 0.01, 10_000_000);
    (0..16).for_each(|_| _ = filter.insert(&"key"));
    (0..15).for_each(|_| _ = filter.remove(&"key"));
    assert!(filter.contains(&"key"), "a key is lost after 16 adds and 15 removes");
}
