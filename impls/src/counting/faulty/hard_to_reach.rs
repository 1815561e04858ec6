//! Mistakes that small shapes, small items, short cases or a look at the counters would miss.

use super::filter::{Fault, TOP, Walk, divergence};
use crate::Entry;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct NarrowIndex;

impl Fault for NarrowIndex {
    const ENTRY: Entry =
        divergence("narrow-index", "keeps positions in 16 bits: wrong only at m above 65,536");

    fn positions(walk: Walk) -> impl Iterator<Item = usize> {
        walk.distinct().map(|p| usize::from(p as u16))
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct CappedProbes;

impl Fault for CappedProbes {
    const ENTRY: Entry =
        divergence("capped-probes", "has room for 16 positions: wrong only at k above 16");

    fn positions(walk: Walk) -> impl Iterator<Item = usize> {
        walk.distinct().take(16)
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct TruncatedItem;

impl Fault for TruncatedItem {
    const ENTRY: Entry =
        divergence("truncated-item", "keeps 32 bits of an item: wrong only from 2^32 up");

    fn walk(item: u64, m: u64, k: u64) -> Walk {
        Walk::new(u64::from(item as u32), m, k)
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct StuckLastCounter;

impl Fault for StuckLastCounter {
    const ENTRY: Entry = divergence(
        "stuck-last-counter",
        "a bounds check that is off by one never lowers the last counter",
    );

    fn lower(counters: &mut [u8], p: usize) {
        if p < counters.len() - 1 && counters[p] < TOP {
            counters[p] -= 1;
        }
    }
}

/// Answers at once for a filter that nothing was added to.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct WrappingTally {
    adds: u8,
}

impl Fault for WrappingTally {
    const ENTRY: Entry =
        divergence("wrapping-tally", "tallies adds in 8 bits, and looks empty after every 256th");

    fn add(&mut self, counters: &mut [u8], walk: Walk) {
        self.adds = self.adds.wrapping_add(1);
        Self::raise_all(counters, walk);
    }

    fn has(&mut self, counters: &[u8], walk: Walk) -> bool {
        self.adds != 0 && Self::all_set(counters, walk)
    }
}

/// Remembers the last item that it found. Its counters are always right.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct StaleCache {
    last_hit: Option<(u64, u64)>,
}

impl Fault for StaleCache {
    const ENTRY: Entry = divergence(
        "stale-cache",
        "a lookup remembers its last hit, even after the item is removed",
    );

    fn has(&mut self, counters: &[u8], walk: Walk) -> bool {
        let this = Some((walk.start, walk.stride));
        if Self::all_set(counters, walk) {
            self.last_hit = this;
        }
        self.last_hit == this
    }
}
