//! A deletable Bloom filter. It marks each region in which a bit was set twice, and a remove clears
//! only the bits outside those regions. So a removed key may stay present for good, by design.

use crate::Entry;
use crate::black_box::{can_build, pick};
use bloomcheck_oracle::{Filter, Params, Sizing};
use std::f64::consts::LN_2;

pub(super) const ENTRY: Entry = Entry::correct(
    "deletable-bloom",
    "removes from plain bits, except in regions where keys have collided",
);

const BITS_OF_A_REGION: usize = 2;
/// Churn leaves bits behind, so it has this many times those of a plain filter.
const ROOM: f64 = 8.0;

pub(super) struct Deletable {
    bits: Vec<bool>,
    collided: Vec<bool>,
    probes: usize,
    seed: u64,
}

impl Deletable {
    fn walk(&self, key: &str) -> impl Iterator<Item = usize> + use<> {
        let (hash, size) =
            (xxhash_rust::xxh3::xxh3_64_with_seed(key.as_bytes(), self.seed), self.bits.len());
        (0..self.probes).map(move |probe| pick(hash, probe, size))
    }
}

impl Filter for Deletable {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        can_build(capacity, rate).then(|| {
            let probes = (-rate.log2()).ceil();
            let regions = (capacity as f64 * probes / LN_2 * ROOM) as usize / BITS_OF_A_REGION + 1;
            let (bits, collided) = (vec![false; regions * BITS_OF_A_REGION], vec![false; regions]);
            Deletable { bits, collided, probes: probes as usize, seed }
        })
    }

    fn add(&mut self, key: &str) -> bool {
        for at in self.walk(key) {
            self.collided[at / BITS_OF_A_REGION] |= std::mem::replace(&mut self.bits[at], true);
        }
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        let is_present = self.has(key);
        for at in self.walk(key).filter(|_| is_present) {
            self.bits[at] &= self.collided[at / BITS_OF_A_REGION];
        }
        Some(is_present)
    }

    fn has(&mut self, key: &str) -> bool {
        self.walk(key).all(|at| self.bits[at])
    }

    fn name() -> String {
        ENTRY.name.into()
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.bits.fill(false);
        self.collided.fill(false);
        Some(())
    }
}
