//! Plays a program on a live filter. The session records the case.

use super::keys::Keys;
use super::moves::{Move, Source};
use super::{Program, one_of};
use crate::judge::{End, Overlap, Play, Rate, Session, rated_load};
use crate::spec::{Effect, Key, Laws, LenMeaning, Op, Outcome, Size, Verb};
use fastrand::Rng;
use slowdown::Slowdown;
use std::collections::BTreeSet;
use std::f64::consts::LN_2;

mod slowdown;

/// An op on the whole filter is charged as one op for each so many keys of its capacity,
const KEYS_TO_AN_OP: usize = 8;
/// but as no more than this share of a program's ops, so that a large filter still gets a few.
const WHOLE_OPS_IN_ANY_PROGRAM: u64 = 6;
/// A restart is charged as this many ops more.
const RESTART: u64 = 50;
/// How many keys a program keeps coming back to, and how many removed ones it remembers.
const HOT_KEYS: usize = 4;
const REMEMBERED: usize = 64;
/// Reading the counters costs one for each. So the oracle follows a filter only if it has few, or
/// has at most this many for each op of the program.
const FEW_COUNTERS: u64 = 2048;
const COUNTERS_FOR_AN_OP: u64 = 8;

/// One filter in play: what it has been through, its budget, and the steps that moves are made of.
pub(crate) struct Player<'a, 'b> {
    pub session: &'a mut Session<'b>,
    pub rng: Rng,
    pub keys: Keys,
    /// How many keys to treat as a full load.
    pub capacity: usize,
    pub(super) reach: Reach,
    pub(super) first_key: u64,
    pub(super) is_keeping_the_promise: bool,
    runs_past_a_loss: bool,
    budget: u64,
    pub(super) spent: u64,
    slowdown: Slowdown,
    /// The keys of the last two ops that had different ones, the last first.
    recent: [Option<Key>; 2],
    pub(super) hot: Vec<Key>,
    pub(super) removed: Vec<Key>,
    /// The keys that the last churn, visit or clear took out.
    pub(super) left: Vec<Key>,
    /// False positives that were added.
    pub(super) collisions: Vec<Key>,
    pub(super) last_singles: Vec<Move>,
}

/// How far programs got.
#[derive(Default)]
pub(crate) struct Reach {
    pub capacities: BTreeSet<usize>,
    /// The most keys, and the most copies of one, that were held at once.
    pub keys: usize,
    pub copies: u32,
    /// The largest capacity at which a filter was filled, or taken up to a refusal.
    pub filled: usize,
    /// The longest churn, in capacities.
    pub turnovers: u64,
    /// Keys that the filter could not tell from held ones were put to the test.
    pub collided: bool,
    /// The oracle has followed some filter with a key to the end, and had the same counters.
    pub matched_the_oracle: bool,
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
        self.matched_the_oracle |= other.matched_the_oracle;
        self.was_too_slow |= other.was_too_slow;
        self.rates.extend(other.rates);
        self.threads.runs += other.threads.runs;
        self.threads.overlapped += other.threads.overlapped;
    }
}

impl Program {
    /// Plays it on a new filter, under these laws. [`Session::finish`] then gives the ruling.
    pub fn play(&self, session: &mut Session, laws: Laws, reach: &mut Reach) -> Play {
        let affordable = COUNTERS_FOR_AN_OP.saturating_mul(self.most_ops).max(FEW_COUNTERS);
        let oracle = laws.oracle.filter(|_| usual_counters(self.setup.size) <= affordable);
        // A `len` that leaves out a key which looks present cannot count keys that are picked for that.
        let counts_each_add =
            |len: &LenMeaning| matches!(len, LenMeaning::Copies | LenMeaning::Adds);
        let len = laws.len.filter(|len| counts_each_add(len) || !self.seeks_collisions());
        session.open(self.setup.under(Laws { oracle, len, ..laws }))?;
        let mut player = Player::new(session, self);
        let played = match self.repeats {
            false => self.moves.iter().try_for_each(|next| player.make(next)),
            // Each move costs something, so that a program ends even if its moves have nothing to do.
            true => self
                .moves
                .iter()
                .cycle()
                .try_for_each(|next| player.charge(1).and_then(|()| player.make(next))),
        };
        let played = player.finish(played);
        let Player { session, reach: mut reached, .. } = player;
        let (size, holdings) = (session.played().0.setup.size, session.holdings());
        (reached.keys, reached.copies) = (holdings.most_keys, holdings.most_copies);
        let full = rated_load(size).min(size.capacity());
        // A shape promises no capacity, so that it refuses at once is no finding, but it has not been filled either.
        let has_refused_enough = holdings.filter().past.has_refused
            && session.hello.has(Verb::Add)
            && (!matches!(size, Size::Shape { .. }) || reached.keys * 2 >= full);
        if reached.keys >= full || has_refused_enough {
            reached.filled = size.capacity();
        }
        reached.matched_the_oracle = holdings.load() > 0 && session.matches_the_oracle();
        reached.capacities.insert(size.capacity());
        reach.extend(reached);
        played
    }
}

