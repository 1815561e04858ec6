//! Spells out a recipe as ops.

use super::items;
use super::recipe::{MOVES, Recipe};
use crate::spec::{Case, Key, Op, Setup, Step};
use bloomcheck_oracle::Policy;
use fastrand::Rng;
use std::iter::{once_with, repeat_n};

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Add,
    /// Whether or not the item is held.
    Remove,
    Has,
    /// Adds up to the top, just short of it or past it.
    Fill,
    /// Removes about as many copies as are held.
    Drain,
    /// Fills, drains and looks.
    Wave,
    /// Adds an item and takes it out again, so that the counters never clog.
    Visit,
    /// Swaps a hot item for a new one. Its copies stay behind.
    Newcomer,
}

const ALL: [Move; MOVES] = [
    Move::Add,
    Move::Remove,
    Move::Has,
    Move::Fill,
    Move::Drain,
    Move::Wave,
    Move::Visit,
    Move::Newcomer,
];

/// Single ops are more likely, because a burst takes up so much of a case.
const BIAS: [u8; MOVES] = [4, 4, 3, 2, 2, 2, 2, 1];

struct Writer {
    rng: Rng,
    steps: Vec<Step>,
    left: u64,
    top: u64,
    items: [u64; 8],
    held: [u64; 8],
}

pub(super) fn spell_out(recipe: &Recipe, policy: Policy) -> Case {
    let (m, k) = (recipe.m as u64, recipe.k as u64);
    let mut writer = Writer {
        rng: Rng::with_seed(recipe.entropy),
        steps: Vec::with_capacity(recipe.length.min(256) as usize),
        left: recipe.length,
        top: policy.top().into(),
        items: [0; 8],
        held: [0; 8],
    };
    for slot in 0..recipe.hot_items {
        writer.items[slot] = items::draw(&mut writer.rng, m, k, &writer.items[..slot]);
    }
    let mut moves = Vec::with_capacity(160);
    // Adds are never turned off: without them there is nothing to get wrong.
    moves.push(Move::Add);
    for index in 0..MOVES {
        moves.extend(repeat_n(ALL[index], usize::from(recipe.weights[index] * BIAS[index])));
    }
    while writer.left > 0 {
        let roll = writer.rng.u64(..);
        let below = |bits: u64, end: usize| (((bits & 0xffff_ffff) * end as u64) >> 32) as usize;
        let slot = below(roll, recipe.hot_items);
        match moves[below(roll >> 32, moves.len())] {
            single @ (Move::Add | Move::Remove | Move::Has) => writer.single(single, slot),
            Move::Fill => writer.fill(slot),
            Move::Drain => writer.drain(slot),
            Move::Wave => {
                writer.fill(slot);
                writer.drain(slot);
                writer.push(Op::Has, slot, 1);
            }
            Move::Visit => {
                writer.add(slot, 1);
                writer.remove(slot, 1);
            }
            Move::Newcomer => {
                writer.items[slot] =
                    items::draw(&mut writer.rng, m, k, &writer.items[..recipe.hot_items]);
                writer.held[slot] = 0;
                writer.add(slot, 1);
            }
        }
    }
    Case { setup: Setup::of_shape(recipe.m, recipe.k, policy), steps: writer.steps }
}

impl Writer {
    #[inline]
    fn push(&mut self, op: impl Fn(Key) -> Op, slot: usize, times: u64) {
        let times = times.min(self.left);
        self.left -= times;
        // Equal neighbours are left unjoined, since looking for them costs more than it saves.
        if times > 0 {
            // Unlike `push`, this builds the step in place.
            let item = self.items[slot];
            self.steps.extend(once_with(|| op(Key::Item(item)).times(times as u32)));
        }
    }

    /// Most moves are one of these, at random. Written so, they need no branch to tell them apart.
    fn single(&mut self, which: Move, slot: usize) {
        let (adds, removes) = (which == Move::Add, which == Move::Remove);
        self.held[slot] = (self.held[slot] + u64::from(adds)).saturating_sub(removes.into());
        let op = |key| match which {
            Move::Add => Op::Add(key),
            Move::Remove => Op::Remove(key),
            _ => Op::Has(key),
        };
        self.push(op, slot, 1);
    }

    fn add(&mut self, slot: usize, times: u64) {
        self.held[slot] += times;
        self.push(Op::Add, slot, times);
    }

    fn remove(&mut self, slot: usize, times: u64) {
        self.held[slot] = self.held[slot].saturating_sub(times);
        self.push(Op::Remove, slot, times);
    }

    fn fill(&mut self, slot: usize) {
        let room = self.top.saturating_sub(self.held[slot]);
        let times = match self.rng.bool() && room < self.left {
            true => (room + self.rng.u64(..4)).saturating_sub(1),
            // Part of the way, for other items to finish, or for a counter that is too narrow.
            false => super::spread(&mut self.rng, 2, self.top.min(self.left / 2).max(2)),
        };
        self.add(slot, times);
    }

    fn drain(&mut self, slot: usize) {
        let times = (self.held[slot] + self.rng.u64(..3)).saturating_sub(1);
        self.remove(slot, times);
    }
}
