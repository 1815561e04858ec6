//! Counters that follow the contract, or a policy.

use crate::{Policy, contract};

/// The counters that a filter should have.
///
/// Its ops take positions and not items, so that it can follow a filter with its own hashing.
/// A copy, or a save and a load, gives a clone. A bulk add is one add after another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Oracle {
    /// `None` is the contract, which runs as it is written in [`contract`].
    policy: Option<Policy>,
    counters: Vec<u32>,
}

impl Oracle {
    /// `m` counters at zero.
    pub fn new(m: usize, policy: Policy) -> Oracle {
        Oracle { policy: (policy != Policy::CONTRACT).then_some(policy), counters: vec![0; m] }
    }

    /// The positions of an item with these probes.
    pub fn positions(&self, probes: &[usize]) -> Vec<usize> {
        match self.policy {
            None => contract::positions(probes),
            Some(policy) => policy.positions(probes),
        }
    }

    /// Adds the item at these positions.
    pub fn add(&mut self, positions: &[usize]) {
        match self.policy {
            None => contract::add(&mut self.counters, positions),
            Some(policy) => policy.add(&mut self.counters, positions),
        }
    }

    /// Removes the item at these positions. False means "absent".
    pub fn remove(&mut self, positions: &[usize]) -> bool {
        match self.policy {
            None => contract::remove(&mut self.counters, positions),
            Some(policy) => policy.remove(&mut self.counters, positions),
        }
    }

    /// Whether the item at these positions is reported present.
    pub fn has(&self, positions: &[usize]) -> bool {
        contract::has(&self.counters, positions)
    }

    /// How many copies of the item at these positions there may be.
    pub fn count(&self, positions: &[usize]) -> u32 {
        contract::count(&self.counters, positions)
    }

    /// Adds all that another filter of the same shape holds.
    pub fn union(&mut self, other: &Oracle) {
        match self.policy {
            None => contract::union(&mut self.counters, &other.counters),
            Some(policy) => policy.union(&mut self.counters, &other.counters),
        }
    }

    /// Keeps what another filter of the same shape holds too.
    pub fn intersect(&mut self, other: &Oracle) {
        contract::intersect(&mut self.counters, &other.counters);
    }

    /// Makes it as it was when it was new.
    pub fn clear(&mut self) {
        contract::clear(&mut self.counters);
    }

    /// All counters.
    pub fn counters(&self) -> &[u32] {
        &self.counters
    }
}
