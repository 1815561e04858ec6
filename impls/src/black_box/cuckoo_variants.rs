//! A safe cuckoo filter, and eight with one fault each.

use super::cuckoo::{FREE, Table, Tag, Variant};
use crate::Entry;
use std::hint::black_box;

#[derive(Default)]
pub(super) struct Safe;

impl Variant for Safe {
    const ENTRY: Entry =
        Entry::correct("cuckoo", "a cuckoo filter that undoes a refused add or merge");
    const RELOAD: bool = true;
    const COMPACT: bool = true;
    const MERGE: bool = true;
    const SAVE: bool = true;
}

#[derive(Default)]
pub(super) struct DroppedTwin;

impl Variant for DroppedTwin {
    const ENTRY: Entry = Entry::faulty(
        "cuckoo-dropped-twin",
        "lost-key/collision",
        "stores one fingerprint for two keys that share it",
    );
    const DUPLICATES: bool = false;

    fn add(table: &mut Table, tag: Tag) -> bool {
        table.contains(tag) || table.insert::<Self>(tag)
    }
}

#[derive(Default)]
pub(super) struct DroppedVictim;

impl Variant for DroppedVictim {
    const ENTRY: Entry = Entry::faulty(
        "cuckoo-dropped-victim",
        "lost-key/refused-add",
        "a refused add drops the last fingerprint that it evicted",
    );

    fn undo(_: &mut Table, _: &[(usize, u32)]) {}
}

#[derive(Default)]
pub(super) struct WrongBucket;

impl Variant for WrongBucket {
    const ENTRY: Entry = Entry::faulty(
        "cuckoo-wrong-bucket",
        "lost-key/add",
        "moves an evicted fingerprint to the next bucket, not its other one",
    );

    fn destination(table: &Table, evicted: Tag) -> usize {
        (evicted.bucket + 1) % table.buckets()
    }
}

#[derive(Default)]
pub(super) struct LossyReload;

impl Variant for LossyReload {
    const ENTRY: Entry = Entry::faulty(
        "cuckoo-lossy-reload",
        "lost-key/reload",
        "saves the lowest fingerprint as an empty slot",
    );
    const RELOAD: bool = true;

    fn serialise(slot: u32) -> [u8; 4] {
        if slot > 1 { slot } else { FREE }.to_le_bytes()
    }
}

#[derive(Default)]
pub(super) struct LossyCompact;

impl Variant for LossyCompact {
    const ENTRY: Entry = Entry::faulty(
        "cuckoo-lossy-compact",
        "lost-key/compact",
        "compaction keeps one of a bucket's equal fingerprints",
    );
    const COMPACT: bool = true;

    fn compact(bucket: &mut [u32]) {
        for slot in 1..bucket.len() {
            if bucket[..slot].contains(&bucket[slot]) {
                bucket[slot] = FREE;
            }
        }
        Safe::compact(bucket);
    }
}

#[derive(Default)]
pub(super) struct Housekeeping {
    removed: u64,
}

impl Variant for Housekeeping {
    const ENTRY: Entry = Entry::faulty(
        "cuckoo-housekeeping",
        "lost-key/unknown",
        "every 1,000th removal also drops an unrelated key",
    );

    fn remove(&mut self, table: &mut Table, tag: Tag) -> bool {
        if !table.delete(tag) {
            return false;
        }
        self.removed += 1;
        let unrelated = |slot: &&mut u32| ![FREE, tag.fingerprint].contains(slot);
        if self.removed.is_multiple_of(1000)
            && let Some(slot) = table.slots.iter_mut().find(unrelated)
        {
            *slot = FREE;
        }
        true
    }
}

#[derive(Default)]
pub(super) struct FullPanic;

impl Variant for FullPanic {
    const ENTRY: Entry =
        Entry::faulty("cuckoo-full-panic", "crash", "a remove panics when every slot is taken");

    fn remove(&mut self, table: &mut Table, tag: Tag) -> bool {
        assert!(free_slot(table, tag, table.slots.len()).is_some(), "no free slot");
        table.delete(tag)
    }
}

#[derive(Default)]
pub(super) struct FullHang;

impl Variant for FullHang {
    const ENTRY: Entry =
        Entry::runaway("cuckoo-full-hang", "hang", "a remove never ends when every slot is taken");

    fn remove(&mut self, table: &mut Table, tag: Tag) -> bool {
        black_box(free_slot(table, tag, usize::MAX));
        table.delete(tag)
    }
}

/// Goes round the table in search of a gap, as a filter does to find the end of a cluster.
fn free_slot(table: &Table, tag: Tag, steps: usize) -> Option<usize> {
    let start = tag.bucket * table.slots.len() / table.buckets();
    let mut round = (start..table.slots.len()).chain(0..start).cycle().take(steps);
    round.find(|&slot| table.slots[slot] == FREE)
}
