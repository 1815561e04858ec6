struct Subject(overrun::Bloom);

#[allow(dead_code)] // A short case may not call every method.
impl Subject {
    fn new(capacity: usize, _seed: u64) -> Self {
        Subject(overrun::Bloom::new(capacity))
    }
    fn add(&mut self, key: &str) -> bool {
        self.0.insert(key);
        true
    }
    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }
}
