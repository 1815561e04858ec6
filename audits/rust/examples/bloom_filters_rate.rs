use bloom_filters::*;
use std::hash::{BuildHasherDefault, DefaultHasher};

fn main() {
    let kernels = DefaultBuildHashKernels::new(0, BuildHasherDefault::<DefaultHasher>::new());
    let mut filter = CountingBloomFilter::new(100, 4, 1e-6, kernels);
    (0..100).for_each(|key| filter.insert(&key));
    let wrong = (100..1_000_100).filter(|key| filter.contains(key)).count();
    assert!(wrong <= 10, "{wrong} false positives where 1 is expected");
}
