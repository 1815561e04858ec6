// Cargo.toml: cuckoofilter = "=0.5.0"
use cuckoofilter::CuckooFilter;

struct Subject(CuckooFilter<std::hash::DefaultHasher>);

#[allow(dead_code, reason = "a short case does not call every method")]
impl Subject {
    fn new(capacity: usize, _seed: u64) -> Self {
        Subject(CuckooFilter::with_capacity(capacity))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.add(key).is_ok()
    }

    fn remove(&mut self, key: &str) {
        self.0.delete(key);
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }
}