/// How many counters a counting Bloom filter of this size is likely to have.
fn usual_counters(size: Size) -> u64 {
    match size {
        Size::Shape { m, .. } => m as u64,
        _ => (size.capacity() as f64 * -size.rate().unwrap_or(0.01).log2() / LN_2) as u64,
    }
}

impl<'a, 'b> Player<'a, 'b> {
    /// For a filter that is open. The program's moves are left to the caller.
    pub fn new(session: &'a mut Session<'b>, program: &Program) -> Self {
        Player {
            keys: Keys::new(session.hello.key_type(&program.setup), program.first_key),
            session,
            rng: Rng::with_seed(program.seed),
            capacity: program.setup.size.capacity().min(program.most_load),
            reach: Reach::default(),
            first_key: program.first_key,
            is_keeping_the_promise: false,
            runs_past_a_loss: program.runs_past_a_loss,
            budget: program.most_ops,
            spent: 0,
            slowdown: Slowdown::new(),
            recent: [None, None],
            hot: Vec::new(),
            removed: Vec::new(),
            left: Vec::new(),
            collisions: Vec::new(),
            last_singles: Vec::new(),
        }
    }

    pub(super) fn size(&self) -> Size {
        self.session.played().0.setup.size
    }

    /// Whether the rules allow such ops at all.
    pub fn may(&self, verb: Verb) -> bool {
        self.session.rules().verbs.contains(verb)
    }

