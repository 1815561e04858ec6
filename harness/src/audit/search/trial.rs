//! One filter in the hands of a scenario, and the moves that scenarios are made of.

use crate::audit::keys::Keys;
use crate::case::{Key, Op, Outcome};
use crate::judge::{End, Held, Judge};
use crate::record::Rate;
use crate::run::Workers;
use crate::subject::Hello;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The most ops between two looks at the budget and the clock.
const CHUNK: usize = 512;
/// Some filters slow down without end as they fill. A trial gets this long, and this for each op.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(8), Duration::from_micros(300));

pub(super) struct Trial<'a, 'b> {
    pub held: &'a mut Held<'b>,
    pub hello: &'b Hello,
    pub rng: Rng,
    pub keys: Keys,
    /// How many keys to treat as a full load.
    pub capacity: usize,
    /// Held keys are looked up along the way. Without that, a lost key cannot cut a measurement short.
    pub rechecks: bool,
    /// The values of the judge's count of ops between which the trial runs.
    pub ops: Range<u64>,
    pub start: Instant,
    pub workers: &'a Workers,
    pub reach: &'a mut Reach,
}

/// How far the trials got.
#[derive(Default)]
pub(in crate::audit) struct Reach {
    pub capacities: BTreeSet<usize>,
    /// The most keys held at once.
    pub keys: usize,
    /// The most copies of one key held at once.
    pub copies: u32,
    /// The longest run of a sliding window, in capacities.
    pub turnovers: u64,
    /// Pairs of keys that the filter could not tell apart were put to the test.
    pub collided: bool,
    pub rates: Vec<Rate>,
}

/// Why a scenario ends before its last line.
pub(super) enum Over {
    Spent,
    TooSlow,
    Ended(End),
}

pub(super) type Move<T = ()> = Result<T, Over>;

impl From<End> for Over {
    fn from(end: End) -> Over {
        Over::Ended(end)
    }
}

impl Reach {
    pub fn extend(&mut self, other: Reach) {
        self.capacities.extend(other.capacities);
        self.keys = self.keys.max(other.keys);
        self.copies = self.copies.max(other.copies);
        self.turnovers = self.turnovers.max(other.turnovers);
        self.collided |= other.collided;
        self.rates.extend(other.rates);
    }
}

impl Trial<'_, '_> {
    pub fn ops_left(&self) -> u64 {
        self.ops.end.saturating_sub(self.held.ops())
    }

    fn watch_the_clock(&self) -> Move {
        let earned = PATIENCE.1 * (self.held.ops() - self.ops.start) as u32;
        match self.start.elapsed() > PATIENCE.0 + earned {
            true => Err(Over::TooSlow),
            false if self.workers.must_stop() => Err(Over::Spent),
            false => Ok(()),
        }
    }

    /// Runs each op `times` times in a row, and returns the results.
    pub fn play(&mut self, ops: impl IntoIterator<Item = Op>, times: u32) -> Move<Vec<Outcome>> {
        let (mut ops, mut outcomes) = (ops.into_iter().peekable(), Vec::new());
        while ops.peek().is_some() {
            if self.ops_left() == 0 {
                return Err(Over::Spent);
            }
            self.watch_the_clock()?;
            let chunk = ops.by_ref().take(CHUNK.div_ceil(times.max(1) as usize));
            outcomes.extend(self.held.play(chunk.map(|op| op.times(times)))?);
        }
        self.reach.keys = self.reach.keys.max(self.held.keys().len());
        Ok(outcomes)
    }

    /// Stops soon after a refusal, since each can cost a filter hundreds of kicks. False if it did.
    pub fn add(&mut self, keys: &[Key], copies: u32) -> Move<bool> {
        for keys in keys.chunks((keys.len() / 32).clamp(4, 256)) {
            if self.play(keys.iter().cloned().map(Op::Add), copies)?.contains(&Outcome::Refused) {
                self.sweep()?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds new keys until this many are held. False if one was refused.
    pub fn fill(&mut self, load: usize, copies: u32) -> Move<bool> {
        let wanted = load.saturating_sub(self.held.keys().len());
        let keys = self.keys.take(wanted.min(self.ops_left() as usize + 1));
        self.add(&keys, copies)
    }

    /// Removes up to this many copies of each key.
    pub fn remove(&mut self, keys: &[Key], copies: u32) -> Move {
        // The judge would take one more for the remove of an absent key, if a lookup came before.
        let held: Vec<_> = keys.iter().filter(|key| self.held.copies(key) > 0).cloned().collect();
        self.play(held.into_iter().map(Op::Remove), copies).map(drop)
    }

    /// The keys that the filter reports present.
    pub fn look_up(&mut self, keys: &[Key]) -> Move<Vec<Key>> {
        let said = self.play(keys.iter().cloned().map(Op::Has), 1)?;
        let present = keys.iter().zip(said).filter(|(_, said)| *said == Outcome::Yes);
        Ok(present.map(|(key, _)| key.clone()).collect())
    }

    /// Looks up every held key, even if that goes over the budget.
    pub fn sweep(&mut self) -> Move {
        let keys: Vec<_> = self.held.keys().filter(|_| self.rechecks).cloned().collect();
        for keys in keys.chunks(CHUNK) {
            self.watch_the_clock()?;
            self.held.play(keys.iter().map(|key| Op::Has(key.clone()).times(1)))?;
        }
        Ok(())
    }

    /// Up to this many of the held keys, in random order.
    pub fn some_held(&mut self, count: usize) -> Vec<Key> {
        let mut keys: Vec<_> = self.held.keys().cloned().collect();
        self.rng.shuffle(&mut keys);
        keys.truncate(count);
        keys
    }

    /// One of the options, each as likely as any other.
    pub fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// How many times to add each key: once in half of the trials, and always if the subject says so.
    pub fn copies(&mut self) -> u32 {
        if self.hello.duplicates { self.one_of(&[1, 1, 1, 2, 2, 3]) } else { 1 }
    }
}
