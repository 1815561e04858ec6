//! The judge of a filter with its own hashing: a key that is held must never be reported absent.

use super::ledger::{Admission, Ledger, Trigger};
use super::{Class, Detail, Failure, Judge, Ruling, sample};
use crate::case::{Case, Key, Op, Outcome, Setup, Size, Step, push_step};
use crate::error::{Error, Result};
use crate::subject::{Driver, Hello, Pace, Stop, Subject, Watch};
use std::ops::ControlFlow;

/// Runs a whole case as a [`Judge`], or plays one bit by bit for a search that steers by the results.
pub(crate) struct Held<'a> {
    pub hello: &'a Hello,
    driver: Box<dyn Driver>,
    ledger: Ledger,
    /// The ops that have run on this filter. Misuse never gets here.
    played: Case,
    /// Admitted, and not sent yet.
    queue: Vec<Step>,
    ops: u64,
    left_out: u64,
}

/// Why play cannot go on with this filter.
pub(crate) enum End {
    Declined,
    Failed(Box<Failure>),
    Error(Error),
}

pub(crate) type Play<T = ()> = Result<T, End>;

/// Which ops of a case that lost a key were out of the ordinary, as numbers counted from 1.
#[derive(Clone, Debug)]
pub(crate) struct Loss {
    pub refused: Vec<u64>,
    pub absent_removes: Vec<u64>,
}

impl Loss {
    /// What kind of op this one of the case was. `None` for a lookup.
    pub fn trigger_of(&self, op: &Op, number: u64) -> Option<Trigger> {
        let among = |numbers: &[u64]| numbers.binary_search(&number).is_ok();
        Some(match op {
            Op::Has(_) => return None,
            Op::Add(_) if among(&self.refused) => Trigger::RefusedAdd,
            Op::Add(_) => Trigger::Add,
            Op::Remove(_) if among(&self.absent_removes) => Trigger::AbsentRemove,
            Op::Remove(_) => Trigger::Remove,
            Op::Merge(_) => Trigger::Merge,
            Op::Reload => Trigger::Reload,
            Op::Compact => Trigger::Compact,
        })
    }
}

impl<'a> Held<'a> {
    pub fn new(subject: &'a Subject) -> Held<'a> {
        Held {
            hello: &subject.hello,
            driver: subject.driver(),
            ledger: Ledger::default(),
            played: Case::new(Setup::black_box(Size::Capacity { capacity: 1 }, 0), []),
            queue: Vec::new(),
            ops: 0,
            left_out: 0,
        }
    }

    /// Starts on an empty filter.
    pub fn open(&mut self, setup: Setup) -> Play {
        self.ledger = Ledger::default();
        self.played = Case::new(setup, []);
        self.queue.clear();
        match self.driver.open(&setup) {
            Ok(true) => Ok(()),
            Ok(false) => Err(End::Declined),
            Err(stop) => Err(self.stopped(stop)),
        }
    }

    /// Runs the steps that are fair use, and returns their results.
    pub fn play(&mut self, steps: impl IntoIterator<Item = Step>) -> Play<&[Outcome]> {
        let before = self.ledger.outcomes.len();
        for Step { op, times: mut left } in steps {
            while left > 0 {
                match self.ledger.admit(&op, left, self.hello) {
                    Admission::Run(step) => {
                        left -= step.times;
                        self.queue.push(step);
                    }
                    Admission::Wait => self.send()?,
                    Admission::LeaveOut => self.left_out += u64::from(std::mem::take(&mut left)),
                }
            }
        }
        self.send()?;
        Ok(&self.ledger.outcomes[before..])
    }

    /// Looks up every key that is held.
    fn sweep(&mut self) -> Play {
        let lookups: Vec<_> = self.keys().map(|key| Op::Has(key.clone()).times(1)).collect();
        self.play(lookups).map(drop)
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Key> {
        self.ledger.keys()
    }

    pub fn copies(&self, key: &Key) -> u32 {
        self.ledger.copies(key)
    }

    pub fn played(&self) -> &Case {
        &self.played
    }

    /// The result of each op that was played.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.ledger.outcomes
    }

    /// How many ops were not run because they would have been misuse.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    /// `None` if the subject fails to say. A case has no op for this, so it is no finding.
    pub fn probes(&mut self, keys: &[&Key]) -> Result<Option<Vec<Vec<usize>>>> {
        match self.driver.probes(keys) {
            Err(Stop::Error(error)) => Err(error),
            probes => Ok(probes.ok()),
        }
    }

    fn send(&mut self) -> Play {
        let Held { driver, ledger, queue, .. } = self;
        let (before, mut kept) = (ledger.outcomes.len(), true);
        let ran = driver.run(queue, Watch::Never, &mut |index, outcome, _| {
            kept = ledger.record(&queue[index].op, outcome);
            if kept { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        self.ops += (self.ledger.outcomes.len() - before) as u64;
        self.queue.drain(..).for_each(|step| push_step(&mut self.played.steps, step));
        match ran {
            Err(stop) => Err(self.stopped(stop)),
            Ok(()) if kept => Ok(()),
            Ok(()) => Err(End::Failed(Box::new(self.loss()))),
        }
    }

    fn stopped(&self, stop: Stop) -> End {
        let failure = Failure::of_stop(stop, &self.played, self.outcomes().len() as u64);
        failure.map_or_else(End::Error, |failure| End::Failed(Box::new(failure)))
    }

    fn loss(&self) -> Failure {
        let refused = (1..).zip(self.outcomes()).filter(|(_, said)| **said == Outcome::Refused);
        Failure {
            case: self.played.prefix(self.outcomes().len() as u64),
            class: Class::Loss(self.ledger.trigger),
            detail: Detail::Loss(Loss {
                refused: refused.map(|(op, _)| op).collect(),
                absent_removes: self.ledger.absent_removes.clone(),
            }),
        }
    }

    fn play_case(&mut self, case: &Case) -> Play {
        self.open(case.setup)?;
        self.play(case.steps.iter().cloned())?;
        if let Some(excess) = sample::excess(&self.played, &self.ledger.outcomes) {
            return Err(End::Failed(Box::new(excess)));
        }
        let length = self.outcomes().len() as u64;
        let mut swept = self.sweep();
        // The lookups that went well are no part of the case.
        if let Err(End::Failed(failure)) = &mut swept
            && let Some(last) = failure.case.last_op().cloned()
        {
            failure.case = failure.case.prefix(length).then(last);
        }
        swept
    }
}

impl Judge for Held<'_> {
    /// After the case's own ops, every key that is still held is looked up.
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        match self.play_case(case) {
            Ok(()) => Ok(Ruling::Pass),
            Err(End::Declined) => Ok(Ruling::Declined),
            Err(End::Failed(failure)) => Ok(Ruling::Fail(failure)),
            Err(End::Error(error)) => Err(error),
        }
    }

    fn ops(&self) -> u64 {
        self.ops
    }

    fn set_pace(&mut self, pace: Pace) {
        self.driver.set_pace(pace);
    }
}
