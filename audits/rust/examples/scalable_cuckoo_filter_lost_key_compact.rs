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

    fn compact(&mut self) {
        self.filter.compact();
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

// Seen on scalable_cuckoo_filter 0.5.1: held key 255 is reported absent after `compact`
fn main() {
    let mut filter = Tracked { filter: Subject::new(5, 0.1, 0), held: Vec::new() };
    filter.add("255");
    filter.compact();
    filter.has("255");
    filter.check_held_keys();
}
