//! An item that probes a counter twice moves it by two, so the counter saturates early.

use super::filter::{Fault, Walk, divergence};
use crate::Entry;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct DoubleCountedPositions;

impl Fault for DoubleCountedPositions {
    const ENTRY: Entry =
        divergence("double-counted-positions", "keeps repeated probes, in add and in remove");

    fn positions(walk: Walk) -> impl Iterator<Item = usize> {
        walk.probes() // FAULT: should be `walk.distinct()`.
    }
}
