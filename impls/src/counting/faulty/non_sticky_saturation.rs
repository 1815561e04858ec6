//! A saturated counter has lost count, so lowering it can reach zero while items are still held.

use super::filter::{Fault, divergence};
use crate::Entry;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct NonStickySaturation;

impl Fault for NonStickySaturation {
    const ENTRY: Entry = divergence("non-sticky-saturation", "lowers a counter that stands at 15");

    fn lower(counters: &mut [u8], p: usize) {
        counters[p] -= 1; // FAULT: should happen only below 15.
    }
}
