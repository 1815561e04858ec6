//! What has been done to a filter, so that a new process can be brought to the same state.

use crate::spec::{Op, Outcome, Step, Verb, push_step};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Default)]
pub(super) struct History {
    /// The ops since `open`. Those of threads are listed one thread after another.
    pub steps: Vec<Step>,
    pub outcomes: Vec<Outcome>,
    /// How long they took.
    pub spent: Duration,
    pub has_threads: bool,
    /// The number of the filter in use.
    pub in_use: u8,
    /// For each filter that has had a `new` in the case, its size as a multiple of the case's.
    scales: BTreeMap<u8, u8>,
}

impl History {
    pub fn push(&mut self, op: Op, outcome: Outcome) {
        match op {
            Op::Numbered(Verb::Use, number) => self.in_use = number,
            Op::Numbered(Verb::New, scale) => _ = self.scales.insert(self.in_use, scale),
            _ => {}
        }
        push_step(&mut self.steps, op.times(1));
        self.outcomes.push(outcome);
    }

    /// That of the filter in use.
    pub fn scale(&self) -> u8 {
        self.scales.get(&self.in_use).copied().unwrap_or(1)
    }

    pub fn has_other_filters(&self) -> bool {
        self.scales.keys().any(|&number| number > 0)
    }

    pub fn is_damaged(&self) -> bool {
        self.steps.iter().any(|step| step.op.verb() == Verb::Damage)
    }

    /// The number of ops.
    pub fn length(&self) -> u64 {
        self.outcomes.len() as u64
    }
}
