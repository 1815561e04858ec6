//! The multiset of held keys, and the rules of fair use. This is all that a black box is held to.
//!
//! An op is first admitted, then sent in a batch, then recorded with its result. It is admitted
//! only if it is fair whatever the results that are still on their way.

use crate::case::{Key, Op, Outcome, Step};
use crate::subject::Hello;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

/// The kinds of op that can lose a key, from the most ordinary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Trigger {
    #[default]
    Add,
    Remove,
    RefusedAdd,
    Merge,
    Reload,
    Compact,
    AbsentRemove,
}

pub(super) enum Admission {
    /// Run this much of the step.
    Run(Step),
    /// It depends on a result that has not come yet.
    Wait,
    /// It would be misuse.
    LeaveOut,
}

#[derive(Default)]
struct Copies {
    held: u32,
    adds_on_the_way: u32,
    removes_on_the_way: u32,
}

#[derive(Default)]
pub(super) struct Ledger {
    copies: IndexMap<Key, Copies, RandomState>,
    /// The key of the last op admitted, if that was a `has`.
    just_asked: Option<Key>,
    on_the_way: u64,
    /// The result of each op so far.
    pub outcomes: Vec<Outcome>,
    /// The removes of keys that were not held, as op numbers counted from 1.
    pub absent_removes: Vec<u64>,
    /// The least ordinary op so far.
    pub trigger: Trigger,
}

impl Ledger {
    /// Each key that is held, once. The order depends only on the ops.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Key> {
        self.copies.keys()
    }

    pub fn copies(&self, key: &Key) -> u32 {
        self.copies.get(key).map_or(0, |copies| copies.held)
    }

    pub fn admit(&mut self, op: &Op, times: u32, hello: &Hello) -> Admission {
        let admission = self.rule_on(op, times, hello);
        if let Admission::Run(Step { op, times }) = &admission {
            match op {
                Op::Add(_) | Op::Merge(_) => {
                    (op.keys().iter()).for_each(|key| self.entry(key).adds_on_the_way += times)
                }
                Op::Remove(key) => self.entry(key).removes_on_the_way += times,
                _ => {}
            }
            self.just_asked = if let Op::Has(key) = op { Some(key.clone()) } else { None };
            self.on_the_way += u64::from(*times);
        }
        admission
    }

    fn rule_on(&self, op: &Op, times: u32, hello: &Hello) -> Admission {
        let run = |times| Admission::Run(op.clone().times(times));
        let (sure, unsure) = match op {
            Op::Add(key) | Op::Remove(key) => self.copies.get(key).map_or((0, 0), |copies| {
                (copies.held.saturating_sub(copies.removes_on_the_way), copies.adds_on_the_way)
            }),
            _ => (0, 0),
        };
        let waiting = self.on_the_way > 0;
        match op {
            Op::Add(_) | Op::Merge(_) if hello.duplicates => run(times),
            Op::Add(_) if sure > 0 => Admission::LeaveOut,
            Op::Add(_) if unsure > 0 => Admission::Wait,
            Op::Add(_) => run(1),
            Op::Merge(_) if waiting => Admission::Wait,
            Op::Merge(keys) => {
                let mut seen = foldhash::HashSet::default();
                let new = keys.iter().filter(|key| self.copies(key) == 0 && seen.insert(*key));
                Admission::Run(Op::Merge(new.cloned().collect()).times(1))
            }
            Op::Remove(_) if sure > 0 => run(times.min(sure)),
            Op::Remove(_) if unsure > 0 => Admission::Wait,
            // Only the filter's own "no" makes it fair to remove a key that is not held.
            Op::Remove(key) if hello.remove_absent && self.just_asked.as_ref() == Some(key) => {
                match self.outcomes.last() {
                    _ if waiting => Admission::Wait,
                    Some(Outcome::No) => run(1),
                    _ => Admission::LeaveOut,
                }
            }
            Op::Remove(_) => Admission::LeaveOut,
            Op::Has(_) | Op::Reload | Op::Compact => run(times),
        }
    }

    /// False if the result breaks the promise.
    pub fn record(&mut self, op: &Op, outcome: Outcome) -> bool {
        self.outcomes.push(outcome);
        self.on_the_way -= 1;
        let trigger = match op {
            Op::Has(key) => return outcome == Outcome::Yes || self.copies(key) == 0,
            Op::Add(_) | Op::Merge(_) => {
                let taken = outcome != Outcome::Refused;
                for key in op.keys() {
                    self.settle(key, |copies| {
                        copies.adds_on_the_way -= 1;
                        copies.held += u32::from(taken);
                    });
                }
                match op {
                    Op::Merge(_) => Trigger::Merge,
                    _ if taken => Trigger::Add,
                    _ => Trigger::RefusedAdd,
                }
            }
            // Whatever the filter answers, the caller has given the key up.
            Op::Remove(key) => self.settle(key, |copies| {
                copies.removes_on_the_way -= 1;
                let trigger = if copies.held > 0 { Trigger::Remove } else { Trigger::AbsentRemove };
                copies.held = copies.held.saturating_sub(1);
                trigger
            }),
            Op::Reload => Trigger::Reload,
            Op::Compact => Trigger::Compact,
        };
        if trigger == Trigger::AbsentRemove {
            self.absent_removes.push(self.outcomes.len() as u64);
        }
        self.trigger = self.trigger.max(trigger);
        true
    }

    fn entry(&mut self, key: &Key) -> &mut Copies {
        self.copies.entry(key.clone()).or_default()
    }

    fn settle<T>(&mut self, key: &Key, change: impl FnOnce(&mut Copies) -> T) -> T {
        let (index, _, copies) = self.copies.get_full_mut(key).expect("the op was admitted");
        let result = change(copies);
        if matches!(copies, Copies { held: 0, adds_on_the_way: 0, removes_on_the_way: 0 }) {
            self.copies.swap_remove_index(index);
        }
        result
    }
}
