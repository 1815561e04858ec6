//! Finds out whether a loss needs the unusual op in its case, by running the case without it.

use super::counters::Counting;
use crate::error::Result;
use crate::judge::{Class, Failure, Judge, Ruling, Session};
use crate::spec::{Case, Contents, Effect, Holdings, Key, Op, Outcome, Role, Verb};
use crate::subject::Driver;
use std::collections::BTreeMap;

/// Runs that a subject with its own randomness gets to show a loss.
const CHANCES: usize = 8;
/// Two forms of such a subject's case are compared until one has this many losses, or runs, or ops.
const COMPARED: (usize, u64, u64) = (16, 1000, 20_000);
/// An op is needed only if the case loses more than this many times as often with it as without.
pub(super) const CLEARLY_MORE: u64 = 4;

/// A judge whose losses are always in their plainest form. So a minimiser that works with it
/// cannot slide from one fault to another while an idle op keeps the class the same.
pub(super) struct Ablation<'a> {
    pub session: Session<'a>,
    /// The subject has randomness that a case does not seed, so one run proves little.
    pub unsteady: bool,
    /// What has been found out about its counters, and up to which width that was tried.
    pub counting: Option<(Counting, u32)>,
}

impl<'a> Ablation<'a> {
    pub fn new(session: Session<'a>) -> Ablation<'a> {
        Ablation { session, unsteady: false, counting: None }
    }

    /// A loss, if the case shows one.
    pub fn loses(&mut self, case: &Case) -> Result<Option<Failure>> {
        for _ in 0..if self.unsteady { CHANCES } else { 1 } {
            if let Some(loss) = self.session.judge(case)?.find(Class::is_loss) {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }

    pub fn plainest(&mut self, failure: Failure) -> Result<Failure> {
        // Taking one of these two out leaves the filter with other keys, which may hide the loss.
        let with_the_same_keys = match failure.class {
            Class::Loss(Role::Optional(Verb::Copy)) => Some(with_originals(&failure.case)),
            Class::Loss(Role::Optional(Verb::Clear)) => Some(after_the_last_clear(&failure.case)),
            _ => None,
        };
        for case in without_least_ordinary(&failure).into_iter().chain(with_the_same_keys) {
            if let Some(plainer) = self.loses(&case)?.filter(|loss| loss.class < failure.class) {
                return self.plainest(plainer);
            }
        }
        Ok(failure)
    }

    /// A rare loss may stay away from a few runs without the op by chance. So the case is run
    /// with and without it in turn, and the counts of losses are compared.
    pub fn surely_plainest(&mut self, failure: Failure) -> Result<Failure> {
        let failure = self.plainest(failure)?;
        let Some(without) = without_least_ordinary(&failure).filter(|_| self.unsteady) else {
            return Ok(failure);
        };
        let (mut losses, mut plainer) = (0, Vec::new());
        for _ in 0..(COMPARED.2 / failure.case.length()).min(COMPARED.1) {
            losses +=
                usize::from(self.session.judge(&failure.case)?.find(Class::is_loss).is_some());
            plainer
                .extend(self.session.judge(&without)?.find(|c| c.is_loss() && *c < failure.class));
            if losses == COMPARED.0 {
                break;
            }
        }
        match plainer.len() * CLEARLY_MORE as usize >= losses.max(1) {
            true => self.surely_plainest(plainer.swap_remove(0)),
            false => Ok(failure),
        }
    }

    /// How many of these draws of other keys lose one too.
    pub fn losses_with_other_keys(&mut self, case: &Case, draws: u64) -> Result<u64> {
        let keys = case.keys().into_iter().filter(Key::is_plain).collect::<Vec<_>>();
        (1..=draws).try_fold(0, |losses, draw| {
            let other = case.renamed(keys.iter().zip((draw * 1_000_003..).map(Key::Item)));
            Ok(losses + u64::from(self.session.judge(&other)?.find(Class::is_loss).is_some()))
        })
    }
}

impl Judge for Ablation<'_> {
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        self.session.judge(case)?.map_failures(|failure| self.plainest(failure))
    }

    fn ops(&self) -> u64 {
        self.session.ops()
    }

    fn driver(&mut self) -> &mut dyn Driver {
        self.session.driver()
    }
}

/// The case of a loss without its least ordinary kind of op.
pub(super) fn without_least_ordinary(failure: &Failure) -> Option<Case> {
    let Class::Loss(unusual) = failure.class else { return None };
    (unusual > Role::Add).then(|| without(unusual, failure))
}

/// Plain adds stand in for an op that brings in keys, and a save in one process for a restart.
pub(super) fn without(unwanted: Role, failure: &Failure) -> Case {
    if unwanted == Role::Optional(Verb::Use) {
        return last_filter_alone(failure);
    }
    let mut holdings = Holdings::default();
    let ops = failure.case.ops_with(&failure.refused).flat_map(|(op, outcome)| {
        let is_wanted = holdings.record(op, outcome) != unwanted;
        let adds_of = |other: u8| {
            let other = holdings
                .numbered(other)
                .filter(|_| other != holdings.number() && outcome != Outcome::Refused);
            let copies = other.into_iter().flat_map(Contents::held);
            Vec::from_iter(
                copies.flat_map(|(key, copies)| vec![Op::Add(key.clone()); copies as usize]),
            )
        };
        match *op {
            _ if is_wanted => vec![op.clone()],
            Op::Numbered(Verb::Union, other) => adds_of(other),
            Op::Numbered(Verb::Copy, other) => {
                [vec![Op::Numbered(Verb::New, holdings.filter().scale)], adds_of(other)].concat()
            }
            _ if unwanted > Role::RefusedAdd && op.verb().row().effect == Effect::Adds => {
                op.keys().iter().cloned().map(Op::Add).collect()
            }
            _ if op.verb() == Verb::Restart => vec![Op::new(Verb::Save, &[])],
            _ => vec![],
        }
    });
    failure.case.with_ops(ops)
}

fn after_the_last_clear(case: &Case) -> Case {
    let parts = case.steps.rsplit(|step| step.op.verb() == Verb::Clear);
    case.with_steps(parts.take(1).flatten().cloned())
}

/// The ops on each copy go to its original. That keeps a fault which the copy has only inherited.
fn with_originals(case: &Case) -> Case {
    let (mut originals, mut in_use) = (BTreeMap::new(), 0);
    case.with_ops(case.ops().map(|op| {
        let Op::Numbered(verb, number) = *op else { return op.clone() };
        let original = originals.get(&number).copied().unwrap_or(number);
        match verb {
            Verb::New => return op.clone(),
            Verb::Use => in_use = number,
            Verb::Copy => _ = originals.insert(in_use, original),
            _ => {}
        }
        Op::Numbered(if verb == Verb::Copy { Verb::Use } else { verb }, original)
    }))
}

/// Only the ops of the filter that the case ends on, since its last `new`.
fn last_filter_alone(Failure { case, .. }: &Failure) -> Case {
    let (mut filters, mut in_use) = (BTreeMap::from([(0, case.with_ops([]))]), 0);
    for step in &case.steps {
        match step.op {
            Op::Numbered(Verb::Use, number) => in_use = number,
            Op::Numbered(Verb::New, scale) => {
                _ = filters.insert(in_use, Case::new(case.setup.scaled(scale), []))
            }
            _ => filters.get_mut(&in_use).into_iter().for_each(|own| own.steps.push(step.clone())),
        }
    }
    filters.remove(&in_use).unwrap_or_else(|| case.with_ops([]))
}
