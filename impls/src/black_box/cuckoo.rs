//! A safe cuckoo filter, cut into steps that a variant can replace.

use super::{can_build, pick};
use crate::Entry;
use bloomcheck_oracle::{Filter, Params, Sizing};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const BUCKET_SLOTS: usize = 4;
const LOAD_AT_CAPACITY: f64 = 0.85;
const MAX_KICKS: usize = 200;

/// What an empty slot holds. No key has this fingerprint.
pub(super) const FREE: u32 = 0;

/// A fingerprint, and one of the two buckets that it belongs in.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub(super) bucket: usize,
    pub(super) fingerprint: u32,
}

/// An even number of buckets, end to end.
#[derive(Clone)]
pub(super) struct Table {
    pub(super) slots: Vec<u32>,
}

impl Table {
    pub(super) fn buckets(&self) -> usize {
        self.slots.len() / BUCKET_SLOTS
    }

    /// The two buckets add up to an odd number, so they differ and each leads to the other.
    fn other_bucket(&self, tag: Tag) -> usize {
        let sum = pick(tag.fingerprint.into(), 0, self.buckets()) | 1;
        (sum + self.buckets() - tag.bucket) % self.buckets()
    }

    fn find_in(&self, bucket: usize, value: u32) -> Option<usize> {
        (bucket * BUCKET_SLOTS..).take(BUCKET_SLOTS).find(|&slot| self.slots[slot] == value)
    }

    /// A slot that holds `value`, in either of the tag's buckets.
    fn find(&self, tag: Tag, value: u32) -> Option<usize> {
        self.find_in(tag.bucket, value).or_else(|| self.find_in(self.other_bucket(tag), value))
    }

    pub(super) fn contains(&self, tag: Tag) -> bool {
        self.find(tag, tag.fingerprint).is_some()
    }

    pub(super) fn insert<V: Variant>(&mut self, mut tag: Tag) -> bool {
        let mut free = self.find(tag, FREE);
        let mut evicted = Vec::new();
        while free.is_none() && evicted.len() < MAX_KICKS.min(self.slots.len()) {
            let victim = pick(tag.fingerprint.into(), 1 + evicted.len(), BUCKET_SLOTS);
            let slot = tag.bucket * BUCKET_SLOTS + victim;
            std::mem::swap(&mut tag.fingerprint, &mut self.slots[slot]);
            evicted.push((slot, tag.fingerprint));
            tag.bucket = V::destination(self, tag);
            free = self.find_in(tag.bucket, FREE);
        }
        match free {
            Some(slot) => self.slots[slot] = tag.fingerprint,
            None => V::undo(self, &evicted),
        }
        free.is_some()
    }

    pub(super) fn delete(&mut self, tag: Tag) -> bool {
        self.find(tag, tag.fingerprint).map(|slot| self.slots[slot] = FREE).is_some()
    }

    fn tags(&self) -> impl Iterator<Item = Tag> {
        let tag = |(slot, &fingerprint)| Tag { bucket: slot / BUCKET_SLOTS, fingerprint };
        self.slots.iter().enumerate().map(tag).filter(|tag| tag.fingerprint != FREE)
    }
}

/// The steps of the filter. Every default is safe, and `self` is any state beside the table.
pub(super) trait Variant: Default + 'static {
    const ENTRY: Entry;
    const DUPLICATES: bool = true;
    const RELOAD: bool = false;
    const COMPACT: bool = false;
    const MERGE: bool = false;
    /// It can be cleared, saved and loaded.
    const SAVE: bool = false;

    fn add(table: &mut Table, tag: Tag) -> bool {
        table.insert::<Self>(tag)
    }

    /// Where an evicted fingerprint goes.
    fn destination(table: &Table, evicted: Tag) -> usize {
        table.other_bucket(evicted)
    }

    /// Puts back what a refused add has evicted, given as slot and fingerprint.
    fn undo(table: &mut Table, evicted: &[(usize, u32)]) {
        for &(slot, fingerprint) in evicted.iter().rev() {
            table.slots[slot] = fingerprint;
        }
    }

    fn remove(&mut self, table: &mut Table, tag: Tag) -> bool {
        table.delete(tag)
    }

    fn serialise(slot: u32) -> [u8; 4] {
        slot.to_le_bytes()
    }

    /// Moves a bucket's free slots to its end.
    fn compact(bucket: &mut [u32]) {
        bucket.sort_unstable_by(|a, b| b.cmp(a));
    }
}

pub(super) struct Cuckoo<V> {
    seed: u64,
    /// Fingerprints run from 1 to this.
    fingerprints: usize,
    pub(super) table: Table,
    variant: V,
}

impl<V> Cuckoo<V> {
    pub(super) fn tag(&self, key: &str) -> Tag {
        let hash = xxh3_64_with_seed(key.as_bytes(), self.seed);
        let fingerprint = 1 + pick(hash, 1, self.fingerprints) as u32;
        Tag { bucket: pick(hash, 0, self.table.buckets()), fingerprint }
    }
}

impl<V: Variant> Filter for Cuckoo<V> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const DUPLICATES: bool = V::DUPLICATES;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        // A lookup compares two buckets' worth of fingerprints.
        let pair = 2 * BUCKET_SLOTS;
        can_build(capacity, rate).then(|| {
            let slots = ((capacity as f64 / LOAD_AT_CAPACITY) as usize).next_multiple_of(pair);
            let fingerprints = (pair as f64 / rate).ceil() as usize;
            let table = Table { slots: vec![FREE; slots] };
            Cuckoo { seed, fingerprints, table, variant: V::default() }
        })
    }

    fn add(&mut self, key: &str) -> bool {
        let tag = self.tag(key);
        V::add(&mut self.table, tag)
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        let tag = self.tag(key);
        Some(self.variant.remove(&mut self.table, tag))
    }

    fn has(&mut self, key: &str) -> bool {
        self.table.contains(self.tag(key))
    }

    fn name() -> String {
        V::ENTRY.name.to_owned()
    }

    fn count(&self) -> Option<u64> {
        Some(self.table.tags().count() as u64)
    }

    fn reload(&self) -> Option<Self> {
        V::RELOAD.then(|| {
            let bytes = self.table.slots.iter().map(|&slot| V::serialise(slot));
            let table = Table { slots: bytes.map(u32::from_le_bytes).collect() };
            Cuckoo { table, variant: V::default(), ..*self }
        })
    }

    fn compact(&mut self) -> Option<()> {
        V::COMPACT.then(|| self.table.slots.chunks_mut(BUCKET_SLOTS).for_each(V::compact))
    }

    fn clear_keys(&mut self) -> Option<()> {
        V::SAVE.then(|| self.table.slots.fill(FREE))
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        V::SAVE.then(|| self.table.slots.iter().flat_map(|slot| slot.to_le_bytes()).collect())
    }

    fn load_bytes(params: &Params, bytes: &[u8]) -> Option<Self> {
        let empty = Self::new(params).filter(|empty| empty.table.slots.len() * 4 == bytes.len())?;
        let slots = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Some(Cuckoo { table: Table { slots }, ..empty })
    }

    fn memory_bytes(&self) -> Option<u64> {
        V::SAVE.then_some(self.table.slots.len() as u64 * 4)
    }

    fn merge(&mut self, other: Self) -> Option<bool> {
        V::MERGE.then(|| {
            let mut merged = self.table.clone();
            let fits = other.table.tags().all(|tag| merged.insert::<V>(tag));
            if fits {
                self.table = merged;
            }
            fits
        })
    }
}
