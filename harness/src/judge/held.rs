//! The judge of a filter with its own hashing: a key that is held must never be reported absent.

mod current;

use super::{Class, Detail, Failure, Judge, Rate, Ruling, refusal, threads};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::spec::*;
use crate::subject::{Counters, Driver, Stop, Subject, Watch};
use current::Current;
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

/// Why play cannot go on with this filter.
pub(crate) enum End {
    Declined,
    Halted,
    /// Whoever is playing has had enough.
    Spent,
    Error(Error),
}

pub(crate) type Play<T = ()> = Result<T, End>;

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
        if self.hello.has(Verb::Build) { Ok(()) } else { self.make() }
    }

    fn make(&mut self) -> Play {
        let Current { played: Case { setup, .. }, queue, is_made, .. } = &mut self.now;
        if let Some(Step { op, .. }) = queue.first().filter(|step| step.op.verb() == Verb::Build) {
            setup.size = setup.size.with_capacity(op.keys().len());
        }
        *is_made = true;
        match self.driver.open(setup) {
            Ok(true) => Ok(()),
            Ok(false) => Err(End::Declined),
            Err(stop) => {
                self.now.played.steps.append(&mut self.now.queue);
                Err(self.stopped(stop))
            }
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
        let has_joined = self.now.queue.last().is_some_and(|step| step.op.verb() == Verb::Join);
        let is_long = self.now.queue.len() >= QUEUED_STEPS && !self.now.holdings.awaits_a_join();
        if has_joined || is_long { self.send() } else { Ok(()) }
    }

    /// Runs the steps that are fair now, and returns their results.
    pub fn play(&mut self, steps: impl IntoIterator<Item = Step>) -> Play<&[Outcome]> {
        let before = self.admitted();
        steps.into_iter().try_for_each(|step| self.push(step))?;
        self.send()?;
        Ok(&self.now.outcomes[before..])
    }

    /// Looks up every key that is held.
    pub fn sweep(&mut self) -> Play {
        if self.now.holdings.awaits_a_join() {
            self.send()?;
        }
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

    /// The filter as it is now, as the op that begins from it.
    pub fn snapshot(&mut self) -> Play<Op> {
        self.send()?;
        let bytes = self.driver.save().map_err(|stop| {
            self.now.played.steps.push(Op::new(Verb::Save, &[]).times(1));
            self.stopped(stop)
        })?;
        let holdings = &self.now.holdings;
        let copies =
            holdings.keys().keys().flat_map(|key| vec![key.clone(); holdings.copies(key) as usize]);
        Ok(Op::load(bytes, copies.collect()))
    }

    pub fn send(&mut self) -> Play {
        if self.now.holdings.awaits_a_join() {
            return self.push(Op::new(Verb::Join, &[]).times(1));
        } else if self.now.queue.is_empty() {
            return Ok(());
        } else if !self.now.is_made {
            self.make()?;
        }
        let Held { driver, deadline, went_through, .. } = self;
        let Current { holdings, queue, outcomes, refused, least_ordinary, loss, glimpse, .. } =
            &mut self.now;
        let (before, mut is_late, mut load_is_refused) = (outcomes.len(), false, false);
        let see = &mut |index: usize, outcome, _: Counters| {
            let op = &queue[index].op;
            outcomes.push(outcome);
            *least_ordinary = holdings.record(op, outcome).max(*least_ordinary);
            match (outcome, op) {
                (Outcome::Refused, _) => {
                    refused.push(outcomes.len() as u64);
                    load_is_refused = op.verb().loads();
                }
                (Outcome::No, Op::Has(key)) if loss.is_none() && holdings.copies(key) > 0 => {
                    match holdings.thread_owns(key) {
                        None => *loss = Some((outcomes.len() as u64, *least_ordinary)),
                        // A key that was there before the threads tells more, since it is still held after them.
                        Some(is_own)
                            if glimpse.as_ref().is_none_or(|(_, was_own)| *was_own && !is_own) =>
                        {
                            *glimpse = Some((key.clone(), is_own));
                        }
                        Some(_) => {}
                    }
                }
                _ => went_through.set(op.verb(), true),
            }
            is_late = outcomes.len().is_multiple_of(OPS_TO_A_CLOCK_READING)
                && deadline.is_some_and(Deadline::has_passed);
            if is_late || load_is_refused {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let ran = match queue[0].op.verb() {
            Verb::Parallel => threads::run(&mut **driver, queue, see),
            _ => driver.run(queue, Watch::Never, see),
        };
        self.ops += (outcomes.len() - before) as u64;
        self.now.queue.drain(..).for_each(|step| push_step(&mut self.now.played.steps, step));
        match ran {
            Err(stop) => Err(self.stopped(stop)),
            Ok(()) if load_is_refused => {
                self.fail(Class::LoadRefused, "it refuses the saved bytes".into());
                Err(End::Halted)
            }
            Ok(()) if is_late => Err(End::Error(Error::Interrupted)),
            Ok(()) => {
                self.now.glimpse.take().map_or(Ok(()), |(key, is_own)| self.look_again(key, is_own))
            }
        }
    }

    /// Tells a key that is lost for good from one that was absent for a moment.
    fn look_again(&mut self, key: Key, of_its_own_add: bool) -> Play {
        let name = key.brief();
        self.play([Op::Has(key).times(1)])?;
        let message = match of_its_own_add {
            true => format!("a thread does not find key {name}, which it has added"),
            false => {
                format!("held key {name} is absent for a moment while threads run, and then back")
            }
        };
        self.fail(Class::Glimpse { of_its_own_add }, message);
        Ok(())
    }

    /// At the last op that was answered, unless the case has failed in this way before.
    fn fail(&mut self, class: Class, message: String) {
        let Current { played, outcomes, refused, failures, .. } = &mut self.now;
        if failures.iter().all(|earlier| earlier.class != class) {
            let (case, detail) = (played.prefix(outcomes.len() as u64), Detail::Message(message));
            failures.push(Failure { case, refused: refused.clone(), class, detail });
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
        let Current { played, outcomes, refused, failures, loss, .. } = &mut self.now;
        let rate = Rate::is_sampled_by(played)
            .then(|| Rate::of(played, outcomes, self.hello.keys, self.hello.grows))
            .flatten();
        // A key that was lost cannot be removed, so what it leaves behind belongs to that fault.
        let rate = rate.filter(|rate| loss.is_none() || !rate.churned);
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
        failures.retain(|other| loss.is_none() || !matches!(other.class, Class::Glimpse { .. }));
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

    /// How many ops have been sent, or wait to be.
    pub fn admitted(&self) -> usize {
        self.now.outcomes.len()
            + self.now.queue.iter().map(|step| step.times as usize).sum::<usize>()
    }

    /// The ops that were refused, counted from 1.
    pub fn refused(&self) -> &[u64] {
        &self.now.refused
    }

    pub fn refusals(&self) -> usize {
        self.now.refused.len()
    }

    /// In any way but a lost key.
    pub fn has_failed(&self) -> bool {
        !self.now.failures.is_empty()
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

#[cfg(test)]
mod tests;
