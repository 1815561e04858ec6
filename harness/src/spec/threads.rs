//! Ops that run on several threads at once, and what is fair among them.
//!
//! A case stays a flat list, so that the minimiser and the model need know little of threads: each
//! `Parallel` begins a thread, and a `Join` ends them all.

use super::{Key, Op, Rules, Step, Verb};
use foldhash::HashSet;

pub(crate) const MAX_THREADS: usize = 64;

/// A stretch of a case.
pub(crate) enum Part<'a> {
    Alone(&'a Step),
    Together(Vec<&'a [Step]>),
}

/// The steps, with their threads nested.
pub(crate) fn parts(mut steps: &[Step]) -> impl Iterator<Item = Part<'_>> {
    let is = |verb| move |step: &Step| step.op.verb() == verb;
    std::iter::from_fn(move || {
        steps = &steps[steps.iter().take_while(|step| is(Verb::Join)(step)).count()..];
        if !is(Verb::Parallel)(steps.first()?) {
            return steps.split_off_first().map(Part::Alone);
        }
        let end = steps.iter().position(is(Verb::Join)).unwrap_or(steps.len());
        let threads = steps.split_off(..end)?.split(is(Verb::Parallel));
        Some(Part::Together(threads.skip(1).collect()))
    })
}

/// The threads, as a flat list.
pub(crate) fn in_threads(threads: Vec<Vec<Step>>) -> impl Iterator<Item = Step> {
    let mark = |verb| Op::new(verb, &[]).times(1);
    let threads = threads.into_iter().filter(|steps| !steps.is_empty());
    threads
        .flat_map(move |steps| [mark(Verb::Parallel)].into_iter().chain(steps))
        .chain([mark(Verb::Join)])
}

/// Admits the ops of threads. No result is known until all have run, so each must be fair in any order.
#[derive(Default)]
pub(super) struct Threads {
    /// What the latest thread has added and not removed. It has one copy of a key at a time.
    own: HashSet<Key>,
    added_by_it: HashSet<Key>,
    added_by_others: HashSet<Key>,
}

impl Threads {
    pub fn begin_another(&mut self) {
        self.own.clear();
        self.added_by_others.extend(self.added_by_it.drain());
    }

    /// `load` and `is_held` are as they were before the threads.
    pub fn admit(&mut self, op: &Op, load: usize, is_held: bool, rules: &Rules) -> bool {
        match op {
            Op::Add(key) => {
                let is_copy = is_held || self.added_by_others.contains(key);
                let most = load + self.added_by_it.len() + self.added_by_others.len();
                let is_fair = (!is_copy || rules.most_copies > 1)
                    && (is_copy || self.added_by_it.contains(key) || most < rules.most_keys)
                    && self.own.insert(key.clone());
                self.added_by_it.extend(is_fair.then(|| key.clone()));
                is_fair
            }
            Op::Remove(key) => self.own.remove(key),
            _ => true,
        }
    }
}
