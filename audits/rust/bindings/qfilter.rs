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
