//! Two safe counting Bloom filters that tempt a false alarm, and five with one fault each.

use super::bloom::Variant;
use crate::Entry;
use bloomcheck_oracle::Sizing;

#[derive(Default)]
pub(super) struct Safe;

impl Variant for Safe {
    const ENTRY: Entry =
        Entry::correct("bloom", "sticky 8-bit counters that count repeated probes each time");
    const MERGE: bool = true;
    const SAVE: bool = true;
}

#[derive(Default)]
pub(super) struct Strict;

impl Variant for Strict {
    const ENTRY: Entry = Entry::correct(
        "bloom-strict",
        "removes blindly, but forbids absent removes and duplicates",
    );
    const SIZING: Sizing = Sizing::Capacity;
    const DUPLICATES: bool = false;
    const REMOVE_ABSENT: bool = false;

    fn should_lower(_present: bool) -> bool {
        true
    }
}

#[derive(Default)]
pub(super) struct Overflow;

impl Variant for Overflow {
    const ENTRY: Entry =
        Entry::faulty("bloom-overflow", "lost-key/overflow", "lowers a saturated 8-bit counter");

    fn lowered(counter: u8) -> u8 {
        counter.saturating_sub(1)
    }
}

#[derive(Default)]
pub(super) struct MaxMerge;

impl Variant for MaxMerge {
    const ENTRY: Entry = Entry::faulty(
        "bloom-max-merge",
        "lost-key/merge",
        "a merge takes the larger of two counters, not their sum",
    );
    const MERGE: bool = true;

    fn merged(ours: u8, theirs: u8) -> u8 {
        ours.max(theirs)
    }
}

#[derive(Default)]
pub(super) struct BlindRemove;

impl Variant for BlindRemove {
    const ENTRY: Entry = Entry::faulty(
        "bloom-blind-remove",
        "absent-remove",
        "lowers the counters of a key that it reports absent",
    );

    fn should_lower(_present: bool) -> bool {
        true
    }
}

#[derive(Default)]
pub(super) struct WeakHash;

impl Variant for WeakHash {
    const ENTRY: Entry =
        Entry::faulty("bloom-weak-hash", "false-positives", "hashes a key by XOR of its bytes");

    fn hash(key: &str, seed: u64) -> u64 {
        key.bytes().fold(seed, |hash, byte| hash ^ u64::from(byte))
    }
}

#[derive(Default)]
pub(super) struct RunawayGrowth {
    layers: Vec<Vec<u8>>,
}

impl Variant for RunawayGrowth {
    const ENTRY: Entry = Entry::runaway(
        "bloom-runaway-growth",
        "memory",
        "doubles its memory at each add of a saturated key, up to 4 GiB",
    );

    fn overflowed(&mut self) {
        // The layers go from 4 KiB to 2 GiB. Ones, since the system lends zeroed pages for free.
        if self.layers.len() < 20 {
            self.layers.push(std::hint::black_box(vec![1; 4096 << self.layers.len()]));
        }
    }
}
