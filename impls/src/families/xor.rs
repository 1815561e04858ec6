//! A static filter: three slots of each key XOR to its fingerprint.

use crate::Entry;
use crate::black_box::{can_build, pick};
use bloomcheck_oracle::{Family, Filter, Params, Sizing};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(super) const ENTRIES: [Entry; 3] = [
    Entry::correct(
        "xor",
        "a static filter that drops repeats, and tries seeds until its build works",
    ),
    Entry::runaway("xor-repeat-hang", "hang", "keeps a repeated key, for which no seed works"),
    Entry::faulty(
        "xor-one-try",
        "lost-key/build",
        "tries one seed, and says that the build worked",
    ),
];
const REPEAT_HANG: usize = 1;
const ONE_TRY: usize = 2;

pub(super) struct Xor<const KIND: usize> {
    seed: u64,
    /// Fingerprints are below this power of two.
    fingerprints: usize,
    slots: Vec<u32>,
}

impl<const KIND: usize> Xor<KIND> {
    /// One in each third of the table.
    fn places(&self, hash: u64) -> [usize; 3] {
        let third = self.slots.len() / 3;
        [0, 1, 2].map(|part| part * third + pick(hash, part, third))
    }

    /// Zero for a key that is present.
    fn mismatch(&self, hash: u64) -> u32 {
        let fingerprint = pick(hash, 3, self.fingerprints) as u32;
        self.places(hash).iter().fold(fingerprint, |sum, &place| sum ^ self.slots[place])
    }

    /// Takes away a key that has a slot to itself, for as long as there is one. Returns each with that slot.
    fn peel(&self, hashes: &[u64]) -> Vec<(u64, usize)> {
        let (mut users, mut order) = (vec![(0_u32, 0); self.slots.len()], Vec::new());
        for (hash, place) in
            hashes.iter().flat_map(|&hash| self.places(hash).map(|place| (hash, place)))
        {
            users[place] = (users[place].0 + 1, users[place].1 ^ hash);
        }
        let mut candidates: Vec<_> = (0..users.len()).collect();
        while let Some(alone) = candidates.pop() {
            let (1, hash) = users[alone] else { continue };
            order.push((hash, alone));
            for place in self.places(hash) {
                users[place] = (users[place].0 - 1, users[place].1 ^ hash);
                candidates.push(place);
            }
        }
        order
    }
}

impl<const KIND: usize> Filter for Xor<KIND> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const FAMILY: Family = Family::Static;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        let slots = || vec![0; (capacity * 123 / 100 + 32).next_multiple_of(3)];
        let fingerprints = (rate.recip() as usize).next_power_of_two();
        can_build(capacity.max(1), rate).then(|| Xor { seed, fingerprints, slots: slots() })
    }

    fn build_from(&mut self, keys: &[&str]) -> bool {
        loop {
            self.seed = self.seed.wrapping_add(1 << 32);
            let mut hashes: Vec<_> =
                keys.iter().map(|key| xxh3_64_with_seed(key.as_bytes(), self.seed)).collect();
            if KIND != REPEAT_HANG {
                hashes.sort_unstable();
                hashes.dedup();
            }
            let order = self.peel(&hashes);
            if order.len() == hashes.len() || KIND == ONE_TRY {
                order
                    .into_iter()
                    .rev()
                    .for_each(|(hash, place)| self.slots[place] = self.mismatch(hash));
                return true;
            }
        }
    }

    fn has(&mut self, key: &str) -> bool {
        self.mismatch(xxh3_64_with_seed(key.as_bytes(), self.seed)) == 0
    }

    fn name() -> String {
        ENTRIES[KIND].name.into()
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.slots.len() as u64 * 4)
    }
}
