//! The crate scalable_cuckoo_filter.

use crate::support::{decode, encode};
use bloomcheck::{Filter, Params, Sizing};
use rand::{RngCore, SeedableRng, rngs::StdRng};
use scalable_cuckoo_filter::{DefaultHasher, ScalableCuckooFilter, ScalableCuckooFilterBuilder};

pub struct Subject(ScalableCuckooFilter<str, DefaultHasher, Evictions>);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const GROWS: bool = true;

    fn name() -> String {
        "scalable_cuckoo_filter 0.5.1".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let builder = ScalableCuckooFilterBuilder::new()
            .initial_capacity(params.capacity)
            .false_positive_probability(params.rate)
            .rng(Evictions(StdRng::seed_from_u64(params.seed)));
        Some(Subject(builder.finish()))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(key);
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.remove(key))
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }

    fn count(&self) -> Option<u64> {
        Some(self.0.len() as u64)
    }

    fn copy(&self) -> Option<Self> {
        Some(Self(self.0.clone()))
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(encode(&self.0))
    }

    fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
        decode(bytes).map(Self)
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.0.bits() / 8)
    }

    fn compact(&mut self) -> Option<()> {
        self.0.shrink_to_fit();
        Some(())
    }
}

/// A seeded generator with a `Default`, which is what a filter that is read back gets.
#[derive(Clone)]
struct Evictions(StdRng);

impl Default for Evictions {
    fn default() -> Self {
        Evictions(StdRng::seed_from_u64(0))
    }
}

impl RngCore for Evictions {
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }
}
