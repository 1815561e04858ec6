//! The crate cuckoofilter. Its evictions use a generator that cannot be seeded.

use bloomcheck::{Filter, Params, Sizing};
use cuckoofilter::CuckooFilter;
use std::hash::DefaultHasher;

pub struct Subject(CuckooFilter<DefaultHasher>);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;

    fn name() -> String {
        "cuckoofilter 0.5.0".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        Some(Subject(CuckooFilter::with_capacity(params.capacity)))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.add(key).is_ok()
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.delete(key))
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }

    fn count(&self) -> Option<u64> {
        Some(self.0.len() as u64)
    }

    fn reload(&self) -> Option<Self> {
        Some(Subject(self.0.export().into()))
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.0.memory_usage() as u64)
    }
}
