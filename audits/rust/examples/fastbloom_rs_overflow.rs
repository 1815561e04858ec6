use fastbloom_rs::{Deletable, FilterBuilder, Membership};

fn main() {
    let mut filter = FilterBuilder::new(10_000, 0.01).build_counting_bloom_filter();
    (0..16).for_each(|_| filter.add(b"key"));
    (0..15).for_each(|_| filter.remove(b"key"));
    assert!(filter.contains(b"key"), "a key is lost after 16 adds and 15 removes");
}
