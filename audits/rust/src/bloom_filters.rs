//! The `CountingBloomFilter` of the crate bloom-filters.

use crate::support::Seeded;
use bloom_filters::{
    BloomFilter, CountingBloomFilter, DefaultBuildHashKernels, RemovableBloomFilter,
};
use bloomcheck::{Filter, Params, Sizing};

const COUNTER_BITS: u8 = 4;

pub struct Subject(CountingBloomFilter<DefaultBuildHashKernels<Seeded>>);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn name() -> String {
        "bloom-filters 0.1.2 CountingBloomFilter".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let kernels = DefaultBuildHashKernels::new(params.seed as usize, Seeded(params.seed, 0));
        Some(Subject(CountingBloomFilter::new(params.capacity, COUNTER_BITS, params.rate, kernels)))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(&key);
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.0.remove(&key);
        None
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(&key)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.reset();
        Some(())
    }
}
