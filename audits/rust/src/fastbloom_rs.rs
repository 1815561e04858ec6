//! The `CountingBloomFilter` of the crate fastbloom-rs.

use bloomcheck::{Filter, Params, Sizing};
use fastbloom_rs::{CountingBloomFilter, Deletable, FilterBuilder, Hashes, Membership};

pub struct Subject(CountingBloomFilter);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn name() -> String {
        "fastbloom-rs 0.5.10 CountingBloomFilter".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let mut builder = FilterBuilder::new(params.capacity as u64, params.rate);
        Some(Subject(builder.build_counting_bloom_filter()))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.add(key.as_bytes());
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.0.remove(key.as_bytes());
        None
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key.as_bytes())
    }

    fn copies(&self, key: &str) -> Option<u64> {
        Some(self.0.estimate_count(key.as_bytes()) as u64)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn copy(&self) -> Option<Self> {
        Some(Self(self.0.clone()))
    }

    fn counter(&self, index: usize) -> Option<u32> {
        let index = index as u64;
        (index < self.0.config().size).then(|| self.0.counter_at(index) as u32)
    }

    fn probes(&self, key: &str) -> Option<Vec<usize>> {
        Some(self.0.get_hash_indices(key.as_bytes()).iter().map(|&index| index as usize).collect())
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(size_of_val(self.0.get_u64_array()) as u64)
    }

    fn reload(&self) -> Option<Self> {
        let (words, repeats) = (self.0.get_u64_array(), self.0.config().enable_repeat_insert);
        Some(Subject(CountingBloomFilter::from_u64_array(words, self.0.hashes(), repeats)))
    }
}
