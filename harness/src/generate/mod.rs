//! Makes cases.
//!
//! A black box's answers decide what is fair next, so what is drawn, mutated and fuzzed is a
//! [`Program`] of moves. Playing it on a live filter gives the case. [`contract`] needs no filter:
//! it spells out whole cases for the oracle to judge.

mod bytes;
pub(crate) mod contract;
mod draw;
pub(crate) mod features;
mod keys;
mod moves;
mod mutate;
mod play;
mod program;
mod scenarios;
mod sizes;

pub(crate) use draw::{Drawn, Sequence};
pub(crate) use keys::Style;
pub(crate) use moves::Move;
pub(crate) use mutate::{Dictionary, Mutator};
pub(crate) use play::{Player, Reach};
pub(crate) use program::Program;
pub(crate) use sizes::Sizes;

use fastrand::Rng;

/// From `low` to `high`, with each doubling about as likely as any other.
pub(crate) fn spread(rng: &mut Rng, low: u64, high: u64) -> u64 {
    let bits = rng.u32(low.max(1).ilog2()..=high.max(1).ilog2());
    rng.u64(low.max(1 << bits).min(high)..=high.min(u64::MAX >> (63 - bits)))
}

/// One of the options, each as likely as any other.
fn one_of<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}
