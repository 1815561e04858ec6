//! Random cases for the oracle to judge, aimed at where counting Bloom filters break.
//!
//! A proptest strategy draws each case's [`Recipe`]. A plain generator then spells out its ops,
//! since a proptest value tree for every op would cost more than running the op.

mod items;
mod ops;
mod recipe;

pub(crate) use items::item_at;
pub(crate) use recipe::Bounds;

use crate::case::Case;
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use recipe::Recipe;

/// Cases come in chunks that each have their own seed, so any thread can make any chunk.
pub(crate) const CHUNK: u64 = 64;

/// The cases of one chunk that are `wanted`, each with its index in the whole run.
pub(crate) fn chunk(
    bounds: Bounds,
    seed: u64,
    chunk: u64,
    wanted: impl Fn(u64) -> bool,
) -> impl Iterator<Item = (u64, Case)> {
    let seed = xxhash_rust::xxh3::xxh3_128_with_seed(&chunk.to_le_bytes(), seed).to_le_bytes();
    let config = Config { failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &seed));
    let recipes = Recipe::strategy(bounds);
    (chunk * CHUNK..).take(CHUNK as usize).filter_map(move |index| {
        let recipe = recipes.new_tree(&mut runner).expect("the strategy rejects nothing").current();
        wanted(index).then(|| (index, ops::spell_out(&recipe, bounds.policy)))
    })
}

/// Every policy with counters of this width, the contract's rules first.
pub(crate) fn policies_of_width(bits: u32) -> impl Iterator<Item = Policy> {
    let overflows = [Overflow::Sticky, Overflow::Decrement, Overflow::Wrap].into_iter();
    overflows.flat_map(move |overflow| {
        [Repeats::Once, Repeats::Each].into_iter().flat_map(move |repeats| {
            let rules =
                Policy::CONTRACT.with_bits(bits).with_overflow(overflow).with_repeats(repeats);
            [Removal::Atomic, Removal::Partial, Removal::Blind]
                .map(|removal| rules.with_removal(removal))
        })
    })
}

/// Every policy there is.
pub(crate) fn policies() -> impl Iterator<Item = Policy> {
    (1..=32).flat_map(policies_of_width)
}

/// From `low` to `high`, with each doubling about as likely as any other.
pub(crate) fn spread(rng: &mut fastrand::Rng, low: u64, high: u64) -> u64 {
    let bits = rng.u32(low.max(1).ilog2()..=high.max(1).ilog2());
    rng.u64(low.max(1 << bits).min(high)..=high.min(u64::MAX >> (63 - bits)))
}
