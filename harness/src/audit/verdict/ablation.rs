//! Finds out whether a loss needs the unusual op in its case, by running the case without it.

use crate::case::{Case, Op};
use crate::error::Result;
use crate::judge::{Class, Detail, Failure, Held, Judge, Ruling, Trigger};
use crate::subject::Pace;

/// Runs that a subject with its own randomness gets to show a loss.
const CHANCES: usize = 8;
/// Two forms of such a subject's case are compared until one has this many losses, or ops.
const COMPARED_LOSSES: usize = 16;
const COMPARED_OPS: u64 = 20_000;

/// A judge whose losses are always in their plainest form. So a minimiser that works with it
/// cannot slide from one fault to another while an idle op keeps the class the same.
pub(super) struct Ablating<'a> {
    pub held: Held<'a>,
    pub unsteady: bool,
}

impl Ablating<'_> {
    /// A loss, if the case shows one.
    pub fn loses(&mut self, case: &Case) -> Result<Option<Failure>> {
        for _ in 0..if self.unsteady { CHANCES } else { 1 } {
            let failure = self.held.judge(case)?.failure();
            if let Some(loss) = failure.filter(|failure| matches!(failure.class, Class::Loss(_))) {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }

    pub fn plainest(&mut self, mut failure: Failure) -> Result<Failure> {
        while let Some(case) = without_trigger(&failure) {
            match self.loses(&case)? {
                Some(plainer) if plainer.class < failure.class => failure = plainer,
                _ => break,
            }
        }
        Ok(failure)
    }

    /// A rare loss may stay away from a few runs without its trigger by chance. So the case is run
    /// with and without it in turn, and the counts of losses are compared.
    pub fn surely_plainest(&mut self, failure: Failure) -> Result<Failure> {
        let failure = self.plainest(failure)?;
        let Some(without) = without_trigger(&failure).filter(|_| self.unsteady) else {
            return Ok(failure);
        };
        let (mut losses, mut plainer) = (0, Vec::new());
        for _ in 0..(COMPARED_OPS / failure.case.length()).min(1000) {
            losses += usize::from(self.held.judge(&failure.case)?.failure().is_some());
            plainer.extend(self.held.judge(&without)?.failure().filter(|other| {
                matches!(other.class, Class::Loss(_)) && other.class < failure.class
            }));
            if losses == COMPARED_LOSSES {
                break;
            }
        }
        match plainer.len() * 4 >= losses.max(1) {
            true => self.surely_plainest(plainer.swap_remove(0)),
            false => Ok(failure),
        }
    }
}

impl Judge for Ablating<'_> {
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        Ok(match self.held.judge(case)? {
            Ruling::Fail(failure) => Ruling::Fail(Box::new(self.plainest(*failure)?)),
            ruling => ruling,
        })
    }

    fn ops(&self) -> u64 {
        self.held.ops()
    }

    fn set_pace(&mut self, pace: Pace) {
        self.held.set_pace(pace);
    }
}

/// The case without its least ordinary kind of op. Plain adds stand in for a merge.
pub(super) fn without_trigger(failure: &Failure) -> Option<Case> {
    let (Class::Loss(trigger), Detail::Loss(loss)) = (&failure.class, &failure.detail) else {
        return None;
    };
    if *trigger == Trigger::Add {
        return None;
    }
    let mut steps = Vec::new();
    for (op, number) in failure.case.ops().zip(1..) {
        match op {
            _ if loss.trigger_of(op, number) != Some(*trigger) => steps.push(op.clone().times(1)),
            Op::Merge(keys) => steps.extend(keys.iter().map(|key| Op::Add(key.clone()).times(1))),
            _ => {}
        }
    }
    Some(failure.case.with_steps(steps))
}
