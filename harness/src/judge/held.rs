//! The judge of a filter with its own hashing: a key that is held must never be reported absent.

use super::{Class, Detail, Failure, Judge, Rate, Ruling, refusal};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::spec::*;
use crate::subject::{Driver, Stop, Subject, Watch};
use std::ops::ControlFlow;

/// The most steps that wait to be sent. It bounds how long a loss goes unnoticed.
const QUEUED_STEPS: usize = 2048;
/// Reading the clock takes as long as a quick op, so it is read once in this many.
const OPS_TO_A_CLOCK_READING: usize = 64;

/// Runs a whole case as a [`Judge`], or plays one bit by bit for a search that steers by the results.
pub(crate) struct Held<'a> {
    pub hello: &'a Hello,
    /// What it leaves out of every case, besides misuse.
    pub avoided: Vec<Feature>,
    /// Past it, play ends with [`Error::Interrupted`].
    pub deadline: Option<Deadline>,
    /// The user has named the size, so a refusal is judged even in a small filter.
    pub size_is_named: bool,
    /// The verbs that have been answered and not refused, in any case so far.
    pub went_through: Verbs,
    driver: Box<dyn Driver>,
    ops: u64,
    now: Current,
}

/// What is known about the filter that is open.
struct Current {
    rules: Rules,
    holdings: Holdings,
    /// The ops that have been admitted. Misuse never gets here.
    played: Case,
    /// Admitted, and not sent yet.
    queue: Vec<Step>,
    outcomes: Vec<Outcome>,
    refused: Vec<u64>,
    left_out: u64,
    least_ordinary: Role,
    /// The number of the first lookup that missed a held key, and the least ordinary op before it.
    loss: Option<(u64, Role)>,
    /// Any other failure.
    failures: Vec<Failure>,
}

/// Why play cannot go on with this filter.
pub(crate) enum End {
    Declined,
    Halted,
    /// Whoever is playing has had enough.
    Spent,
    Error(Error),
}

pub(crate) type Play<T = ()> = Result<T, End>;

impl Current {
    fn new(setup: Setup, rules: Rules) -> Current {
        let (holdings, queue, outcomes, refused, left_out, least_ordinary, loss, failures) =
            Default::default();
        let played = Case::new(setup, []);
        Current {
            rules,
            holdings,
            played,
            queue,
            outcomes,
            refused,
            left_out,
            least_ordinary,
            loss,
            failures,
        }
    }
}

