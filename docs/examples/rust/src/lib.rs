//! A counting Bloom filter with one fault, for the manual to find.

use std::f64::consts::LN_2;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone)]
pub struct Tally {
    counters: Vec<u8>,
    probes: u8,
}

impl Tally {
    pub fn new(capacity: usize, rate: f64) -> Tally {
        let probes = -rate.log2().floor();
        let size = (capacity as f64 * probes / LN_2) as usize + 1;
        Tally { counters: vec![0; size], probes: probes as u8 }
    }

    /// The counters of a key, with repeats.
    pub fn probes(&self, key: &str) -> Vec<usize> {
        let probe = |number| {
            let mut hasher = DefaultHasher::new();
            (number, key).hash(&mut hasher);
            (hasher.finish() % self.counters.len() as u64) as usize
        };
        (0..self.probes).map(probe).collect()
    }

    pub fn counters(&self) -> &[u8] {
        &self.counters
    }

    pub fn insert(&mut self, key: &str) {
        for index in self.probes(key) {
            self.counters[index] = self.counters[index].saturating_add(1);
        }
    }

    pub fn contains(&self, key: &str) -> bool {
        self.probes(key).into_iter().all(|index| self.counters[index] > 0)
    }

    /// A counter that has reached its top stays there.
    pub fn remove(&mut self, key: &str) -> bool {
        let is_present = self.contains(key);
        for index in self.probes(key) {
            if is_present && self.counters[index] < u8::MAX {
                self.counters[index] = self.counters[index].saturating_sub(1);
            }
        }
        is_present
    }

    pub fn union(&mut self, other: &Tally) {
        for (ours, &theirs) in self.counters.iter_mut().zip(&other.counters) {
            *ours = (*ours).max(theirs);
        }
    }

    pub fn clear(&mut self) {
        self.counters.fill(0);
    }

    /// An estimate of the number of keys.
    pub fn estimate(&self) -> u64 {
        self.counters.iter().map(|&count| u64::from(count)).sum::<u64>() / u64::from(self.probes)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [&[self.probes], &self.counters[..]].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Tally> {
        match bytes {
            [probes @ 1..=u8::MAX, counters @ ..] if !counters.is_empty() => {
                Some(Tally { counters: counters.to_vec(), probes: *probes })
            }
            _ => None,
        }
    }
}
