//! Filters that the tests put together from the oracle and a few switches.

use bloomcheck::{Filter, Overflow, Params, Policy, Removal, Repeats, Sizing};
use bloomcheck_oracle::{Oracle, contract};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;

/// Every default makes a correct filter that hides its counters.
pub trait Design: 'static {
    const DUPLICATES: bool = true;
    const REMOVE_ABSENT: bool = true;
    const SHOWS_COUNTERS: bool = false;
    const OWN_HASHING: bool = false;
    const SHOWS_PROBES: bool = false;
    const RELOADS: bool = false;

    fn policy() -> Policy {
        Policy::CONTRACT
    }

    fn takes(_m: usize, _k: usize) -> bool {
        true
    }

    /// False refuses the item.
    fn before_add(_item: u64) -> bool {
        true
    }

    fn answer(present: bool) -> bool {
        present
    }

    fn reloaded(oracle: &Oracle) -> Oracle {
        oracle.clone()
    }
}

pub struct Made<D> {
    oracle: Oracle,
    params: Params,
    design: PhantomData<D>,
}

impl<D: Design> Made<D> {
    fn walk(&self, item: u64) -> Vec<usize> {
        let Params { m, k, .. } = self.params;
        let own = |probe: usize| {
            let mut hasher = DefaultHasher::new();
            (item, probe).hash(&mut hasher);
            hasher.finish() as usize % m
        };
        if D::OWN_HASHING { (0..k).map(own).collect() } else { contract::probes(item, m, k) }
    }

    fn positions(&self, item: u64) -> Vec<usize> {
        self.oracle.positions(&self.walk(item))
    }
}

impl<D: Design> Filter for Made<D> {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;
    const DUPLICATES: bool = D::DUPLICATES;
    const REMOVE_ABSENT: bool = D::REMOVE_ABSENT;

    fn new(params: &Params) -> Option<Self> {
        let oracle = Oracle::new(params.m, D::policy());
        D::takes(params.m, params.k).then_some(Made {
            oracle,
            params: *params,
            design: PhantomData,
        })
    }

    fn add(&mut self, item: &u64) -> bool {
        D::before_add(*item).then(|| self.oracle.add(&self.positions(*item))).is_some()
    }

    fn remove(&mut self, item: &u64) -> Option<bool> {
        Some(self.oracle.remove(&self.positions(*item)))
    }

    fn has(&mut self, item: &u64) -> bool {
        D::answer(self.oracle.has(&self.positions(*item)))
    }

    fn counter(&self, index: usize) -> Option<u32> {
        self.oracle.counters().get(index).copied().filter(|_| D::SHOWS_COUNTERS)
    }

    fn probes(&self, item: &u64) -> Option<Vec<usize>> {
        D::SHOWS_PROBES.then(|| self.walk(*item))
    }

    fn reload(&self) -> Option<Self> {
        D::RELOADS.then(|| Made { oracle: D::reloaded(&self.oracle), ..*self })
    }
}

pub const TEXTBOOK: Policy = Policy::CONTRACT
    .with_overflow(Overflow::Decrement)
    .with_repeats(Repeats::Each)
    .with_removal(Removal::Blind);

/// `design!(Name { items })` declares a design.
macro_rules! design {
    ($name:ident { $($item:item)* }) => {
        struct $name;
        impl crate::filters::Design for $name { $($item)* }
    };
}
pub(crate) use design;
