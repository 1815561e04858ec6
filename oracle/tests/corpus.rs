//! The oracle still gives the answers that the corpus stores.

#[path = "../../corpus/replay.rs"]
mod replay;

use bloomcheck_oracle::{Filter, Oracle, Params, Sizing, contract};

struct OracleFilter {
    oracle: Oracle,
    params: Params,
}

impl OracleFilter {
    fn positions(&self, item: u64) -> Vec<usize> {
        self.oracle.positions(&contract::probes(item, self.params.m, self.params.k))
    }
}

impl Filter for OracleFilter {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;

    fn new(&params: &Params) -> Option<Self> {
        Some(OracleFilter { oracle: Oracle::new(params.m, params.policy), params })
    }

    fn add(&mut self, &item: &u64) -> bool {
        self.oracle.add(&self.positions(item));
        true
    }

    fn remove(&mut self, &item: &u64) -> Option<bool> {
        Some(self.oracle.remove(&self.positions(item)))
    }

    fn has(&mut self, &item: &u64) -> bool {
        self.oracle.has(&self.positions(item))
    }

    fn counter(&self, index: usize) -> Option<u32> {
        self.oracle.counters().get(index).copied()
    }
}

#[test]
fn the_oracle_gives_the_stored_answers() {
    assert!(replay::replay::<OracleFilter>() > 150);
}
