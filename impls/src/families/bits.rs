//! The bits of a plain Bloom filter.

use crate::black_box::pick;
use std::f64::consts::LN_2;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Bits {
    pub words: Vec<AtomicU64>,
    probes: usize,
}

impl Bits {
    /// With a word to spare, since a tiny filter strays far from the usual formula.
    pub fn new(capacity: usize, rate: f64) -> Bits {
        let probes = (-rate.log2()).ceil();
        let words = (capacity as f64 * probes / LN_2) as usize / 64 + 2;
        Bits { words: (0..words).map(|_| AtomicU64::new(0)).collect(), probes: probes as usize }
    }

    /// The word and the bit of each probe.
    pub fn walk(&self, hash: u64) -> impl Iterator<Item = (&AtomicU64, u64)> {
        let places = (0..self.probes).map(move |probe| pick(hash, probe, self.words.len() * 64));
        places.map(|place| (&self.words[place / 64], 1 << (place % 64)))
    }

    pub fn set(&self, hash: u64) {
        self.walk(hash).for_each(|(word, bit)| _ = word.fetch_or(bit, Relaxed));
    }

    pub fn has(&self, hash: u64) -> bool {
        self.walk(hash).all(|(word, bit)| word.load(Relaxed) & bit != 0)
    }
}

impl Clone for Bits {
    fn clone(&self) -> Bits {
        Bits { words: self.words.iter().map(|word| word.load(Relaxed).into()).collect(), ..*self }
    }
}
