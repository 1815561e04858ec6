// Exported by bloomcheck. It needs only the filter under test.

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

// Seen on scalable_cuckoo_filter 0.5.1: held key 664 is reported absent after `remove 353`
fn main() {
    let mut filter = Tracked { filter: Subject::new(4, 0.01, 0), held: Vec::new() };
    for _ in 0..4 {
        filter.add("0");
    }
    filter.add("664");
    filter.add("353");
    filter.remove("353");
    filter.has("664");
    filter.check_held_keys();
}
