//! A safe counting Bloom filter with 8-bit counters, cut into steps that a variant can replace.
//!
//! It differs from the contract in ways that lose no key: a repeated probe counts each time, and a
//! remove does not say what it did.

use super::{can_build, pick};
use crate::Entry;
use bloomcheck_oracle::{Filter, Params, Sizing};
use std::f64::consts::LN_2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The usual formula for m holds only on average, and a tiny filter strays far from the average.
const SPARE_COUNTERS: usize = 64;

/// The rate of a variant that is sized by capacity alone.
const DEFAULT_RATE: f64 = 0.01;

/// The steps of the filter. Every default is safe, and `self` is any state beside the counters.
pub(super) trait Variant: Default + 'static {
    const ENTRY: Entry;
    const SIZING: Sizing = Sizing::Rate;
    const DUPLICATES: bool = true;
    const REMOVE_ABSENT: bool = true;
    const MERGE: bool = false;
    /// It can be cleared, saved and loaded.
    const SAVE: bool = false;

    fn hash(key: &str, seed: u64) -> u64 {
        xxh3_64_with_seed(key.as_bytes(), seed)
    }

    /// Runs after an add that found all of its counters saturated.
    fn overflowed(&mut self) {}

    fn should_lower(present: bool) -> bool {
        present
    }

    fn lowered(counter: u8) -> u8 {
        if counter == u8::MAX { counter } else { counter.saturating_sub(1) }
    }

    fn merged(ours: u8, theirs: u8) -> u8 {
        ours.saturating_add(theirs)
    }
}

pub(super) struct Bloom<V> {
    k: usize,
    seed: u64,
    counters: Vec<u8>,
    variant: V,
}

impl<V: Variant> Bloom<V> {
    fn walk(&self, key: &str) -> impl Iterator<Item = usize> + use<V> {
        let (hash, m) = (V::hash(key, self.seed), self.counters.len());
        (0..self.k).map(move |i| pick(hash, i, m))
    }
}

impl<V: Variant> Filter for Bloom<V> {
    type Key = str;
    const SIZING: Sizing = V::SIZING;
    const DUPLICATES: bool = V::DUPLICATES;
    const REMOVE_ABSENT: bool = V::REMOVE_ABSENT;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        let rate = if V::SIZING == Sizing::Rate { rate } else { DEFAULT_RATE };
        can_build(capacity, rate).then(|| {
            let k = (-rate.log2()).ceil();
            let m = (capacity as f64 * k / LN_2) as usize + SPARE_COUNTERS;
            Bloom { k: k as usize, seed, counters: vec![0; m], variant: V::default() }
        })
    }

    fn add(&mut self, key: &str) -> bool {
        let mut all_saturated = true;
        for p in self.walk(key) {
            all_saturated &= self.counters[p] == u8::MAX;
            self.counters[p] = self.counters[p].saturating_add(1);
        }
        if all_saturated {
            self.variant.overflowed();
        }
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        if V::should_lower(self.has(key)) {
            for p in self.walk(key) {
                self.counters[p] = V::lowered(self.counters[p]);
            }
        }
        None
    }

    fn has(&mut self, key: &str) -> bool {
        self.walk(key).all(|p| self.counters[p] > 0)
    }

    fn name() -> String {
        V::ENTRY.name.to_owned()
    }

    fn clear_keys(&mut self) -> Option<()> {
        V::SAVE.then(|| self.counters.fill(0))
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        V::SAVE.then(|| self.counters.clone())
    }

    fn load_bytes(params: &Params, bytes: &[u8]) -> Option<Self> {
        let empty = Self::new(params).filter(|empty| empty.counters.len() == bytes.len())?;
        Some(Bloom { counters: bytes.into(), ..empty })
    }

    fn memory_bytes(&self) -> Option<u64> {
        V::SAVE.then_some(self.counters.len() as u64)
    }

    fn merge(&mut self, other: Self) -> Option<bool> {
        V::MERGE.then(|| {
            for (ours, theirs) in self.counters.iter_mut().zip(other.counters) {
                *ours = V::merged(*ours, theirs);
            }
            true
        })
    }
}
