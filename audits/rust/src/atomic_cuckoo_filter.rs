//! The crate atomic-cuckoo-filter. Its evictions use a generator that cannot be seeded.

use atomic_cuckoo_filter::CuckooFilter;
use bloomcheck::{Filter, Params, Shared, Sizing};

pub struct Subject(CuckooFilter);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;

    fn name() -> String {
        "atomic-cuckoo-filter 0.3.0".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        CuckooFilter::builder().capacity(params.capacity).build().ok().map(Subject)
    }

    fn add(&mut self, key: &str) -> bool {
        self.add_shared(key)
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.remove_shared(key)
    }

    fn has(&mut self, key: &str) -> bool {
        self.has_shared(key)
    }

    fn count(&self) -> Option<u64> {
        Some(self.0.len() as u64)
    }

    fn copies(&self, key: &str) -> Option<u64> {
        Some(self.0.count(key) as u64)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(self.0.to_bytes())
    }

    fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
        CuckooFilter::from_bytes(bytes).ok().map(Subject)
    }

    fn as_shared(&self) -> Option<&dyn Shared<str>> {
        Some(self)
    }
}

impl Shared<str> for Subject {
    fn add_shared(&self, key: &str) -> bool {
        self.0.insert(key).is_ok()
    }

    fn remove_shared(&self, key: &str) -> Option<bool> {
        Some(self.0.remove(key))
    }

    fn has_shared(&self, key: &str) -> bool {
        self.0.contains(key)
    }
}
