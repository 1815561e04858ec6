//! A bloomcheck adapter. Change the marked part, then run:
//!
//! ```text
//! cargo build && bloomcheck audit -- target/debug/adapter
//! ```

use bloomcheck::{Filter, Params, Sizing};

// ---- Change from here ---------------------------------------------------------------------------

/// Your filter. As written, a multiset stands in for it.
pub struct Subject(std::collections::HashMap<String, u64>);

impl Filter for Subject {
    type Key = str; // Or u64, for items that are already hashed.
    const SIZING: Sizing = Sizing::Rate; // Capacity and rate; or Capacity; or Shape: m and k.
    // const FAMILY: bloomcheck::Family = bloomcheck::Family::InsertOnly; // Or Static.
    // const GROWS: bool = true; // The capacity is only where it starts.
    // const DUPLICATES: bool = false; // Never add a key that is held.
    // const REMOVE_ABSENT: bool = false; // Remove only keys that are held.

    fn name() -> String {
        "my-filter 1.0".to_owned()
    }

    /// `None` for a size that the library cannot take. Seed what you can with `params.seed`.
    fn new(_params: &Params) -> Option<Self> {
        Some(Subject(Default::default()))
    }

    /// False if the library said that it did not take the key.
    fn add(&mut self, key: &str) -> bool {
        *self.0.entry(key.to_owned()).or_default() += 1;
        true
    }

    /// `Some(true)` for removed, `Some(false)` for absent, `None` if the library does not say.
    fn remove(&mut self, key: &str) -> Option<bool> {
        let held = self.0.remove_entry(key);
        let removed = held.is_some();
        self.0.extend(held.filter(|held| held.1 > 1).map(|(key, copies)| (key, copies - 1)));
        Some(removed)
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    // Optional. Each one that you define is used.
    // fn counter(&self, index: usize) -> Option<u32> { self.0.counters().get(index).copied() }
    // fn probes(&self, key: &str) -> Option<Vec<usize>> { Some(self.0.probes(key)) }
    // fn count(&self) -> Option<u64> { Some(self.0.len() as u64) }
    // fn reload(&self) -> Option<Self> { Some(Subject(MyFilter::from_bytes(&self.0.to_bytes()))) }
    // fn compact(&mut self) -> Option<()> { Some(self.0.shrink_to_fit()) }
    // fn merge(&mut self, other: Self) -> Option<bool> { Some(self.0.merge(&other.0).is_ok()) }
    // fn clear_keys(&mut self) -> Option<()> { Some(self.0.clear()) }
    // fn save_bytes(&self) -> Option<Vec<u8>> { Some(self.0.to_bytes()) }
    // fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> { MyFilter::read(bytes).ok().map(Subject) }
    // fn memory_bytes(&self) -> Option<u64> { Some(self.0.size() as u64) }
    // With `impl bloomcheck::Shared<str> for Subject`, threads are tested too:
    // fn as_shared(&self) -> Option<&dyn bloomcheck::Shared<str>> { Some(self) }
    // A static filter has this in place of `add` and `remove`:
    // fn build_from(&mut self, keys: &[&str]) -> bool { self.0.build(keys).is_ok() }
}

// ---- to here ------------------------------------------------------------------------------------

fn main() -> std::io::Result<()> {
    bloomcheck::serve::<Subject>()
}
