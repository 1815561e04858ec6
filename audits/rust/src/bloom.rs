//! The `BloomFilter` and `CountingBloomFilter` of the crate bloom.

use crate::support::Seeded;
use bloom::{ASMS, BloomFilter, CountingBloomFilter};
use bloomcheck::{Family, Filter, Params, Sizing};

const COUNTER_BITS: usize = 4;

pub struct Counting(CountingBloomFilter<Seeded, Seeded>);

impl Filter for Counting {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn name() -> String {
        "bloom 0.3.2 CountingBloomFilter".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let (rate, capacity) = (params.rate as f32, params.capacity.try_into().ok()?);
        let (one, two) = (Seeded(params.seed, 1), Seeded(params.seed, 2));
        Some(Counting(CountingBloomFilter::with_rate_and_hashers(
            COUNTER_BITS,
            rate,
            capacity,
            one,
            two,
        )))
    }

    fn add(&mut self, key: &str) -> bool {
        // The result says whether it was there before. It never refuses.
        self.0.insert(&key);
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.remove(&key) > 0)
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(&key)
    }

    fn copies(&self, key: &str) -> Option<u64> {
        Some(self.0.estimate_count(&key).into())
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }
}

/// The crate has a union and an intersection only for filters with random hashers.
pub struct Plain(BloomFilter<Seeded, Seeded>);

impl Filter for Plain {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const FAMILY: Family = Family::InsertOnly;

    fn name() -> String {
        "bloom 0.3.2 BloomFilter".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let (rate, capacity) = (params.rate as f32, params.capacity.try_into().ok()?);
        let (one, two) = (Seeded(params.seed, 1), Seeded(params.seed, 2));
        Some(Plain(BloomFilter::with_rate_and_hashers(rate, capacity, one, two)))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(&key);
        true
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(&key)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.0.num_bits().div_ceil(8) as u64)
    }
}
