//! The `BloomFilter` of Servo's crate selectors. It has one size, and leaves hashing to its caller.

use crate::support::Seeded;
use bloomcheck::{Filter, Params, Sizing};
use selectors::bloom::{BloomFilter, BloomStorage, BloomStorageU8};
use std::hash::BuildHasher;

const COUNTERS: usize = 4096;
const PROBES: usize = 2;

pub struct Subject {
    filter: BloomFilter,
    hasher: Seeded,
}

impl Subject {
    fn hash(&self, key: &str) -> u32 {
        self.hasher.hash_one(key) as u32
    }
}

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Shape;

    fn name() -> String {
        "selectors 0.44.0 BloomFilter".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        ((params.m, params.k) == (COUNTERS, PROBES))
            .then(|| Subject { filter: BloomFilter::new(), hasher: Seeded(params.seed, 0) })
    }

    fn add(&mut self, key: &str) -> bool {
        self.filter.insert_hash(self.hash(key));
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.filter.remove_hash(self.hash(key));
        None
    }

    fn has(&mut self, key: &str) -> bool {
        self.filter.might_contain_hash(self.hash(key))
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.filter.clear();
        Some(())
    }

    fn copy(&self) -> Option<Self> {
        Some(Subject { filter: self.filter.clone(), hasher: self.hasher })
    }

    fn probes(&self, key: &str) -> Option<Vec<usize>> {
        let hash = self.hash(key);
        Some(vec![BloomStorageU8::first_slot_index(hash), BloomStorageU8::second_slot_index(hash)])
    }
}
