//! What one filter holds, and what it has been through.

use crate::spec::{Key, Outcome, Verb, Verbs};
use foldhash::fast::RandomState;
use indexmap::IndexMap;

#[derive(Clone)]
pub(crate) struct Contents {
    pub(super) copies: IndexMap<Key, Copies, RandomState>,
    /// How many different keys it holds, and how many copies in all.
    pub load: usize,
    pub total: u64,
    /// Its size, as a multiple of the case's. It is 0 for a filter that has had no `new`.
    pub scale: u8,
    pub past: Past,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Copies {
    pub(super) held: u32,
    pub(super) adds_on_the_way: u32,
    pub(super) removes_on_the_way: u32,
}

/// What has happened to a filter since it was new, or was last cleared.
#[derive(Clone, Copy, Default)]
pub(crate) struct Past {
    /// The ops that have changed or rebuilt it, the clear included.
    pub verbs: Verbs,
    /// The most keys, the most copies of one, and the most copies in all that it has held at once.
    pub most_keys: usize,
    pub most_copies: u32,
    pub most_total: u64,
    /// The last of those, at its latest remove. Only a remove can show that a counter has stuck.
    pub most_before_a_remove: u64,
    pub removes: u64,
    pub has_refused: bool,
    /// It has been given a key that does not look like the output of a hash.
    pub has_unhashed_keys: bool,
    /// It may rightly hold more than is known here, as after a refused list or an intersection.
    pub is_unclear: bool,
}

impl Default for Contents {
    fn default() -> Contents {
        Contents::empty(1)
    }
}

impl Contents {
    pub(super) fn empty(scale: u8) -> Contents {
        Contents { copies: IndexMap::default(), load: 0, total: 0, scale, past: Past::default() }
    }

    pub fn copies_of(&self, key: &Key) -> u32 {
        self.copies.get(key).map_or(0, |copies| copies.held)
    }

    /// Each held key, with its copies.
    pub fn held(&self) -> impl Iterator<Item = (&Key, u32)> {
        self.copies.iter().map(|(key, copies)| (key, copies.held)).filter(|(_, held)| *held > 0)
    }

    pub fn is_damaged(&self) -> bool {
        self.past.verbs.contains(Verb::Damage)
    }

    pub(super) fn entry(&mut self, key: &Key) -> &mut Copies {
        self.copies.entry(key.clone()).or_default()
    }

    pub(super) fn add(&mut self, key: &Key, is_accepted: bool) {
        // A filter that was loaded from a damaged file promises nothing.
        let is_held = is_accepted && !self.is_damaged();
        self.past.has_unhashed_keys |= !key.looks_hashed();
        self.change(key, |copies| {
            copies.adds_on_the_way = copies.adds_on_the_way.saturating_sub(1);
            copies.held += u32::from(is_held);
        });
    }

    /// Returns whether the key was held.
    pub(super) fn remove(&mut self, key: &Key) -> bool {
        let before = self.total;
        (self.past.removes, self.past.most_before_a_remove) =
            (self.past.removes + 1, self.past.most_total);
        self.change(key, |copies| {
            copies.removes_on_the_way = copies.removes_on_the_way.saturating_sub(1);
            copies.held = copies.held.saturating_sub(1);
        });
        self.total < before
    }

    pub(super) fn unite(&mut self, other: &Contents) {
        let (ours, theirs) = (&mut self.past, other.past);
        ours.verbs = ours.verbs.with(theirs.verbs);
        ours.most_keys = ours.most_keys.max(theirs.most_keys);
        ours.most_copies = ours.most_copies.max(theirs.most_copies);
        ours.most_total = ours.most_total.max(theirs.most_total);
        ours.most_before_a_remove = ours.most_before_a_remove.max(theirs.most_before_a_remove);
        ours.removes += theirs.removes;
        ours.has_refused |= theirs.has_refused;
        ours.has_unhashed_keys |= theirs.has_unhashed_keys;
        ours.is_unclear |= theirs.is_unclear;
        other.held().for_each(|(key, more)| self.change(key, |copies| copies.held += more));
    }

    /// Libraries differ in how many copies an intersection keeps, so only one is counted on.
    pub(super) fn intersect(&mut self, other: &Contents) {
        self.copies.retain(|key, copies| {
            copies.held = 1;
            other.copies_of(key) > 0
        });
        (self.load, self.total) = (self.copies.len(), self.copies.len() as u64);
    }

    #[inline]
    pub(super) fn change(&mut self, key: &Key, change: impl FnOnce(&mut Copies)) {
        let index = (self.copies.get_index_of(key))
            .unwrap_or_else(|| self.copies.insert_full(key.clone(), Copies::default()).0);
        let (copies, past) = (&mut self.copies[index], &mut self.past);
        let before = copies.held;
        change(copies);
        self.load = self.load + usize::from(copies.held > 0) - usize::from(before > 0);
        self.total = self.total + u64::from(copies.held) - u64::from(before);
        past.most_keys = past.most_keys.max(self.load);
        past.most_copies = past.most_copies.max(copies.held);
        past.most_total = past.most_total.max(self.total);
        if *copies == Copies::default() {
            self.copies.swap_remove_index(index);
        }
    }
}

impl Past {
    /// For an op that does more than read.
    #[inline]
    pub(super) fn note(&mut self, verb: Verb, outcome: Outcome) {
        let is_refused = outcome == Outcome::Refused;
        self.has_refused |= is_refused;
        // A list or a union may have gone in part before it was refused.
        self.is_unclear |=
            is_refused && verb != Verb::Add || matches!(verb, Verb::Intersect | Verb::Damage);
        if !matches!(verb, Verb::Use | Verb::New) {
            self.verbs.set(verb, true);
        }
    }
}
