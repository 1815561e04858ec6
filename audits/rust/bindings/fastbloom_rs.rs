// Cargo.toml: fastbloom-rs = "=0.5.10"
use fastbloom_rs::{CountingBloomFilter, Deletable, FilterBuilder, Membership};

struct Subject(CountingBloomFilter);

#[allow(dead_code, reason = "a short case does not call every method")]
impl Subject {
    fn new(capacity: usize, rate: f64, _seed: u64) -> Self {
        Subject(FilterBuilder::new(capacity as u64, rate).build_counting_bloom_filter())
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.add(key.as_bytes());
        true
    }

    fn remove(&mut self, key: &str) {
        self.0.remove(key.as_bytes());
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key.as_bytes())
    }
}
