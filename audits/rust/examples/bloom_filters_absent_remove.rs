use bloom_filters::*;
use std::hash::{BuildHasherDefault, DefaultHasher};

fn main() {
    let kernels = DefaultBuildHashKernels::new(0, BuildHasherDefault::<DefaultHasher>::new());
    let mut filter = CountingBloomFilter::new(10_000, 4, 0.01, kernels);
    (0..10_000).for_each(|key| filter.insert(&key));
    assert!(!filter.contains(&-1));
    filter.remove(&-1);
    let lost = (0..10_000).filter(|key| !filter.contains(key)).count();
    assert!(lost == 0, "one absent remove loses {lost} of 10,000 keys");
}
