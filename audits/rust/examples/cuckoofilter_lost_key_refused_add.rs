// Exported by bloomcheck. It needs only the filter under test.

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

// Seen on cuckoofilter 0.5.0: held key 0 is reported absent after the refused `add 1`
fn main() {
    // The filter has randomness of its own, so one try may pass.
    for _ in 0..50 {
        let mut filter = Tracked { filter: Subject::new(4, 2), held: Vec::new() };
        filter.add("0");
        for _ in 0..4 {
            filter.add("1");
        }
        filter.has("0");
        filter.check_held_keys();
    }
}
