//! The judge of a filter with its own hashing. It runs only what is fair, and tells each law what came of it.

mod current;
mod whole_case;

use super::laws::{Counters, Origin, twin};
use super::{Class, Rate, Ruling, refusal, threads};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::spec::*;
use crate::subject::{Driver, Shown, Stop, Subject, Watch};
use current::Current;
use std::ops::ControlFlow;

/// The most steps that wait to be sent. It bounds how long a loss goes unnoticed.
const QUEUED_STEPS: usize = 2048;
/// Reading the clock takes as long as a quick op, so it is read once in this many.
const OPS_TO_A_CLOCK_READING: usize = 64;

/// Runs a whole case as a [`Judge`], or plays one bit by bit for a search that steers by the results.
pub(crate) struct Session<'a> {
    pub hello: &'a Hello,
    /// What it leaves out of every case, besides misuse.
    pub avoided: Vec<Feature>,
    /// Past it, play ends with [`Error::Interrupted`].
    pub deadline: Option<Deadline>,
    /// The user has named the size, so a refusal is judged even in a small filter.
    pub size_is_named: bool,
    /// The verbs that have been answered and not refused, in any case so far.
    pub went_through: Verbs,
    /// The error with which the subject last rejected a size.
    pub rejection: Option<String>,
    driver: Box<dyn Driver>,
    ops: u64,
    now: Current,
}

/// Why play cannot go on with this filter.
pub(crate) enum End {
    /// The subject does not take the size.
    Declined,
    /// It has crashed or hung, or has no filter left to go on with.
    Halted,
    /// The player has used up its ops, or has seen what it came for.
    Spent,
    Error(Error),
}

pub(crate) type Play<T = ()> = Result<T, End>;

