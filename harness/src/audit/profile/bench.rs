//! A filter to experiment on. Unlike the judge, it carries on when a key is lost.

use crate::audit::keys::{Keys, Style};
use crate::case::{Key, Op, Outcome, Setup, Size, Step};
use crate::error::Error;
use crate::subject::{Driver, Hello, Stop, Subject, Watch};
use fastrand::Rng;
use std::ops::ControlFlow;

pub(super) struct Bench<'a> {
    pub hello: &'a Hello,
    pub driver: Box<dyn Driver>,
    pub keys: Keys,
    pub rng: Rng,
}

/// Why an experiment has no result.
pub(super) enum Void {
    /// The subject declined, refused or halted. A halt is for the search to find and report.
    Balked,
    Error(Error),
}

pub(super) type Trial<T> = Result<T, Void>;

impl From<Stop> for Void {
    fn from(stop: Stop) -> Void {
        match stop {
            Stop::Error(Error::Interrupted) | Stop::Halt(_) | Stop::Untraced(_) => Void::Balked,
            Stop::Error(error) => Void::Error(error),
        }
    }
}

/// The result, if the experiment had one.
pub(super) fn result<T>(trial: Trial<T>) -> Result<Option<T>, Error> {
    match trial {
        Ok(result) => Ok(Some(result)),
        Err(Void::Balked) => Ok(None),
        Err(Void::Error(error)) => Err(error),
    }
}

impl Bench<'_> {
    pub fn new(subject: &Subject, seed: u64) -> Bench<'_> {
        let mut rng = Rng::with_seed(seed);
        let keys = Keys::new(Style::Random, subject.hello.takes_text(), &mut rng);
        Bench { hello: &subject.hello, driver: subject.driver(), keys, rng }
    }

    pub fn open(&mut self, size: Size) -> Trial<()> {
        let taken = !crate::run::interrupted() && self.driver.open(&Setup::black_box(size, 0))?;
        if taken { Ok(()) } else { Err(Void::Balked) }
    }

    pub fn run(&mut self, steps: &[Step]) -> Trial<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        self.driver.run(steps, Watch::Never, &mut |_, outcome, _| {
            outcomes.push(outcome);
            ControlFlow::Continue(())
        })?;
        Ok(outcomes)
    }

    /// Runs the op on each key.
    pub fn each(&mut self, op: fn(Key) -> Op, keys: &[Key]) -> Trial<Vec<Outcome>> {
        self.run(&keys.iter().map(|key| op(key.clone()).times(1)).collect::<Vec<_>>())
    }

    /// The keys for which the op gives this result.
    pub fn select(&mut self, op: fn(Key) -> Op, keys: &[Key], wanted: Outcome) -> Trial<Vec<Key>> {
        let said = self.each(op, keys)?;
        Ok(keys
            .iter()
            .zip(said)
            .filter(|(_, said)| *said == wanted)
            .map(|(key, _)| key.clone())
            .collect())
    }

    /// Adds new keys until this many are in or one is refused, and returns those that were taken.
    pub fn fill(&mut self, count: usize) -> Trial<Vec<Key>> {
        let mut taken = Vec::new();
        for keys in self.keys.take(count).chunks((count / 64).clamp(8, 256)) {
            let added = self.select(Op::Add, keys, Outcome::Added)?;
            let refused = added.len() < keys.len();
            taken.extend(added);
            if refused {
                break;
            }
        }
        Ok(taken)
    }
}
