use bloom_filters::*;
use std::hash::{BuildHasherDefault, DefaultHasher};

fn main() {
    let kernels = DefaultBuildHashKernels::new(0, BuildHasherDefault::<DefaultHasher>::new());
    let mut filter = CountingBloomFilter::new(10_000, 4, 0.01, kernels);
    (0..16).for_each(|_| filter.insert(&"key"));
    (0..15).for_each(|_| filter.remove(&"key"));
    assert!(filter.contains(&"key"), "a key is lost after 16 adds and 15 removes");
}
