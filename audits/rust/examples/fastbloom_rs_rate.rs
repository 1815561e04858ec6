use fastbloom_rs::{FilterBuilder, Membership};

fn main() {
    let mut filter = FilterBuilder::new(100, 1e-6).build_counting_bloom_filter();
    (0..100u32).for_each(|key| filter.add(&key.to_le_bytes()));
    let wrong = (100..1_000_100u32).filter(|key| filter.contains(&key.to_le_bytes())).count();
    assert!(wrong <= 10, "{wrong} false positives where 1 is expected");
}
