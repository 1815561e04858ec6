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
