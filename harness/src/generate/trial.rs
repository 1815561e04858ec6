//! One filter in play: what it has been through, its budget, and the steps that moves are made of.

use super::moves::{Move, Source};
use super::{Keys, Style};
use crate::judge::{End, Held, Overlap, Play, Rate};
use crate::spec::{Effect, Key, Op, Outcome, Verb};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// Some filters slow down without end as they fill. A trial gets this long, and this for each op.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(8), Duration::from_micros(300));
const OPS_TO_A_CLOCK_READING: u64 = 512;
/// An op on the whole filter is charged as one op for each so many keys of its capacity.
const KEYS_TO_AN_OP: usize = 8;
/// A restart is charged as this many ops more.
const RESTART: usize = 50;
/// How many keys a case keeps coming back to, and how many removed ones it remembers.
const HOT_KEYS: usize = 4;
const REMEMBERED: usize = 64;

pub(crate) struct Trial<'a, 'b> {
    pub held: &'a mut Held<'b>,
    pub rng: Rng,
    pub keys: Keys,
    /// How many keys to treat as a full load.
    pub capacity: usize,
    /// It goes on after a key is lost, to see a later crash or hang.
    pub runs_on: bool,
    pub reach: Reach,
    pub(super) budget: u64,
    spent: u64,
    start: Instant,
    /// The keys of the last two ops that had different ones, the last first.
    recent: [Option<Key>; 2],
    pub(super) hot: Vec<Key>,
    removed: Vec<Key>,
    /// False positives that were added.
    pub(super) twins: Vec<Key>,
    /// The last few single moves.
    pub(super) history: Vec<Move>,
}

/// How far trials got.
#[derive(Default)]
pub(crate) struct Reach {
    pub capacities: BTreeSet<usize>,
    /// The most keys, and the most copies of one, that were held at once.
    pub keys: usize,
    pub copies: u32,
    /// The largest capacity at which a filter was filled, or taken up to a refusal.
    pub filled: usize,
    /// The longest run of a sliding window, in capacities.
    pub turnovers: u64,
    /// Keys that the filter could not tell from held ones were put to the test.
    pub collided: bool,
    pub was_too_slow: bool,
    pub rates: Vec<Rate>,
    pub threads: Overlap,
}

impl Reach {
    pub fn extend(&mut self, other: Reach) {
        self.capacities.extend(other.capacities);
        self.keys = self.keys.max(other.keys);
        self.copies = self.copies.max(other.copies);
        self.filled = self.filled.max(other.filled);
        self.turnovers = self.turnovers.max(other.turnovers);
        self.collided |= other.collided;
        self.was_too_slow |= other.was_too_slow;
        self.rates.extend(other.rates);
        self.threads.runs += other.threads.runs;
        self.threads.overlapped += other.threads.overlapped;
    }
}

impl<'a, 'b> Trial<'a, 'b> {
    /// The filter must be open. `first_key` picks the keys, and `rng` all else.
    pub fn new(
        held: &'a mut Held<'b>,
        rng: Rng,
        first_key: u64,
        capacity: usize,
        budget: u64,
    ) -> Self {
        let keys = Keys::new(Style::Random, held.hello.takes_text(), first_key);
        let (runs_on, reach, spent, recent, hot, removed, twins, history) = Default::default();
        let start = Instant::now();
        Trial {
            held,
            rng,
            keys,
            capacity,
            runs_on,
            reach,
            budget,
            spent,
            start,
            recent,
            hot,
            removed,
            twins,
            history,
        }
    }

    /// Whether the rules allow such ops at all.
    pub fn may(&self, verb: Verb) -> bool {
        self.held.rules().verbs.contains(verb)
    }

