//! Passes that take ops away, or put them in order. They suit any subject.

use super::{Minimiser, Pass};
use crate::spec::{Case, Key, Op, Step, Takes, Verb};
use foldhash::HashSet;

/// Passes that try every pair run only on cases with no more steps than this.
const FEW: usize = 24;

impl Minimiser<'_> {
    /// Big guesses, which often save most of the work.
    pub(super) fn focus(&mut self) -> Pass {
        let case = self.case();
        let Some((last, earlier)) = case.steps.split_last() else { return Ok(()) };
        let only = |keep: &dyn Fn(&Step) -> bool| {
            case.with_steps(earlier.iter().filter(|step| keep(step)).chain([last]).cloned())
        };
        let guesses = [
            only(&|step| step.op.keys() == last.op.keys()),
            only(&|step| step.op.verb() == Verb::Add),
            only(&|step| step.op.verb() != Verb::Has),
        ];
        self.attempt_any(guesses).map(drop)
    }

    pub(super) fn drop_keys(&mut self) -> Pass {
        let mut keys = self.case().keys();
        let mut width = keys.len() / 2;
        while width > 0 {
            let mut start = 0;
            while start < keys.len() {
                let gone: HashSet<&Key> = keys[start..].iter().take(width).collect();
                if self.attempt(
                    self.case().map_keys(|key| (!gone.contains(key)).then(|| key.clone())),
                )? {
                    keys = self.case().keys();
                } else {
                    start += width;
                }
            }
            width = (width / 2).min(keys.len() / 2).max(usize::from(width > 1));
        }
        Ok(())
    }

    pub(super) fn drop_steps(&mut self) -> Pass {
        let mut width = self.case().steps.len().div_ceil(2);
        while width > 0 {
            let mut start = 0;
            while start + 1 < self.case().steps.len() {
                let steps = &self.case().steps;
                let end = (start + width).min(steps.len() - 1);
                if !self.attempt(
                    self.case().with_steps(steps[..start].iter().chain(&steps[end..]).cloned()),
                )? {
                    start += width;
                }
            }
            width = (width / 2).min(self.case().steps.len() / 2).max(usize::from(width > 1));
        }
        Ok(())
    }

    /// Takes single keys out of short lists, which is how a list loses a repeat.
    pub(super) fn shorten_lists(&mut self) -> Pass {
        let case = self.case().clone();
        let is_short_list =
            |op: &Op| op.verb().row().takes == Takes::Keys && op.keys().len() <= FEW;
        let lists = case.steps.iter().enumerate().filter(|(_, step)| is_short_list(&step.op));
        let places =
            lists.flat_map(|(at, step)| (0..step.op.keys().len()).map(move |key| (at, key)));
        let shorter = places.map(|(at, key)| {
            let (mut steps, mut keys) = (case.steps.clone(), case.steps[at].op.keys().to_vec());
            keys.remove(key);
            steps[at].op = Op::new(steps[at].op.verb(), &keys);
            case.with_steps(steps)
        });
        self.attempt_any(shorter).map(drop)
    }

    /// Lowers one step's count, or two together, as an add and the remove that undoes it.
    pub(super) fn reduce_repeats(&mut self) -> Pass {
        let mut first = 0;
        while first < self.case().steps.len() {
            let few = self.case().steps.len() <= FEW;
            let mut second = first;
            while second < self.case().steps.len() && (few || second == first) {
                let case = self.case().clone();
                let (a, b) = (&case.steps[first], &case.steps[second]);
                if first == second && self.round_down(&case, first)? {
                    continue;
                }
                if first == second && a.times > 1 || a.op.verb() != b.op.verb() {
                    let (most, least) = (a.times.min(b.times), u32::from(first == second));
                    self.bisect(least.into(), most.into(), |this, left| {
                        let mut steps = case.steps.clone();
                        steps[first].times = a.times - (most - left as u32);
                        steps[second].times = b.times - (most - left as u32);
                        this.attempt(case.with_steps(steps))
                    })?;
                }
                second += 1;
            }
            first += 1;
        }
        Ok(())
    }

    /// A count that wraps fails at each multiple of a power of two, which bisection cannot follow.
    fn round_down(&mut self, case: &Case, step: usize) -> Pass<bool> {
        let times = case.steps[step].times;
        let lowest_bit = 1 << times.trailing_zeros();
        let mut steps = case.steps.clone();
        steps[step].times = lowest_bit;
        Ok((16..times).contains(&lowest_bit) && self.attempt(case.with_steps(steps))?)
    }

    /// Where two keys share the work, gives all of it but one op to the earlier.
    pub(super) fn shift_repeats(&mut self) -> Pass {
        let case = self.case().clone();
        let pairs =
            (1..case.steps.len().min(FEW)).flat_map(|from| (0..from).map(move |to| (from, to)));
        let shifted = pairs.filter_map(|(from, to)| {
            let mut steps = case.steps.clone();
            steps[to].times += std::mem::replace(&mut steps[from].times, 1) - 1;
            (steps[from].op.verb() == steps[to].op.verb()).then(|| case.with_steps(steps))
        });
        self.attempt_any(shifted).map(drop)
    }

    /// Gives two keys, or all, one name.
    pub(super) fn merge_keys(&mut self) -> Pass {
        let case = self.case().clone();
        let keys = case.keys();
        let all_one = keys.iter().rev().take(FEW).map(|one| case.map_keys(|_| Some(one.clone())));
        if keys.len() > 1 && self.attempt_any(all_one)? {
            return Ok(());
        }
        if keys.len() <= FEW / 2 {
            for (from, to) in keys.iter().flat_map(|from| keys.iter().map(move |to| (from, to))) {
                if from != to {
                    self.attempt_shorter(
                        self.case()
                            .map_keys(|key| Some(if key == from { to } else { key }.clone())),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Sorts the ops before the last, or else swaps neighbours.
    pub(super) fn reorder(&mut self) -> Pass {
        let mut steps = self.case().steps.clone();
        let earlier = steps.len().saturating_sub(1);
        steps[..earlier]
            .sort_by(|a, b| (a.op.verb(), a.op.keys()).cmp(&(b.op.verb(), b.op.keys())));
        self.attempt(self.case().with_steps(steps))?;
        let mut at = 1;
        while at < self.case().steps.len() && self.case().steps.len() <= FEW {
            let mut steps = self.case().steps.clone();
            steps.swap(at - 1, at);
            at = if self.attempt(self.case().with_steps(steps))? { 1 } else { at + 1 };
        }
        Ok(())
    }

    /// Puts plain adds on one filter, in one process, in place of the other ways to the same keys.
    pub(super) fn use_plain_adds(&mut self) -> Pass {
        let case = self.case().clone();
        let as_adds = |step: &Step| match step.op.verb() {
            Verb::Merge | Verb::AddMany => {
                step.op.keys().iter().map(|key| Op::Add(key.clone()).times(step.times)).collect()
            }
            _ => vec![step.clone()],
        };
        let in_one_process = |step: &Step| match step.op.verb() {
            Verb::Restart => Op::new(Verb::Save, &[]).times(step.times),
            _ => step.clone(),
        };
        let on_one_filter = case.steps.iter().filter(|step| !step.op.verb().takes_a_filter());
        let plainer = [
            case.with_steps(on_one_filter.cloned()),
            case.with_steps(case.steps.iter().flat_map(as_adds)),
            case.with_steps(case.steps.iter().map(in_one_process)),
        ];
        self.attempt_any(plainer).map(drop)
    }

    /// For a candidate that is no simpler as it stands, but may fail sooner.
    pub(super) fn attempt_shorter(&mut self, candidate: Case) -> Pass<bool> {
        if super::compare(&candidate, self.case()).is_lt() {
            return self.attempt(candidate);
        }
        let shorter = candidate.prefix(self.case().length().saturating_sub(1));
        Ok(candidate != *self.case() && self.attempt(shorter)?)
    }
}