    pub fn ops_left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }

    /// The error ends the program.
    #[inline]
    fn charge(&mut self, ops: u64) -> Play {
        let was_over = self.ops_left() == 0;
        self.spent += ops;
        self.reach.was_too_slow |= self.slowdown.is_a_crawl(self.spent, self.session);
        let has_seen_enough = self.session.has_lost_a_key() && !self.runs_past_a_loss;
        if was_over || has_seen_enough || self.reach.was_too_slow {
            Err(End::Spent)
        } else {
            Ok(())
        }
    }

    /// The session leaves out whatever part of it would be misuse.
    pub fn push(&mut self, op: Op, times: u32) -> Play {
        let mut cost = op.keys().len().max(1) as u64;
        if op.key().is_none()
            && !matches!(op.verb(), Verb::Use | Verb::Len | Verb::Count)
            && self.may(op.verb())
        {
            cost += ((self.size().capacity() / KEYS_TO_AN_OP) as u64)
                .min(self.budget / WHOLE_OPS_IN_ANY_PROGRAM);
            cost += if op.verb() == Verb::Restart { RESTART } else { 0 };
        }
        if let Some(key) = op.keys().last().filter(|&key| self.recent[0].as_ref() != Some(key)) {
            self.recent = [Some(key.clone()), self.recent[0].take()];
        }
        match op.verb().row().effect {
            Effect::Removes => self.removed.extend_from_slice(op.keys()),
            Effect::Clears => {
                self.removed.extend(self.session.holdings().keys().keys().take(REMEMBERED).cloned())
            }
            _ => {}
        }
        if self.removed.len() > 2 * REMEMBERED {
            self.removed.drain(..self.removed.len() - REMEMBERED);
        }
        self.charge(cost * u64::from(times))?;
        self.session.push(op.times(times))
    }

    /// Runs the op `times` times on each key.
    pub fn each(&mut self, op: fn(Key) -> Op, keys: &[Key], times: u32) -> Play {
        keys.iter().try_for_each(|key| self.push(op(key.clone()), times))
    }

    /// Stops soon after a refusal, since each can cost a filter hundreds of kicks. False if it did.
    pub fn add(&mut self, keys: &[Key], copies: u32) -> Play<bool> {
        let refusals = self.session.refusals();
        if self.may(Verb::Build) {
            let list: Vec<_> = (0..copies)
                .flat_map(|_| keys.iter().cloned())
                .take((self.ops_left() as usize).saturating_add(keys.len()))
                .collect();
            self.push(Op::new(Verb::Build, &list), 1)?;
            return self.session.send().map(|()| self.load() >= keys.len());
        }
        for keys in keys.chunks((keys.len() / 16).clamp(32, 512)) {
            self.each(Op::Add, keys, copies)?;
            if self.session.send().map(|()| self.session.refusals())? > refusals {
                return self.sweep().map(|()| false);
            }
        }
        Ok(true)
    }

    /// Adds new keys until this many are held. False if one was refused.
    pub fn fill(&mut self, load: usize, copies: u32) -> Play<bool> {
        let wanted = load.min(self.session.rules().most_keys).saturating_sub(self.load());
        let keys = self.keys.take(wanted.min((self.ops_left() as usize).saturating_add(1)));
        self.add(&keys, copies)
    }

    /// Removes up to this many copies of each key, and never one that is not held.
    pub fn remove(&mut self, keys: &[Key], copies: u32) -> Play {
        keys.iter().try_for_each(|key| {
            self.push(
                Op::Remove(key.clone()),
                copies.min(self.session.holdings().most_copies_of(key)),
            )
        })
    }

    /// The keys that the filter reports present.
    pub fn look_up(&mut self, keys: &[Key]) -> Play<Vec<Key>> {
        let before = self.session.admitted();
        self.each(Op::Has, keys, 1)?;
        self.session.send()?;
        let (case, outcomes) = self.session.played();
        let answers = case.ops().rev().zip(outcomes[before..].iter().rev());
        let found =
            answers.filter(|(_, said)| **said == Outcome::Yes).flat_map(|(op, _)| op.keys());
        let mut present: Vec<_> = found.cloned().collect();
        present.reverse();
        Ok(present)
    }

    /// Looks up every held key.
    pub fn sweep(&mut self) -> Play {
        self.spent += self.load() as u64;
        self.session.sweep()
    }

    /// Whatever the budget, looks for a trace, a missing key, a wrong count, and then a missing copy.
    fn finish(&mut self, played: Play) -> Play {
        match played {
            Ok(()) | Err(End::Spent)
                if self.session.has_lost_a_key() || self.reach.was_too_slow =>
            {
                return Ok(());
            }
            Ok(()) | Err(End::Spent) => self.session.send()?,
            ended => return ended,
        }
        self.look_for_traces(0)?;
        self.session.sweep_every_filter()?;
        let counts = [Op::new(Verb::Len, &[])].into_iter().chain(
            self.recent[0].iter().map(|key| Op::new(Verb::Count, std::slice::from_ref(key))),
        );
        for count in Vec::from_iter(counts) {
            self.session.push(count.times(1))?;
        }
        let spare = self.session.holdings().filter().held().filter(|(_, copies)| *copies > 1);
        let spare: Vec<_> =
            spare.map(|(key, copies)| Op::Remove(key.clone()).times(copies - 1)).collect();
        if !spare.is_empty() && self.may(Verb::Remove) {
            spare.into_iter().try_for_each(|step| self.session.push(step))?;
            self.session.sweep_every_filter()?;
        }
        self.session.send()
    }

    /// How many keys are held, if every add on its way is accepted.
    pub fn load(&self) -> usize {
        self.session.holdings().keys().len()
    }

    /// Up to this many of the held keys, in random order.
    pub fn some_held(&mut self, count: usize) -> Vec<Key> {
        let all = self.session.holdings().keys();
        let places = self.rng.choose_multiple(0..all.len(), count);
        places.into_iter().filter_map(|at| Some(all.get_index(at)?.0.clone())).collect()
    }

    pub(super) fn pick(&mut self, source: Source) -> Key {
        let (rng, held) = (&mut self.rng, self.session.holdings().keys());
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
            Source::Edge => Some(self.keys.edge(rng)),
            Source::Awkward => Some(self.keys.awkward(rng)),
            Source::Similar => self.recent[0].as_ref().map(|last| self.keys.similar_to(last, rng)),
        };
        picked.unwrap_or_else(|| {
            let key = self.keys.one();
            self.hot.extend((source == Source::Hot).then(|| key.clone()));
            key
        })
    }

    pub(super) fn one_of<T: Clone>(&mut self, options: &[T]) -> T {
        one_of(&mut self.rng, options)
    }
}
