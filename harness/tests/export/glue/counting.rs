/// The contract. With `FAULT=non-sticky`, it lowers a saturated counter.
struct Subject {
    counters: Vec<u32>,
    k: u64,
}

impl Subject {
    fn new(m: usize, k: usize) -> Self {
        Subject { counters: vec![0; m], k: k as u64 }
    }

    fn positions(&self, item: u64) -> std::collections::BTreeSet<usize> {
        let m = self.counters.len() as u64;
        (0..self.k).map(|i| ((item % m + i * (1 + item / m % (m - 1))) % m) as usize).collect()
    }

    fn add(&mut self, item: u64) -> bool {
        for p in self.positions(item) {
            self.counters[p] = 15.min(self.counters[p] + 1);
        }
        true
    }

    fn remove(&mut self, item: u64) -> bool {
        let (present, sticky) = (self.has(item), std::env::var("FAULT").unwrap() != "non-sticky");
        for p in self.positions(item) {
            self.counters[p] -= u32::from(present && !(sticky && self.counters[p] == 15));
        }
        present
    }

    fn has(&self, item: u64) -> bool {
        self.positions(item).iter().all(|&p| self.counters[p] > 0)
    }

    fn counters(&self) -> Vec<u32> {
        self.counters.clone()
    }
}
