//! What has been done to a filter, so that a new process can be brought to the same state.

use crate::spec::{Op, Outcome, Step, push_step};
use std::time::Duration;

#[derive(Default)]
pub(super) struct History {
    /// The ops since `open`. Those of threads are listed one thread after another.
    pub steps: Vec<Step>,
    pub outcomes: Vec<Outcome>,
    /// How long they took.
    pub spent: Duration,
    pub has_threads: bool,
}

impl History {
    pub fn push(&mut self, op: Op, outcome: Outcome) {
        push_step(&mut self.steps, op.times(1));
        self.outcomes.push(outcome);
    }

    /// The number of ops.
    pub fn length(&self) -> u64 {
        self.outcomes.len() as u64
    }
}
