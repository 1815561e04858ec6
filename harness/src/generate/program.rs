//! A program: a size, some seeds, and moves.

use super::Move;
use super::scenarios::MOST_OPS;
use crate::spec::{Key, Setup};
use serde::{Deserialize, Serialize};

/// Programs that differ only in their keys start this far apart.
const KEYS_APART: u64 = 10_000_000;

const OPS_TO_FIND_A_COLLISION: u64 = 50_000;

/// Fuzz inputs and case files hold these as JSON, so a field or a move keeps its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Program {
    /// With the seed of the filter's hash.
    pub setup: Setup,
    /// How many keys count as a full load, if the capacity is higher.
    pub most_load: usize,
    pub most_ops: u64,
    /// These pick the keys, and all else that the moves choose.
    pub first_key: u64,
    pub seed: u64,
    /// The moves are played over and over, until the ops are spent.
    pub repeats: bool,
    /// It goes on after a key is lost, to see a later crash or hang.
    pub runs_past_a_loss: bool,
    pub moves: Vec<Move>,
}

impl Program {
    /// It plays the moves once, with the first keys.
    pub fn new(setup: Setup, most_ops: u64, moves: Vec<Move>) -> Program {
        let most_load = setup.size.capacity();
        Program {
            setup,
            most_load,
            most_ops,
            first_key: 0,
            seed: 0,
            repeats: false,
            runs_past_a_loss: false,
            moves,
        }
    }

    /// The same moves, with other keys and another seed for the hash. Each number from 1 gives others.
    pub fn with_fresh_keys(&self, number: u64) -> Program {
        let seed = Key::hashed(self.seed ^ number).item().map(|hash| hash as u32);
        let first_key = self.first_key.wrapping_add(number * KEYS_APART);
        Program { setup: Setup { seed, ..self.setup }, first_key, ..self.clone() }
    }

    /// Whether it looks for keys that the filter confuses. Its case does not do that again under another hash.
    pub fn seeks_collisions(&self) -> bool {
        self.moves.contains(&Move::AddCollisions)
    }

    /// The same, but with no threads, and with at most so many ops.
    pub fn alone_within(mut self, most_ops: u64) -> Program {
        self.moves.retain(|one| {
            !matches!(one, Move::Threads | Move::ThreadsUntilTheyOverlap | Move::LargeSample)
        });
        Program { most_ops: self.most_ops.min(most_ops), ..self }
    }

    /// On the same filter, it finds keys that collide with held ones, adds them, and removes one side.
    pub fn for_collisions(&self) -> Program {
        let moves = vec![Move::Fill(4, 4), Move::AddCollisions, Move::RemoveCollisions];
        Program {
            most_ops: self.most_ops.max(OPS_TO_FIND_A_COLLISION),
            repeats: false,
            moves,
            ..self.clone()
        }
    }

    /// The error says what is past its limit.
    pub fn checked(self) -> Result<Program, String> {
        self.setup.size.checked()?;
        match self.most_ops <= MOST_OPS {
            true => Ok(self),
            false => Err(format!("most_ops is {}, but must be at most {MOST_OPS}", self.most_ops)),
        }
    }

    pub fn is_the_large_sample(&self) -> bool {
        self.moves.contains(&Move::LargeSample)
    }

    /// Whether it needs the cores to itself.
    pub fn has_threads(&self) -> bool {
        self.moves.iter().any(|one| matches!(one, Move::Threads | Move::ThreadsUntilTheyOverlap))
    }
}
