//! A Bloom filter that reads 2 bytes past its table. `.ci/sanitizer` makes a user's crate of it.

use std::hash::{DefaultHasher, Hash, Hasher};

const PROBES: u8 = 4;
/// A lookup reads four bytes at once, so the table needs three more than it uses.
const PADDING: usize = 1;

pub struct Bloom(Vec<u8>);

impl Bloom {
    pub fn new(capacity: usize) -> Bloom {
        Bloom(vec![0; 2 * capacity + PADDING])
    }

    fn bits(&self, key: &str) -> Vec<usize> {
        let bit = |probe| {
            let mut hasher = DefaultHasher::new();
            (probe, key).hash(&mut hasher);
            hasher.finish() as usize % (8 * (self.0.len() - PADDING))
        };
        (0..PROBES).map(bit).collect()
    }

    pub fn insert(&mut self, key: &str) {
        for bit in self.bits(key) {
            self.0[bit / 8] |= 1 << (bit % 8);
        }
    }

    pub fn contains(&self, key: &str) -> bool {
        self.bits(key).into_iter().all(|bit| {
            let word = unsafe { self.0.as_ptr().add(bit / 8).cast::<u32>().read_unaligned() };
            u32::from_le(word) >> (bit % 8) & 1 == 1
        })
    }
}
