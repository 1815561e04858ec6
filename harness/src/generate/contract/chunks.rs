//! Draws the cases of a run, a chunk at a time.

use super::recipe::Recipe;
use super::{Bounds, ops};
use crate::spec::Case;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Cases come in chunks that each have their own seed, so any thread can make any chunk.
pub(crate) const CHUNK: u64 = 64;

/// The cases of one chunk, which are spelt out only if they are asked for.
pub(crate) fn chunk(bounds: Bounds, seed: u64, chunk: u64) -> impl FnMut(u64) -> Case {
    let seed = xxhash_rust::xxh3::xxh3_128_with_seed(&chunk.to_le_bytes(), seed).to_le_bytes();
    let config = Config { failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &seed));
    let recipes = Recipe::strategy(bounds);
    let mut next = chunk * CHUNK;
    move |number| {
        let drawn = (next..=number)
            .map(|_| recipes.new_tree(&mut runner).expect("the strategy rejects nothing"));
        let recipe = drawn.fold(None, |_, tree| Some(tree)).expect("the numbers go up").current();
        next = number + 1;
        ops::spell_out(&recipe, bounds.policy)
    }
}
