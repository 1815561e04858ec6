//! A case: how to build a filter, and the ops to run on it.

mod expected;
mod file;
mod key;
mod op;
mod setup;

pub(crate) use expected::Expected;
pub(crate) use file::{CaseFile, FORMAT, case_files, parse_json, read_text};
pub(crate) use key::Key;
pub(crate) use op::{Op, Outcome, Step, Verb, push_step};
pub(crate) use setup::{MAX_M, Setup, SetupFields, Size};

use foldhash::HashSet;

/// The most ops in one case. A merge counts once for each of its keys.
pub(crate) const MAX_OPS: u64 = 10_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    pub setup: Setup,
    pub steps: Vec<Step>,
}

impl Case {
    /// Joins equal neighbours and drops empty steps, so that one sequence of ops has one spelling.
    pub fn new(setup: Setup, steps: impl IntoIterator<Item = Step>) -> Case {
        let steps = steps.into_iter();
        let mut joined = Vec::with_capacity(steps.size_hint().0);
        steps.for_each(|step| push_step(&mut joined, step));
        Case { setup, steps: joined }
    }

    /// The number of ops, repeats included.
    pub fn length(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.times)).sum()
    }

    /// Each op, with repeats expanded.
    pub fn ops(&self) -> impl DoubleEndedIterator<Item = &Op> {
        self.steps.iter().flat_map(|step| std::iter::repeat_n(&step.op, step.times as usize))
    }

    pub fn last_op(&self) -> Option<&Op> {
        self.steps.last().map(|step| &step.op)
    }

    /// The distinct keys, in the order they first appear.
    pub fn keys(&self) -> Vec<Key> {
        let mut seen = HashSet::default();
        self.steps
            .iter()
            .flat_map(|step| step.op.keys())
            .filter(|key| seen.insert(*key))
            .cloned()
            .collect()
    }

    pub fn uses(&self, verb: Verb) -> bool {
        self.steps.iter().any(|step| step.op.verb() == verb)
    }

    /// The first `length` ops.
    pub fn prefix(&self, length: u64) -> Case {
        let mut left = length;
        let steps = self.steps.iter().map_while(|step| {
            let times = left.min(step.times.into());
            left -= times;
            (times > 0).then(|| step.op.clone().times(times as u32))
        });
        Case::new(self.setup, steps)
    }

    /// The same setup with other steps.
    pub fn with_steps(&self, steps: impl IntoIterator<Item = Step>) -> Case {
        Case::new(self.setup, steps)
    }

    /// The same, with one more op at the end.
    pub fn then(mut self, op: Op) -> Case {
        push_step(&mut self.steps, op.times(1));
        self
    }

    /// Replaces each key. Where `rename` gives `None`, the key's ops go.
    pub fn map_keys(&self, mut rename: impl FnMut(&Key) -> Option<Key>) -> Case {
        self.with_steps(
            self.steps
                .iter()
                .filter_map(|step| Some(step.op.map_keys(&mut rename)?.times(step.times))),
        )
    }

    /// Whether it is about a filter with its own hashing, for which the oracle has no answer.
    pub fn is_black_box(&self) -> bool {
        self.setup.seed.is_some()
            || self.setup.shape().is_none()
            || self.steps.iter().any(|step| step.op.key().is_none())
    }

    /// The first key that is not an integer item, with the index of its step.
    pub fn first_text_key(&self) -> Option<(usize, &Key)> {
        let mut steps = self.steps.iter().enumerate();
        steps.find_map(|(index, step)| {
            Some((index, step.op.keys().iter().find(|key| key.item().is_none())?))
        })
    }
}