impl<'a> Session<'a> {
    pub fn new(subject: &'a Subject) -> Session<'a> {
        let unopened = Setup::black_box(Size::Capacity { capacity: 1 }, 0);
        Session {
            hello: &subject.hello,
            avoided: Vec::new(),
            deadline: None,
            size_is_named: false,
            went_through: Verbs::default(),
            rejection: None,
            driver: subject.driver(),
            ops: 0,
            now: Current::new(unopened, Rules::of(&subject.hello), None),
        }
    }

    /// Starts on an empty filter, for a search.
    pub fn open(&mut self, setup: Setup) -> Play {
        self.open_with(setup, Counters::for_a_search(&setup, self.hello))
    }

    fn open_with(&mut self, setup: Setup, counters: Option<Counters>) -> Play {
        let rules = Rules::of(self.hello).without(&self.avoided, setup.size.capacity());
        self.now = Current::new(setup, rules, counters);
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
            Err(Stop::Halt(halt)) if !self.size_is_named && halt.is_a_rejection_of(setup.size) => {
                self.rejection = Some(halt.message);
                Err(End::Declined)
            }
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
        // The held keys are known again only once such an op has its result.
        let must_settle = |step: &Step| {
            step.op.verb() == Verb::Join
                || matches!(step.op.verb().row().effect, Effect::Clears | Effect::Replaces)
        };
        let is_long = self.now.queue.len() >= QUEUED_STEPS && !self.now.holdings.awaits_a_join();
        if is_long || self.now.queue.last().is_some_and(must_settle) { self.send() } else { Ok(()) }
    }

    /// Runs the steps that are fair now, and returns their results.
    pub fn play(&mut self, steps: impl IntoIterator<Item = Step>) -> Play<&[Outcome]> {
        let before = self.admitted();
        steps.into_iter().try_for_each(|step| self.push(step))?;
        self.send()?;
        Ok(&self.now.outcomes[before..])
    }

    /// Looks up every key that the filter in use holds.
    pub fn sweep(&mut self) -> Play {
        if self.now.holdings.awaits_a_join() {
            self.send()?;
        }
        let keys: Vec<_> = self.now.holdings.keys().keys().cloned().collect();
        keys.into_iter().try_for_each(|key| self.push(Op::Has(key).times(1)))
    }

    /// Looks up the keys of every filter, and compares the counters that it has.
    pub fn sweep_every_filter(&mut self) -> Play {
        let others: Vec<_> = self.now.holdings.others().map(|(number, _)| number).collect();
        for next in others.into_iter().map(Some).chain([None]) {
            self.sweep()?;
            if self.now.counters.is_some() && self.send().map(|()| self.is_beside_the_oracle())? {
                self.read_counters()?;
            }
            next.map_or(Ok(()), |next| self.push(Op::Numbered(Verb::Use, next).times(1)))?;
        }
        Ok(())
    }

    /// What these ops give. They are part of the case only if the subject halts in them.
    pub fn read(&mut self, ops: &[Op]) -> Play<Vec<Vec<usize>>> {
        self.send()?;
        self.read_at_once(ops)
    }

    fn read_at_once(&mut self, ops: &[Op]) -> Play<Vec<Vec<usize>>> {
        self.driver.read(ops).map_err(|stop| {
            self.now.played.steps.extend(ops.iter().map(|op| op.clone().times(1)));
            self.stopped(if let Stop::Halt(halt) = stop { Stop::Untraced(halt) } else { stop })
        })
    }

    fn read_counters(&mut self) -> Play {
        let counters = self.read_at_once(&[Op::new(Verb::Counters, &[])])?.remove(0);
        self.now.see_reading(Verb::Counters, &counters);
        Ok(())
    }

    /// The filter as it is now, as the op that begins from it.
    pub fn snapshot(&mut self) -> Play<Op> {
        self.send()?;
        let bytes = self.driver.save().map_err(|stop| {
            self.now.played.steps.push(Op::new(Verb::Save, &[]).times(1));
            self.stopped(stop)
        })?;
        let copies = self
            .now
            .holdings
            .filter()
            .held()
            .flat_map(|(key, copies)| vec![key.clone(); copies as usize]);
        Ok(Op::load(bytes, copies.collect()))
    }

    /// Runs the ops that have been admitted.
    pub fn send(&mut self) -> Play {
        if self.now.holdings.awaits_a_join() {
            return self.push(Op::new(Verb::Join, &[]).times(1));
        } else if self.now.queue.is_empty() {
            return Ok(());
        } else if !self.now.is_made {
            self.make()?;
        }
        let (filter, is_made) = (self.now.holdings.number(), self.now.holdings.filter().scale > 0);
        if is_made
            && self.now.counters.as_ref().is_some_and(|law| law.awaits_a_first_reading(filter))
        {
            self.read_counters()?;
        }
        let Session { driver, deadline, went_through, now, .. } = self;
        let (mut queue, before) = (std::mem::take(&mut now.queue), now.outcomes.len());
        // The oracle needs each key's positions, and the counters now and then. Those ops are no part of the case.
        let with_readings = now.counters.as_mut().and_then(|law| law.with_readings(&queue, filter));
        let (steps, origins) =
            with_readings.as_ref().map_or((&queue, &[][..]), |(steps, origins)| (steps, origins));
        let (mut end, mut next) = (None, 0);
        let see = &mut |index: usize, outcome, shown: Shown| {
            let op = &steps[index].op;
            next = index + 1;
            if origins.get(index) == Some(&Origin::Reading) {
                now.see_reading(
                    op.verb(),
                    if let Shown::Numbers(numbers) = shown { numbers } else { &[] },
                );
                return ControlFlow::Continue(());
            }
            if outcome != Outcome::Refused {
                went_through.set(op.verb(), true);
            }
            end = now.see(op, outcome, shown).err();
            if now.outcomes.len().is_multiple_of(OPS_TO_A_CLOCK_READING)
                && deadline.is_some_and(Deadline::has_passed)
            {
                end = Some(End::Error(Error::Interrupted));
            }
            if end.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let ran = match queue[0].op.verb() {
            Verb::Parallel => threads::run(&mut **driver, steps, see),
            _ => driver.run(steps, Watch::Never, see),
        };
        self.ops += (now.outcomes.len() - before) as u64;
        let stopped_in =
            (origins.get(next) == Some(&Origin::Reading)).then(|| steps[next].op.clone());
        queue.drain(..).for_each(|step| push_step(&mut now.played.steps, step));
        now.queue = queue;
        match (ran, end) {
            (Err(stop), _) => {
                if let (Stop::Halt(_), Some(reading)) = (&stop, stopped_in) {
                    now.played = now.played.prefix(now.outcomes.len() as u64).then(reading);
                }
                Err(self.stopped(stop))
            }
            (Ok(()), Some(end)) => Err(end),
            (Ok(()), None) => self.look_again(),
        }
    }

    /// If a thread has missed a held key, tells one that is lost for good from one that was absent for a moment.
    fn look_again(&mut self) -> Play {
        let Some(missed) = self.now.held.missed_by_a_thread.take() else { return Ok(()) };
        self.play([Op::Has(missed.key.clone()).times(1)])?;
        let number = self.now.outcomes.len() as u64;
        self.now.record(missed.breach(number));
        Ok(())
    }

    fn stopped(&mut self, stop: Stop) -> End {
        self.now.stopped(stop).map_or_else(End::Error, |()| End::Halted)
    }

    /// Judges the rate in the sample that the ops so far end with, and their first refusal.
    pub fn judge_promises(&mut self) -> Play<Option<Rate>> {
        self.send()?;
        let Current { played, outcomes, refused, failures, holdings, held, .. } = &mut self.now;
        let rate = Rate::of(played, outcomes, holdings.filter(), self.hello.keys, self.hello.grows);
        // A key that was lost cannot be removed, so what it leaves behind belongs to that fault.
        let rate = rate.filter(|rate| held.loss.is_none() || !rate.churned);
        let excess = rate.as_ref().and_then(|rate| rate.failure(played, outcomes, refused));
        let refusal = refusal::early(played, refused, self.hello.keys, self.size_is_named);
        for failure in [refusal, excess].into_iter().flatten() {
            if failures.iter().all(|earlier| earlier.class != failure.class) {
                failures.push(failure);
            }
        }
        Ok(rate)
    }

    /// Has a twin asked about the keys that the filter has reported present since its last change.
    /// That is done once the case is over, since the twin takes the filter's place.
    pub fn compare_with_a_twin(&mut self) -> Play {
        self.send()?;
        let Current { played, holdings, answers, questions, .. } = &mut self.now;
        let present = answers.take_present(holdings.number());
        questions.extend(twin::Question::about(present, holdings.filter(), &played.setup));
        Ok(())
    }

    fn ask_the_twins(&mut self) -> Play {
        for question in std::mem::take(&mut self.now.questions) {
            let (breach, ops) =
                question.ask(&mut *self.driver, &self.now.played.setup).map_err(End::Error)?;
            self.ops += ops;
            breach.into_iter().for_each(|breach| self.now.record(breach));
        }
        Ok(())
    }

    /// The ruling on this filter, once play has ended in this way.
    pub fn finish(&mut self, ended: Play) -> Result<Ruling> {
        let ended = ended.and_then(|()| self.send()).and_then(|()| match self.has_lost_a_key() {
            true => Ok(()),
            false => self.ask_the_twins(),
        });
        let failures = self.now.take_failures();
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

    pub fn into_case(self) -> Case {
        self.now.played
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

    /// Whether it has halted, or broken a promise about its rate or its room.
    pub fn has_failed(&self) -> bool {
        !self.now.failures.is_empty()
    }

    pub fn has_lost_a_key(&self) -> bool {
        self.now.held.loss.is_some()
    }

    /// Whether the oracle has followed the filter in use through every op so far, and no counter was seen to differ.
    pub fn matches_the_oracle(&self) -> bool {
        self.is_beside_the_oracle() && !self.now.has_broken(&Class::Counters)
    }

    fn is_beside_the_oracle(&self) -> bool {
        self.now.counters.as_ref().is_some_and(|law| law.follows(self.now.holdings.number()))
    }

    /// How many ops were not run because they would have broken the rules.
    pub fn left_out(&self) -> u64 {
        self.now.left_out
    }
}

#[cfg(test)]
mod tests;
