//! Finds out whether a loss needs the unusual op in its case, by running the case without it.

use super::counters::Counting;
use crate::error::Result;
use crate::judge::{Class, Failure, Held, Judge, Ruling};
use crate::spec::{Case, Effect, Holdings, Key, Op, Role, Verb};
use crate::subject::Driver;

/// Runs that a subject with its own randomness gets to show a loss.
const CHANCES: usize = 8;
/// Two forms of such a subject's case are compared until one has this many losses, or runs, or ops.
const COMPARED: (usize, u64, u64) = (16, 1000, 20_000);
/// An op is needed only if the case loses more than this many times as often with it as without.
pub(super) const CLEARLY_MORE: u64 = 4;

/// A judge whose losses are always in their plainest form. So a minimiser that works with it
/// cannot slide from one fault to another while an idle op keeps the class the same.
pub(super) struct Ablation<'a> {
    pub held: Held<'a>,
    /// The subject has randomness that a case does not seed, so one run proves little.
    pub unsteady: bool,
    /// What has been found out about its counters, and up to which width that was tried.
    pub counting: Option<(Counting, u32)>,
}

impl<'a> Ablation<'a> {
    pub fn new(held: Held<'a>) -> Ablation<'a> {
        Ablation { held, unsteady: false, counting: None }
    }

    /// A loss, if the case shows one.
    pub fn loses(&mut self, case: &Case) -> Result<Option<Failure>> {
        for _ in 0..if self.unsteady { CHANCES } else { 1 } {
            if let Some(loss) = self.held.judge(case)?.find(Class::is_loss) {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }

    pub fn plainest(&mut self, mut failure: Failure) -> Result<Failure> {
        while let Some(case) = without_least_ordinary(&failure) {
            match self.loses(&case)? {
                Some(plainer) if plainer.class < failure.class => failure = plainer,
                _ => break,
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
            losses += usize::from(self.held.judge(&failure.case)?.find(Class::is_loss).is_some());
            plainer.extend(self.held.judge(&without)?.find(|c| c.is_loss() && *c < failure.class));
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
            Ok(losses + u64::from(self.held.judge(&other)?.find(Class::is_loss).is_some()))
        })
    }
}

impl Judge for Ablation<'_> {
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        self.held.judge(case)?.map_failures(|failure| self.plainest(failure))
    }

    fn ops(&self) -> u64 {
        self.held.ops()
    }

    fn driver(&mut self) -> &mut dyn Driver {
        self.held.driver()
    }
}

/// The case of a loss without its least ordinary kind of op.
pub(super) fn without_least_ordinary(failure: &Failure) -> Option<Case> {
    let Class::Loss(unusual) = failure.class else { return None };
    (unusual > Role::Add).then(|| without(unusual, failure))
}

/// Plain adds stand in for an op that adds a list, and a save in one process for a restart.
pub(super) fn without(unwanted: Role, failure: &Failure) -> Case {
    let ops = Holdings::roles(&failure.case, &failure.refused).flat_map(|(op, role)| match role {
        _ if role != unwanted => vec![op.clone()],
        Role::Optional(verb) if verb.row().effect == Effect::Adds => {
            op.keys().iter().cloned().map(Op::Add).collect()
        }
        Role::Optional(Verb::Restart) => vec![Op::new(Verb::Save, &[])],
        _ => vec![],
    });
    failure.case.with_ops(ops)
}
