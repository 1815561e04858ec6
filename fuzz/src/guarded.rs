//! Exact multisets whose faults lie behind a guard that a blind search does not pass.

use bloomcheck::{Filter, Params, Sizing};
use std::collections::HashMap;

/// It drops a key that has a certain prefix.
pub const PREFIX: u8 = 0;
/// It drops every key at one capacity.
pub const CAPACITY: u8 = 1;
/// It forgets its keys after one history of ten ops.
pub const HISTORY: u8 = 2;
/// It has the first fault, and a plain one: a count stops at three.
pub const TWO_FAULTS: u8 = 3;

pub struct Guarded<const FAULT: u8> {
    held: HashMap<String, u32>,
    capacity: usize,
    steps: u8,
}

#[derive(Clone, Copy)]
enum Op {
    Add,
    Remove,
    Has,
    Compact,
}

impl<const FAULT: u8> Guarded<FAULT> {
    /// Each step is a branch of its own, which the optimiser is kept from merging with another.
    fn follow(&mut self, op: Op) {
        use std::hint::black_box as step;
        self.steps = match (self.steps, op) {
            _ if FAULT != HISTORY => 0,
            (0, Op::Compact) => step(1),
            (1, Op::Add) => step(2),
            (2, Op::Has) => step(3),
            (3, Op::Compact) => step(4),
            (4, Op::Remove) => step(5),
            (5, Op::Compact) => step(6),
            (6, Op::Compact) => step(7),
            (7, Op::Add) => step(8),
            (8, Op::Add) => step(9),
            (9, Op::Compact) => {
                self.held.clear();
                0
            }
            _ => 0,
        };
    }
}

impl<const FAULT: u8> Filter for Guarded<FAULT> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn new(params: &Params) -> Option<Self> {
        Some(Guarded { held: HashMap::new(), capacity: params.capacity, steps: 0 })
    }

    fn add(&mut self, key: &str) -> bool {
        self.follow(Op::Add);
        let is_dropped = match FAULT {
            PREFIX | TWO_FAULTS => key.starts_with("$meta:"),
            CAPACITY => self.capacity == 31_337,
            _ => false,
        };
        let copies = self.held.entry(key.into()).or_default();
        *copies += u32::from(!is_dropped && (FAULT != TWO_FAULTS || *copies < 3));
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.follow(Op::Remove);
        let copies = self.held.get_mut(key).filter(|copies| **copies > 0);
        Some(copies.map(|copies| *copies -= 1).is_some())
    }

    fn has(&mut self, key: &str) -> bool {
        self.follow(Op::Has);
        self.held.get(key).is_some_and(|copies| *copies > 0)
    }

    fn compact(&mut self) -> Option<()> {
        self.follow(Op::Compact);
        self.held.retain(|_, copies| *copies > 0);
        Some(())
    }
}
