// Exported by bloomcheck. It needs only the filter under test.

// Cargo.toml: qfilter = "=0.3.1"

struct Subject(qfilter::Filter);

#[allow(dead_code, reason = "a short case does not call every method")]
impl Subject {
    fn new(capacity: usize, rate: f64, _seed: u64) -> Self {
        Subject(qfilter::Filter::new(capacity as u64, rate).unwrap())
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(key).is_ok()
    }

    fn remove(&mut self, key: &str) {
        self.0.remove(key);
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

// Seen on qfilter 0.3.1 with insert: held key 168595 is reported absent after `remove 168625`
fn main() {
    let mut filter = Tracked { filter: Subject::new(4, 0.1, 0), held: Vec::new() };
    filter.add("168595");
    filter.add("168625");
    filter.remove("168625");
    filter.has("168595");
    filter.check_held_keys();
}
