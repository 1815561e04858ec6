//! A case: how to build a filter, and the ops to run on it.

use super::{Key, Laws, Oddities, Op, Outcome, Setup, Step, Verb, push_step};
use foldhash::{HashMap, HashSet};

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

    /// Each op with a result that says only whether it was refused. `refused` numbers ops from 1.
    pub fn ops_with<'a>(&'a self, refused: &'a [u64]) -> impl Iterator<Item = (&'a Op, Outcome)> {
        self.ops().zip(1..).map(|(op, number)| {
            (
                op,
                if refused.binary_search(&number).is_ok() {
                    Outcome::Refused
                } else {
                    Outcome::Done
                },
            )
        })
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

    /// Those of all of its keys together.
    pub fn oddities(&self) -> Oddities {
        let keys = self.steps.iter().flat_map(|step| step.op.keys());
        keys.map(Key::oddities).fold(Oddities::NONE, Oddities::with)
    }

    pub fn uses(&self, verb: Verb) -> bool {
        self.steps.iter().any(|step| step.op.verb() == verb)
    }

    /// Whether its keys come from a counter.
    pub fn is_bulk(&self) -> bool {
        self.steps.first().is_some_and(|step| step.op.verb() == Verb::Bulk)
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

    pub fn with_ops(&self, ops: impl IntoIterator<Item = Op>) -> Case {
        self.with_steps(ops.into_iter().map(|op| op.times(1)))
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

    /// Gives these keys other names, and leaves the rest.
    pub fn renamed<'a>(&self, names: impl IntoIterator<Item = (&'a Key, Key)>) -> Case {
        let names: HashMap<&Key, Key> = names.into_iter().collect();
        self.map_keys(|key| Some(names.get(key).unwrap_or(key).clone()))
    }

    /// Whether it is about a filter with its own hashing, for which the oracle has no answer.
    pub fn is_black_box(&self) -> bool {
        self.setup.seed.is_some()
            || self.setup.shape().is_none()
            || self.setup.laws != Laws::default()
            || self.steps.iter().any(|step| step.op.verb().is_optional())
    }

    /// `m=2 k=1: add 0 x15, remove 0`, or as much of that as fits.
    pub fn in_a_line(&self) -> String {
        let mut room = 60;
        let fits = |step: &String| {
            room -= step.len() as isize + 2;
            room > 0
        };
        let mut steps: Vec<_> = self.steps.iter().map(Step::to_string).take_while(fits).collect();
        steps.extend((self.steps.len() > steps.len()).then(|| "...".into()));
        format!("{}: {}", self.setup.size, steps.join(", "))
    }

    /// The first key that is not an integer item, with the index of its step.
    pub fn first_text_key(&self) -> Option<(usize, &Key)> {
        let mut steps = self.steps.iter().enumerate();
        steps.find_map(|(index, step)| {
            Some((index, step.op.keys().iter().find(|key| key.item().is_none())?))
        })
    }
}
