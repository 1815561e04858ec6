//! The kinds of mistake that published filters have made.

use super::filter::{Fault, TOP, Walk, divergence};
use crate::Entry;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct WrappingAdd;

impl Fault for WrappingAdd {
    const ENTRY: Entry = divergence("wrapping-add", "an add takes a counter from 15 to 0");

    fn raise(counters: &mut [u8], p: usize) {
        counters[p] = (counters[p] + 1) & TOP;
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct AbortedAdd;

impl Fault for AbortedAdd {
    const ENTRY: Entry = divergence("aborted-add", "an add stops at its first saturated counter");

    fn raise_all(counters: &mut [u8], walk: Walk) {
        for p in walk.distinct() {
            if counters[p] == TOP {
                break;
            }
            counters[p] += 1;
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct CarryIntoNeighbour;

impl Fault for CarryIntoNeighbour {
    const ENTRY: Entry =
        divergence("carry-into-neighbour", "the low counter of a byte overflows into the high one");

    /// Saturates the byte, which protects only its high half.
    fn raise(counters: &mut [u8], p: usize) {
        let low = p & !1;
        let byte = counters[low] | (counters.get(low + 1).unwrap_or(&0) << 4);
        let byte = byte.checked_add(1 << (p % 2 * 4)).unwrap_or(byte);
        counters[low] = byte & TOP;
        if let Some(high) = counters.get_mut(low + 1) {
            *high = byte >> 4;
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct EarlySaturation;

impl Fault for EarlySaturation {
    const ENTRY: Entry = divergence("early-saturation", "an add stops at 14, one short of the top");

    fn raise(counters: &mut [u8], p: usize) {
        if counters[p] + 1 < TOP {
            counters[p] += 1;
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct PanickingAdd;

impl Fault for PanickingAdd {
    const ENTRY: Entry =
        Entry::faulty("panicking-add", "crash", "an add panics at a saturated counter");

    fn raise(counters: &mut [u8], p: usize) {
        assert!(counters[p] < TOP, "counter overflow");
        counters[p] += 1;
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct SkippedAdd;

impl Fault for SkippedAdd {
    const ENTRY: Entry = divergence("skipped-add", "does not add an item that looks present");

    fn add(&mut self, counters: &mut [u8], walk: Walk) {
        if !Self::all_set(counters, walk) {
            Self::raise_all(counters, walk);
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct BlindRemove;

impl Fault for BlindRemove {
    const ENTRY: Entry = divergence("blind-remove", "removes an item without looking for it first");

    fn remove(&mut self, counters: &mut [u8], walk: Walk) -> bool {
        Self::lower_all(counters, walk);
        true
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct StrayWrite;

impl Fault for StrayWrite {
    const ENTRY: Entry =
        divergence("stray-write", "lowering the high counter of a byte clears the low one");

    fn lower(counters: &mut [u8], p: usize) {
        if counters[p] < TOP {
            counters[p] = counters[p].saturating_sub(1);
            if p % 2 == 1 {
                counters[p - 1] = 0;
            }
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ZeroingRemove;

impl Fault for ZeroingRemove {
    const ENTRY: Entry = divergence("zeroing-remove", "a remove clears counters that others share");

    fn lower(counters: &mut [u8], p: usize) {
        if counters[p] < TOP {
            counters[p] = 0;
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct RemoveCountsRepeats;

impl Fault for RemoveCountsRepeats {
    const ENTRY: Entry = divergence(
        "remove-counts-repeats",
        "a repeated probe counts once in add, each time in remove",
    );

    fn lower_all(counters: &mut [u8], walk: Walk) {
        walk.probes().for_each(|p| Self::lower(counters, p));
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ZeroStride;

impl Fault for ZeroStride {
    const ENTRY: Entry = divergence("zero-stride", "a misplaced bracket lets the stride be zero");

    fn walk(item: u64, m: u64, k: u64) -> Walk {
        Walk { stride: (1 + item / m) % (m - 1), ..Walk::new(item, m, k) }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ShiftedLookup;

impl Fault for ShiftedLookup {
    const ENTRY: Entry =
        divergence("shifted-lookup", "a lookup counts its probes from 1, and an add from 0");

    fn has(&mut self, counters: &[u8], walk: Walk) -> bool {
        Self::all_set(counters, Walk { start: (walk.start + walk.stride) % walk.m, ..walk })
    }
}
