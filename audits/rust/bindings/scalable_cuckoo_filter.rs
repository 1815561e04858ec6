// Cargo.toml: scalable_cuckoo_filter = "=0.5.1"
use scalable_cuckoo_filter::ScalableCuckooFilter;

struct Subject(ScalableCuckooFilter<str>);

#[allow(dead_code, reason = "a short case does not call every method")]
impl Subject {
    fn new(capacity: usize, rate: f64, _seed: u64) -> Self {
        Subject(ScalableCuckooFilter::new(capacity, rate))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(key);
        true
    }

    fn remove(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }

    fn compact(&mut self) {
        self.0.shrink_to_fit();
    }
}
