use bloomcheck::{Filter, Params, Sizing};

// ---- Change from here ---------------------------------------------------------------------------

/// Your filter. As written, a multiset stands in for it.
pub struct Subject(std::collections::HashMap<String, u64>);

impl Filter for Subject {
    type Key = str; // Or [u8]; or u64, for items that are already hashed.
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

    // Write each op that your library has. One that you leave out is not tested.
    // fn save_bytes(&self) -> Option<Vec<u8>> { Some(self.0.to_bytes()) }
    // fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> { MyFilter::read(bytes).ok().map(Subject) }
    // fn union(&mut self, other: &Self) -> Option<bool> { Some(self.0.union(&other.0).is_ok()) }
    // fn intersect(&mut self, other: &Self) -> Option<bool> { Some(self.0.intersect(&other.0).is_ok()) }
    // fn copy(&self) -> Option<Self> { Some(Subject(self.0.clone())) }
    // fn add_many(&mut self, keys: &[&str]) -> Option<bool> { Some(self.0.insert_all(keys).is_ok()) }
    // fn clear_keys(&mut self) -> Option<()> { Some(self.0.clear()) }
    // fn compact(&mut self) -> Option<()> { Some(self.0.shrink_to_fit()) }
    // fn count(&self) -> Option<u64> { Some(self.0.len() as u64) }
    // fn copies(&self, key: &str) -> Option<u64> { Some(self.0.count(key) as u64) }
    // fn memory_bytes(&self) -> Option<u64> { Some(self.0.size() as u64) }
    // If it has no bytes to give, this stands in for `save_bytes` and `load_bytes`:
    // fn reload(&self) -> Option<Self> { Some(Subject(MyFilter::from_parts(self.0.to_parts()))) }
    // If a union uses the other filter up, this stands in for `union`:
    // fn merge(&mut self, other: Self) -> Option<bool> { Some(self.0.merge(other.0).is_ok()) }
    // With these two, a counting Bloom filter is compared with the oracle, counter by counter:
    // fn counter(&self, index: usize) -> Option<u32> { self.0.counters().get(index).copied() }
    // fn probes(&self, key: &str) -> Option<Vec<usize>> { Some(self.0.probes(key)) }
    // With `impl bloomcheck::Shared<str> for Subject`, threads are tested too:
    // fn as_shared(&self) -> Option<&dyn bloomcheck::Shared<str>> { Some(self) }
    // A static filter has this in place of `add` and `remove`:
    // fn build_from(&mut self, keys: &[&str]) -> bool { self.0.build(keys).is_ok() }
}

// ---- to here ------------------------------------------------------------------------------------
