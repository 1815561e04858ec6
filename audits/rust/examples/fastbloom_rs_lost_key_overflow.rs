// Exported by bloomcheck. It needs only the filter under test.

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

/// A filter, and the keys that it has accepted and must therefore find.
struct Tracked {
    filter: Subject,
    held: Vec<String>,
}

impl Tracked {
    fn add(&mut self, key: &str) {
        if self.filter.add(key) {
            self.held.push(key.to_owned());
        }
    }

    /// Removes a key only if it is held.
    fn remove(&mut self, key: &str) {
        if let Some(index) = self.held.iter().position(|held| held == key) {
            self.held.swap_remove(index);
            self.filter.remove(key);
        }
    }

    fn has(&mut self, key: &str) -> bool {
        let found = self.filter.has(key);
        assert!(found || !self.held.iter().any(|held| held == key), "held key {key:?} is lost");
        found
    }

    fn check_held_keys(&mut self) {
        for key in &self.held {
            assert!(self.filter.has(key), "held key {key:?} is lost");
        }
    }
}

// Seen on fastbloom-rs 0.5.10 CountingBloomFilter: held key 205 is reported absent after
// `remove 205`
fn main() {
    let mut filter = Tracked { filter: Subject::new(5, 0.001, 0), held: Vec::new() };
    for _ in 0..2 {
        filter.add("205");
    }
    filter.remove("205");
    filter.has("205");
    filter.check_held_keys();
}
