// Cargo.toml: bloom-filters = "=0.1.2"
use bloom_filters::{
    BloomFilter, CountingBloomFilter, DefaultBuildHashKernels, RemovableBloomFilter,
};
use std::hash::{BuildHasher, DefaultHasher, Hash};

struct Subject(CountingBloomFilter<DefaultBuildHashKernels<Seeded>>);

#[allow(dead_code, reason = "a short case does not call every method")]
impl Subject {
    fn new(capacity: usize, rate: f64, seed: u64) -> Self {
        let kernels = DefaultBuildHashKernels::new(seed as usize, Seeded(seed, 0));
        Subject(CountingBloomFilter::new(capacity, 4, rate, kernels))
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
