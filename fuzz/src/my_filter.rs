//! Stands for a user's own filter in the target `example`.

use bloomcheck::{Filter, Params, Sizing};
use std::collections::BTreeSet;

/// The contract, with a byte for each counter.
pub struct MyFilter {
    counters: Vec<u8>,
    k: u64,
}

impl MyFilter {
    fn positions(&self, item: u64) -> BTreeSet<usize> {
        let m = self.counters.len() as u64;
        let (start, stride) = (item % m, 1 + item / m % (m - 1));
        (0..self.k).map(|i| ((start + i * stride) % m) as usize).collect()
    }
}

impl Filter for MyFilter {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;

    fn new(params: &Params) -> Option<Self> {
        Some(MyFilter { counters: vec![0; params.m], k: params.k as u64 })
    }

    fn add(&mut self, &item: &u64) -> bool {
        for p in self.positions(item) {
            self.counters[p] = 15.min(self.counters[p] + 1);
        }
        true
    }

    fn remove(&mut self, item: &u64) -> Option<bool> {
        let present = self.has(item);
        for p in self.positions(*item) {
            self.counters[p] -= u8::from(present && self.counters[p] < 15);
        }
        Some(present)
    }

    fn has(&mut self, &item: &u64) -> bool {
        self.positions(item).iter().all(|&p| self.counters[p] > 0)
    }

    fn counter(&self, index: usize) -> Option<u32> {
        self.counters.get(index).map(|&counter| counter.into())
    }
}
