//! The safe filters that faults are planted in.

use crate::planted::Planted;
use bloomcheck_impls::Entry;
use bloomcheck_oracle::{Filter, Params, Sizing};
use std::collections::BTreeMap;

/// A safe filter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// It is exact.
    Multiset,
    /// The built-in `bloom`.
    Counting,
    /// The built-in `cuckoo`.
    Cuckoo,
}

/// Receives the type of a filter that has whichever fault is [planted](crate::plant).
pub trait Visitor {
    /// It is called once.
    fn visit<F: Filter<Key = str> + 'static>(&mut self);
}

impl Base {
    /// Each of them.
    pub const ALL: [Base; 3] = [Base::Multiset, Base::Counting, Base::Cuckoo];

    /// Shows its type to the visitor.
    pub fn show(self, visitor: &mut impl Visitor) {
        match self {
            Base::Multiset => visitor.visit::<Planted<Multiset>>(),
            Base::Counting => bloomcheck_impls::catalogue(&mut Named("bloom", visitor)),
            Base::Cuckoo => bloomcheck_impls::catalogue(&mut Named("cuckoo", visitor)),
        }
    }
}

struct Named<'a, V>(&'static str, &'a mut V);

impl<V: Visitor> bloomcheck_impls::Visitor for Named<'_, V> {
    fn counting<F>(&mut self, _: Entry) {}

    fn black_box<F: Filter + 'static>(&mut self, entry: Entry) {
        if entry.name == self.0 {
            self.1.visit::<Planted<F>>();
        }
    }
}

struct Multiset(BTreeMap<String, u32>);

impl Filter for Multiset {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn new(_: &Params) -> Option<Self> {
        Some(Multiset(BTreeMap::new()))
    }

    fn add(&mut self, key: &str) -> bool {
        *self.0.entry(key.into()).or_default() += 1;
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        let held = self.0.remove_entry(key);
        let removed = held.is_some();
        self.0.extend(held.filter(|held| held.1 > 1).map(|(key, copies)| (key, copies - 1)));
        Some(removed)
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    fn merge(&mut self, other: Self) -> Option<bool> {
        other.0.into_iter().for_each(|(key, copies)| *self.0.entry(key).or_default() += copies);
        Some(true)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(&self.0).ok()
    }

    fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok().map(Multiset)
    }
}