impl<'a> Held<'a> {
    pub fn new(subject: &'a Subject) -> Held<'a> {
        let unopened = Setup::black_box(Size::Capacity { capacity: 1 }, 0);
        Held {
            hello: &subject.hello,
            avoided: Vec::new(),
            deadline: None,
            size_is_named: false,
            went_through: Verbs::default(),
            driver: subject.driver(),
            ops: 0,
            now: Current::new(unopened, Rules::of(&subject.hello)),
        }
    }

    /// Starts on an empty filter.
    pub fn open(&mut self, setup: Setup) -> Play {
        let rules = Rules::of(self.hello).without(&self.avoided, setup.size.capacity());
        self.now = Current::new(setup, rules);
        if self.deadline.is_some_and(Deadline::has_passed) {
            return Err(End::Error(Error::Interrupted));
        }
        match self.driver.open(&setup) {
            Ok(true) => Ok(()),
            Ok(false) => Err(End::Declined),
            Err(stop) => Err(self.stopped(stop)),
        }
    }

    /// From now on, leaves out whatever would put this filter outside its promised rate.
    pub fn keep_to_distinct_keys(&mut self, most_keys: usize) {
        let rules = &mut self.now.rules;
        (rules.most_copies, rules.most_keys) = (1, most_keys.min(rules.most_keys));
    }

    /// Runs as much of the step as is fair, though perhaps not yet.
    pub fn push(&mut self, mut step: Step) -> Play {
        while step.times > 0 {
            match self.now.holdings.admit(&step, &self.now.rules) {
                Admission::Run(times) if times == step.times => {
                    self.now.queue.push(step);
                    break;
                }
                Admission::Run(times) => {
                    step.times -= times;
                    self.now.queue.push(step.op.clone().times(times));
                }
                Admission::Part(op) => {
                    step.times -= 1;
                    self.now.queue.push(op.times(1));
                }
                Admission::Wait => self.send()?,
                Admission::LeaveOut => {
                    self.now.left_out += u64::from(std::mem::take(&mut step.times))
                }
            }
        }
        if self.now.queue.len() < QUEUED_STEPS { Ok(()) } else { self.send() }
    }

    /// Runs the steps that are fair now, and returns their results.
    pub fn play(&mut self, steps: impl IntoIterator<Item = Step>) -> Play<&[Outcome]> {
        let queued: usize = self.now.queue.iter().map(|step| step.times as usize).sum();
        let before = self.now.outcomes.len() + queued;
        steps.into_iter().try_for_each(|step| self.push(step))?;
        self.send()?;
        Ok(&self.now.outcomes[before..])
    }

    /// Looks up every key that is held.
    pub fn sweep(&mut self) -> Play {
        let keys: Vec<_> = self.now.holdings.keys().keys().cloned().collect();
        keys.into_iter().try_for_each(|key| self.push(Op::Has(key).times(1)))
    }

    /// What these ops give. They are part of the case only if the subject halts in them.
    pub fn read(&mut self, ops: &[Op]) -> Play<Vec<Vec<usize>>> {
        self.send()?;
        self.driver.read(ops).map_err(|stop| {
            self.now.played.steps.extend(ops.iter().map(|op| op.clone().times(1)));
            self.stopped(if let Stop::Halt(halt) = stop { Stop::Untraced(halt) } else { stop })
        })
    }

    pub fn send(&mut self) -> Play {
        let Held { driver, deadline, went_through, .. } = self;
        let Current { holdings, queue, outcomes, refused, least_ordinary, loss, .. } =
            &mut self.now;
        let (before, mut is_late) = (outcomes.len(), false);
        let ran = driver.run(queue, Watch::Never, &mut |index, outcome, _| {
            let op = &queue[index].op;
            outcomes.push(outcome);
            *least_ordinary = holdings.record(op, outcome).max(*least_ordinary);
            match (outcome, op) {
                (Outcome::Refused, _) => refused.push(outcomes.len() as u64),
                (Outcome::No, Op::Has(key)) if loss.is_none() && holdings.copies(key) > 0 => {
                    *loss = Some((outcomes.len() as u64, *least_ordinary));
                }
                _ => went_through.set(op.verb(), true),
            }
            is_late = outcomes.len().is_multiple_of(OPS_TO_A_CLOCK_READING)
                && deadline.is_some_and(Deadline::has_passed);
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.ops += (outcomes.len() - before) as u64;
        self.now.queue.drain(..).for_each(|step| push_step(&mut self.now.played.steps, step));
        match ran {
            Err(stop) => Err(self.stopped(stop)),
            Ok(()) if is_late => Err(End::Error(Error::Interrupted)),
            Ok(()) => Ok(()),
        }
    }

    fn stopped(&mut self, stop: Stop) -> End {
        let Current { played, outcomes, refused, failures, .. } = &mut self.now;
        let failure = Failure::of_stop(stop, played, outcomes.len() as u64, refused.clone());
        failure.map(|failure| failures.push(failure)).map_or_else(End::Error, |()| End::Halted)
    }

    /// Judges the rate in the sample that the ops so far end with, and their first refusal.
    pub fn judge_promises(&mut self) -> Play<Option<Rate>> {
        self.send()?;
        let Current { played, outcomes, refused, failures, .. } = &mut self.now;
        let rate = Rate::is_sampled_by(played)
            .then(|| Rate::of(played, outcomes, self.hello.keys))
            .flatten();
        let excess = rate.as_ref().and_then(|rate| rate.failure(played, outcomes, refused));
        let refusal = refusal::early(played, refused, self.hello.keys, self.size_is_named);
        for failure in [refusal, excess].into_iter().flatten() {
            if failures.iter().all(|earlier| earlier.class != failure.class) {
                failures.push(failure);
            }
        }
        Ok(rate)
    }

    /// The ruling on this filter, once play has ended in this way.
    pub fn finish(&mut self, ended: Play) -> Result<Ruling> {
        let ended = ended.and_then(|()| self.send());
        let Current { played, refused, loss, failures, .. } = &mut self.now;
        let loss = loss.take().map(|(number, role)| {
            let case = played.prefix(number);
            let key = case.last_op().expect("a lookup lost it").keys()[0].brief();
            let refused = refused.iter().copied().take_while(|&op| op < number).collect();
            let detail = Detail::Message(format!("held key {key} is reported absent"));
            Failure { case, refused, class: Class::Loss(role), detail }
        });
        let failures: Vec<_> = loss.into_iter().chain(failures.drain(..)).collect();
        match ended {
            Err(End::Error(error))
                if failures.is_empty() || !matches!(error, Error::Interrupted) =>
            {
                Err(error)
            }
            _ if !failures.is_empty() => Ok(Ruling::Fail(failures)),
            Err(End::Declined) => Ok(Ruling::Declined),
            _ => Ok(Ruling::Pass),
        }
    }

    pub fn holdings(&self) -> &Holdings {
        &self.now.holdings
    }

    pub fn rules(&self) -> &Rules {
        &self.now.rules
    }

    /// The ops that have been sent, and their results.
    pub fn played(&self) -> (&Case, &[Outcome]) {
        (&self.now.played, &self.now.outcomes)
    }

    /// The ops that were refused, counted from 1.
    pub fn refused(&self) -> &[u64] {
        &self.now.refused
    }

    pub fn refusals(&self) -> usize {
        self.now.refused.len()
    }

    pub fn has_lost_a_key(&self) -> bool {
        self.now.loss.is_some()
    }

    /// How many ops were not run because they would have broken the rules.
    pub fn left_out(&self) -> u64 {
        self.now.left_out
    }
}

impl Judge for Held<'_> {
    /// After the case's own ops, every key that is still held is looked up.
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        let mut length = u64::MAX;
        let ended = self.open(case.setup).and_then(|()| {
            case.steps.iter().try_for_each(|step| self.push(step.clone()))?;
            self.judge_promises()?;
            length = self.now.outcomes.len() as u64;
            self.sweep()
        });
        let mut ruling = self.finish(ended)?;
        // Those last lookups are no part of the case, but for the one that failed.
        if let Ruling::Fail(failures) = &mut ruling {
            for Failure { case, .. } in failures.iter_mut().filter(|f| f.case.length() > length) {
                *case = case.prefix(length).then(case.last_op().expect("it has ops").clone());
            }
        }
        Ok(ruling)
    }

    fn ops(&self) -> u64 {
        self.ops
    }

    fn driver(&mut self) -> &mut dyn Driver {
        &mut *self.driver
    }
}