    pub fn ops_left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }

    /// Plays with at most about this many ops, after which the trial goes on.
    pub(super) fn within(&mut self, ops: u64, play: impl FnOnce(&mut Self) -> Play) -> Play {
        let whole = self.budget;
        self.budget = whole.min(self.spent + ops);
        let played = play(self);
        self.budget = whole;
        played.or_else(|end| if let End::Spent = end { Ok(()) } else { Err(end) })
    }

    /// Charges for the op, and remembers its key. The error ends the trial.
    fn spend(&mut self, op: &Op, times: u32) -> Play {
        let whole_filter = if op.key().is_some() {
            0
        } else {
            self.held.played().0.setup.size.capacity() / KEYS_TO_AN_OP
        };
        let (was_over, before) = (self.ops_left() == 0, self.spent / OPS_TO_A_CLOCK_READING);
        let whole_filter = whole_filter + if op.verb() == Verb::Restart { RESTART } else { 0 };
        self.spent += u64::from(times) * (op.keys().len().max(1) + whole_filter) as u64;
        self.reach.was_too_slow |= self.spent / OPS_TO_A_CLOCK_READING > before
            && self.start.elapsed() > PATIENCE.0 + PATIENCE.1.mul_f64(self.spent as f64);
        if let Some(key) = op.keys().last().filter(|&key| self.recent[0].as_ref() != Some(key)) {
            self.recent = [Some(key.clone()), self.recent[0].take()];
        }
        if op.verb().row().effect == Effect::Removes {
            self.removed.drain(..self.removed.len() / (2 * REMEMBERED) * REMEMBERED);
            self.removed.extend_from_slice(op.keys());
        }
        let has_seen_enough = self.held.has_lost_a_key() && !self.runs_on;
        if was_over || has_seen_enough || self.reach.was_too_slow {
            Err(End::Spent)
        } else {
            Ok(())
        }
    }

    /// The judge leaves out whatever part of it would be misuse.
    pub fn push(&mut self, op: Op, times: u32) -> Play {
        self.spend(&op, times)?;
        self.held.push(op.times(times))
    }

    /// Runs the op `times` times on each key.
    pub fn each(&mut self, op: fn(Key) -> Op, keys: &[Key], times: u32) -> Play {
        keys.iter().try_for_each(|key| self.push(op(key.clone()), times))
    }

    /// Stops soon after a refusal, since each can cost a filter hundreds of kicks. False if it did.
    pub fn add(&mut self, keys: &[Key], copies: u32) -> Play<bool> {
        let refusals = self.held.refusals();
        if self.may(Verb::Build) {
            let list: Vec<_> = (0..copies).flat_map(|_| keys.iter().cloned()).collect();
            self.push(Op::new(Verb::Build, &list), 1)?;
            return self.held.send().map(|()| self.load() >= keys.len());
        }
        for keys in keys.chunks((keys.len() / 16).clamp(32, 512)) {
            self.each(Op::Add, keys, copies)?;
            if self.held.send().map(|()| self.held.refusals())? > refusals {
                return self.sweep().map(|()| false);
            }
        }
        Ok(true)
    }

    /// Adds new keys until this many are held. False if one was refused.
    pub fn fill(&mut self, load: usize, copies: u32) -> Play<bool> {
        let wanted = load.min(self.held.rules().most_keys).saturating_sub(self.load());
        let keys = self.keys.take(wanted.min(self.ops_left() as usize + 1));
        self.add(&keys, copies)
    }

    /// Removes up to this many copies of each key, and never one that is not held.
    pub fn remove(&mut self, keys: &[Key], copies: u32) -> Play {
        keys.iter().try_for_each(|key| {
            self.push(Op::Remove(key.clone()), copies.min(self.held.holdings().most_copies_of(key)))
        })
    }

    /// The keys that the filter reports present.
    pub fn look_up(&mut self, keys: &[Key]) -> Play<Vec<Key>> {
        let before = self.held.admitted();
        self.each(Op::Has, keys, 1)?;
        self.held.send()?;
        let (case, outcomes) = self.held.played();
        let answers = case.ops().rev().zip(outcomes[before..].iter().rev());
        let mut present: Vec<_> = answers
            .filter(|(_, said)| **said == Outcome::Yes)
            .flat_map(|(op, _)| op.keys())
            .cloned()
            .collect();
        present.reverse();
        Ok(present)
    }

    /// Looks up every held key.
    pub fn sweep(&mut self) -> Play {
        self.spent += self.load() as u64;
        self.held.sweep()
    }

    /// Whatever the budget, looks for a key that is missing, and then for a missing copy.
    pub fn finish(&mut self, played: Play) -> Play {
        match played {
            Ok(()) | Err(End::Spent) if !self.held.has_lost_a_key() && !self.reach.was_too_slow => {
            }
            ended => {
                return ended.or_else(|end| if let End::Spent = end { Ok(()) } else { Err(end) });
            }
        }
        self.held.sweep()?;
        let holdings = self.held.holdings();
        let spare = holdings.keys().keys().map(|key| {
            Op::Remove(key.clone()).times(holdings.most_copies_of(key).saturating_sub(1))
        });
        let spare: Vec<_> = spare.filter(|step| step.times > 0).collect();
        if spare.is_empty() || !self.may(Verb::Remove) {
            Ok(())
        } else {
            spare
                .into_iter()
                .try_for_each(|step| self.held.push(step))
                .and_then(|()| self.held.sweep())
        }
    }

    /// How many keys are held, if every add on its way is accepted.
    pub fn load(&self) -> usize {
        self.held.holdings().keys().len()
    }

    /// Up to this many of the held keys, in random order.
    pub fn some_held(&mut self, count: usize) -> Vec<Key> {
        let all = self.held.holdings().keys();
        self.rng
            .choose_multiple(0..all.len(), count)
            .into_iter()
            .filter_map(|at| Some(all.get_index(at)?.0.clone()))
            .collect()
    }

    /// A new key stands in where the source has none yet.
    pub(super) fn pick(&mut self, source: Source) -> Key {
        let (rng, held) = (&mut self.rng, self.held.holdings().keys());
        let picked = match source {
            Source::Last => self.recent[0].clone(),
            Source::Previous => self.recent[1].clone(),
            Source::Hot => self.hot.get(rng.usize(..HOT_KEYS)).cloned(),
            Source::New => None,
            Source::Held => {
                held.get_index(rng.usize(..held.len().max(1))).map(|(key, _)| key.clone())
            }
            Source::Removed if rng.bool() => self.removed.last().cloned(),
            Source::Removed => rng.choice(&self.removed).cloned(),
            Source::Odd => Some(self.keys.odd(rng)),
        };
        picked.unwrap_or_else(|| {
            let key = self.keys.one();
            self.hot.extend((source == Source::Hot).then(|| key.clone()));
            key
        })
    }

    /// One of the options, each as likely as any other.
    pub fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }
}
