//! The positions of each step in a block of steps, worked out about once for each key.

use crate::spec::{Key, Step};
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

/// Positions are worked out for this many steps at a time, which bounds their memory.
pub(super) const BLOCK: usize = 4096;

pub(super) struct Table {
    /// By a key's hash, the slot that it had last. A stale entry only costs a second slot, so
    /// this is never cleared, and is quicker than a map.
    guesses: Box<[u16; BLOCK]>,
    slot_of_step: Vec<u16>,
    /// For each slot.
    pub positions: Vec<Vec<usize>>,
}

impl Table {
    pub fn new() -> Table {
        Table { guesses: Box::new([0; BLOCK]), slot_of_step: Vec::new(), positions: Vec::new() }
    }

    /// Gives each step a slot, and returns the slots' keys. Their positions are the caller's to add.
    pub fn assign<'a>(&mut self, steps: &'a [Step]) -> Vec<&'a Key> {
        let mut keys = Vec::with_capacity(16);
        self.positions.clear();
        self.slot_of_step.clear();
        self.slot_of_step.extend(steps.iter().map(|step| {
            let key = step.op.key().expect("the oracle's ops have one key");
            let guess = &mut self.guesses[FixedState::default().hash_one(key) as usize % BLOCK];
            if keys.get(usize::from(*guess)) != Some(&key) {
                *guess = keys.len() as u16;
                keys.push(key);
            }
            *guess
        }));
        keys
    }

    #[inline]
    pub fn of_step(&self, step: usize) -> &[usize] {
        &self.positions[usize::from(self.slot_of_step[step])]
    }
}
