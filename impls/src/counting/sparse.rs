//! An ordered map of the counters that are above zero. It follows any policy.

use crate::Entry;
use bloomcheck_oracle::{Filter, Overflow, Params, Policy, Removal, Repeats, Sizing};
use std::collections::BTreeMap;

pub(super) const ENTRY: Entry =
    Entry::correct("sparse", "keeps only the counters above zero, and follows any policy");

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sparse {
    m: u64,
    k: u64,
    policy: Policy,
    counts: BTreeMap<u64, u64>,
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Sparse {
    fn positions(&self, item: u64) -> impl Iterator<Item = u64> + use<> {
        let m = self.m;
        let (start, stride) = (item % m, item / m % (m - 1) + 1);
        // The probes cycle through m / gcd(m, stride) different counters.
        let count = match self.policy.repeats {
            Repeats::Each => self.k,
            _ => self.k.min(m / gcd(m, stride)),
        };
        (0..count).map(move |i| (start + stride * i) % m)
    }

    fn top(&self) -> u64 {
        (1 << self.policy.bits) - 1
    }

    fn get(&self, position: u64) -> u64 {
        self.counts.get(&position).copied().unwrap_or(0)
    }

    fn set(&mut self, position: u64, count: u64) {
        match count {
            0 => self.counts.remove(&position),
            _ => self.counts.insert(position, count),
        };
    }
}

impl Filter for Sparse {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;

    fn new(&Params { m, k, policy, .. }: &Params) -> Option<Self> {
        Some(Sparse { m: m as u64, k: k as u64, policy, counts: BTreeMap::new() })
    }

    fn add(&mut self, &item: &u64) -> bool {
        for position in self.positions(item) {
            let raised = self.get(position) + 1;
            match self.policy.overflow {
                Overflow::Wrap => self.set(position, raised & self.top()),
                _ => self.set(position, raised.min(self.top())),
            }
        }
        true
    }

    fn remove(&mut self, item: &u64) -> Option<bool> {
        let Policy { overflow, removal, .. } = self.policy;
        if removal == Removal::Atomic && !self.has(item) {
            return Some(false);
        }
        for position in self.positions(*item) {
            match self.get(position) {
                0 if removal == Removal::Partial => return Some(false),
                0 => {}
                count if count == self.top() && overflow == Overflow::Sticky => {}
                count => self.set(position, count - 1),
            }
        }
        Some(true)
    }

    fn has(&mut self, &item: &u64) -> bool {
        self.positions(item).all(|position| self.counts.contains_key(&position))
    }

    fn name() -> String {
        ENTRY.name.to_owned()
    }

    fn counter(&self, index: usize) -> Option<u32> {
        ((index as u64) < self.m).then(|| self.get(index as u64) as u32)
    }

    fn copy_counters(&self, out: &mut [u32]) {
        out.fill(0);
        for (&position, &count) in self.counts.range(..out.len() as u64) {
            out[position as usize] = count as u32;
        }
    }
}
