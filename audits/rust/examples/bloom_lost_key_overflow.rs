// Exported by bloomcheck. It needs only the filter under test.

// Cargo.toml: bloom = "=0.3.2"
use bloom::{ASMS, CountingBloomFilter};
use std::hash::{BuildHasher, DefaultHasher, Hash};

struct Subject(CountingBloomFilter<Seeded, Seeded>);

#[allow(dead_code, reason = "a short case does not call every method")]
impl Subject {
    fn new(capacity: usize, rate: f64, seed: u64) -> Self {
        let (one, two) = (Seeded(seed, 1), Seeded(seed, 2));
        Subject(CountingBloomFilter::with_rate_and_hashers(
            4,
            rate as f32,
            capacity as u32,
            one,
            two,
        ))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(&key);
        true
    }

    fn remove(&mut self, key: &str) {
        self.0.remove(&key);
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(&key)
    }
}

/// The standard library's hasher with a seed, so that every run is the same.
struct Seeded(u64, u64);

impl BuildHasher for Seeded {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        let mut hasher = DefaultHasher::new();
        (self.0, self.1).hash(&mut hasher);
        hasher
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

// Seen on bloom 0.3.2 CountingBloomFilter: held key 23 is reported absent after `remove 23`
fn main() {
    let mut filter = Tracked { filter: Subject::new(4, 0.01, 25), held: Vec::new() };
    for _ in 0..4 {
        filter.add("23");
    }
    for _ in 0..3 {
        filter.remove("23");
    }
    filter.has("23");
    filter.check_held_keys();
}
