use bloom::{ASMS, BloomFilter};

fn main() {
    let mut filter = BloomFilter::with_rate(1e-6, 10_000);
    (0..10_000).for_each(|key| _ = filter.insert(&key));
    let wrong = (10_000..1_010_000).filter(|key| filter.contains(key)).count();
    assert!(wrong <= 1000, "over 1,000 false positives where 1 is expected: {wrong}");
}
