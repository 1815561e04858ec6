//! What a planted fault knows of its filter's past.

use std::collections::{BTreeMap, HashMap, HashSet};

/// An op, as it bears on the keys that are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Event {
    AddNew,
    AddCopy,
    AddReturning,
    Refusal,
    RemoveLast,
    RemoveCopy,
    RemoveAbsent,
    Hit,
    Miss,
    Reload,
    Compact,
    Clear,
    Save,
    MergeNothing,
    MergeNew,
    MergeHeld,
}

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// For each key, its copies and when it came.
    held: HashMap<String, (u32, u64)>,
    by_age: BTreeMap<u64, String>,
    removed: HashSet<String>,
    pub arrivals: u64,
    pub counts: HashMap<Event, u64>,
    /// The last few events, each with its key if it has one.
    pub recent: Vec<(Event, Option<String>)>,
}

impl Ledger {
    pub fn copies(&self, key: &str) -> u32 {
        self.held.get(key).map_or(0, |held| held.0)
    }

    pub fn load(&self) -> usize {
        self.held.len()
    }

    /// The held keys, the oldest first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.by_age.values()
    }

    pub fn add(&mut self, key: &str) -> Event {
        if let Some(held) = self.held.get_mut(key) {
            held.0 += 1;
            return Event::AddCopy;
        }
        self.arrivals += 1;
        self.held.insert(key.into(), (1, self.arrivals));
        self.by_age.insert(self.arrivals, key.into());
        if self.removed.contains(key) { Event::AddReturning } else { Event::AddNew }
    }

    pub fn remove(&mut self, key: &str) -> Event {
        let Some((copies, age)) = self.held.get_mut(key) else { return Event::RemoveAbsent };
        *copies -= 1;
        if *copies > 0 {
            return Event::RemoveCopy;
        }
        self.removed.extend(self.by_age.remove(age));
        self.held.remove(key);
        Event::RemoveLast
    }

    pub fn look_up(&self, key: &str) -> Event {
        if self.copies(key) > 0 { Event::Hit } else { Event::Miss }
    }

    pub fn merge(&mut self, other: &Ledger) -> Event {
        let meets = other.keys().any(|key| self.copies(key) > 0);
        for key in other.keys() {
            (0..other.copies(key)).for_each(|_| _ = self.add(key));
        }
        match other.load() {
            0 => Event::MergeNothing,
            _ if meets => Event::MergeHeld,
            _ => Event::MergeNew,
        }
    }

    pub fn clear(&mut self) -> Event {
        self.removed.extend(std::mem::take(&mut self.by_age).into_values());
        self.held.clear();
        Event::Clear
    }

    pub fn record(&mut self, event: Event, key: Option<&str>) {
        *self.counts.entry(event).or_default() += 1;
        self.recent.drain(..self.recent.len().saturating_sub(2));
        self.recent.push((event, key.map(String::from)));
    }
}
