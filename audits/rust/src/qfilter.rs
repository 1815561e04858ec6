//! The crate qfilter, with either of its inserts.

use crate::support::{decode, encode};
use bloomcheck::{Filter, Params, Sizing};

/// Adds with `insert_duplicated` if `DUPLICATED`, and otherwise with `insert`, which makes it a set.
pub struct Subject<const DUPLICATED: bool>(qfilter::Filter);

impl<const DUPLICATED: bool> Filter for Subject<DUPLICATED> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const DUPLICATES: bool = DUPLICATED;

    fn name() -> String {
        format!("qfilter 0.3.1 with {}", if DUPLICATED { "insert_duplicated" } else { "insert" })
    }

    fn new(params: &Params) -> Option<Self> {
        qfilter::Filter::new(params.capacity as u64, params.rate).ok().map(Subject)
    }

    fn add(&mut self, key: &str) -> bool {
        // `Ok(false)` from `insert` means "already present", which is not a refusal.
        if DUPLICATED { self.0.insert_duplicated(key).is_ok() } else { self.0.insert(key).is_ok() }
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.remove(key))
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }

    fn count(&self) -> Option<u64> {
        Some(self.0.len())
    }

    fn copies(&self, key: &str) -> Option<u64> {
        Some(self.0.count(key))
    }

    fn copy(&self) -> Option<Self> {
        Some(Self(self.0.clone()))
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(encode(&self.0))
    }

    fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
        decode(bytes).map(Self)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.0.memory_usage() as u64)
    }

    fn compact(&mut self) -> Option<()> {
        self.0.shrink_to_fit();
        Some(())
    }

    fn union(&mut self, other: &Self) -> Option<bool> {
        Some(self.0.merge(DUPLICATED, &other.0).is_ok())
    }
}
