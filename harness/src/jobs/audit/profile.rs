//! Works out what a filter really does. Its experiments are fair use, and are judged like any case.

use super::coverage::Coverage;
use super::policy::matching_policies;
use crate::error::Result;
use crate::generate::{Sizes, Trial};
use crate::judge::{Held, Judge, Play, Ruling};
use crate::spec::{Kind, Op, Outcome, Setup, Size, Verb, policies_of_width};
use crate::store::{Damaged, Profile, WhenFull};
use crate::text::{counted, thousands};
use crate::triage::{Counting, Experiments, MOST_BITS, Trip};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats, Sizing};
use fastrand::Rng;

/// Each counts as one case. The counters overrule what results suggested, so they come last.
pub(super) const EXPERIMENTS: [fn(&mut Profiler) -> Result<()>; 4] = [
    |p| p.removal(),
    |p| p.when_full(),
    |p| p.own_count().and(p.damaged_files()),
    |p| p.counters(),
];
/// A filter is given this many times its capacity, if that is no more keys than this.
const OVERLOAD: (usize, usize) = (64, 100_000);
/// A rule of removal is established by this many answers that agree, of this many keys tried.
const ABSENT_REMOVES: (usize, usize) = (20, 200);
/// Reading all counters after every op is too slow in a filter for more keys.
const MOST_KEYS: usize = 20_000;

pub(super) struct Profiler<'a, 'b> {
    experiments: Experiments<'a, 'b>,
    sizes: &'a Sizes,
    seed: u64,
    found: &'a mut Coverage,
}

impl<'a, 'b> Profiler<'a, 'b> {
    pub fn run(
        which: usize,
        held: &'a mut Held<'b>,
        sizes: &'a Sizes,
        seed: u64,
        found: &'a mut Coverage,
    ) -> Result<Ruling> {
        let mut profiler = Profiler { experiments: Experiments::new(held), sizes, seed, found };
        let (ended, mut failures) =
            (EXPERIMENTS[which](&mut profiler), profiler.experiments.failures);
        // One fault fails many trips, and the shortest tells as much as all.
        failures.sort_by_cached_key(|failure| (failure.class.clone(), failure.case.length()));
        failures.dedup_by(|a, b| a.class == b.class);
        if failures.is_empty() { ended.map(|()| Ruling::Pass) } else { Ok(Ruling::Fail(failures)) }
    }

    /// `None` if nothing is established.
    fn on<T>(
        &mut self,
        size: Size,
        play: impl FnOnce(&mut Trial) -> Play<Option<T>>,
    ) -> Result<Option<T>> {
        self.seed = self.seed.wrapping_add(1);
        let rng = Rng::with_seed(self.seed);
        let played = self.experiments.on(Setup::black_box(size, 0), |held| {
            let first_key = rng.clone().u64(..1 << 40);
            let mut trial = Trial::new(held, rng, first_key, size.capacity(), u32::MAX.into());
            trial.runs_on = true;
            play(&mut trial)
        });
        Ok(played?.flatten())
    }

    /// Removes keys that the filter reports absent, and sees what it says and what it loses.
    fn removal(&mut self) -> Result<()> {
        self.found.profile.removal = self.on(self.sizes.like(200, 0.01), |trial| {
            trial.fill(trial.capacity.min(MOST_KEYS) * 3 / 4 + 1, 1)?;
            let (held, mut answers) = (trial.some_held(trial.load()), Vec::new());
            let present = trial.look_up(&held)?;
            for key in trial.keys.take(if trial.held.rules().absent_removes {
                ABSENT_REMOVES.1
            } else {
                0
            }) {
                answers.extend(
                    trial
                        .held
                        .play([Op::Has(key.clone()).times(1), Op::Remove(key).times(1)])?
                        .get(1),
                );
            }
            let lost = trial.look_up(&present)?.len() < present.len();
            let always = |said: Outcome| {
                answers.len() >= ABSENT_REMOVES.0
                    && answers.iter().all(|one: &Outcome| *one == said)
            };
            Ok(match lost {
                false => {
                    (always(Outcome::Absent) || always(Outcome::Unsaid)).then_some(Removal::Atomic)
                }
                true if always(Outcome::Absent) => Some(Removal::Partial),
                true => always(Outcome::Removed).then_some(Removal::Blind),
            })
        })?;
        Ok(())
    }

    fn when_full(&mut self) -> Result<()> {
        self.found.profile.when_full = self.on(self.sizes.like(200, 0.01), |trial| {
            let wanted = trial.capacity * OVERLOAD.0;
            if trial.capacity > OVERLOAD.1 || !trial.may(Verb::Add) {
                return Ok(None);
            } else if !trial.fill(wanted.min(OVERLOAD.1), 1)? {
                return Ok(Some(WhenFull::Refuses));
            }
            let (strangers, held) = (trial.keys.take(1000), trial.some_held(trial.load()));
            Ok(match trial.look_up(&strangers)?.len() {
                500.. => Some(WhenFull::Degrades),
                // A filter that drops keys stays just as empty as one that grows.
                ..100 => (trial.look_up(&held)?.len() == wanted).then_some(WhenFull::Grows),
                _ => None,
            })
        })?;
        Ok(())
    }

    /// A note, if the filter's own count of its keys is wrong.
    fn own_count(&mut self) -> Result<()> {
        let note = self.on(self.sizes.like(200, 0.01), |trial| {
            if !trial.may(Verb::Len)
                || !trial.may(Verb::Remove)
                || !trial.fill(trial.capacity.min(3), 1)?
            {
                return Ok(None);
            }
            let keys = trial.some_held(3);
            trial.remove(&keys, 1)?;
            let (count, keys) = (
                trial.held.read(&[Op::new(Verb::Len, &[])])?[0][0],
                counted(keys.len() as u64, "key"),
            );
            Ok((count > 0).then(|| {
                format!("Its own count is {} after {keys} went in and out again.", count as i64)
            }))
        })?;
        note.into_iter().for_each(|note| self.found.note(note));
        Ok(())
    }

    /// No filter promises anything of such bytes, so whatever comes of them is no finding.
    fn damaged_files(&mut self) -> Result<()> {
        let saved = self.on(self.sizes.like(1000, 0.01), |trial| {
            if !trial.may(Verb::Save) || trial.held.hello.wraps_saved_bytes {
                return Ok(None);
            }
            trial.fill(trial.capacity.min(MOST_KEYS), 1)?;
            let load = trial.held.snapshot()?;
            Ok(Some((trial.held.played().0.with_ops([]), load)))
        })?;
        let Some((empty, Op::Load(saved))) = saved else { return Ok(()) };
        let mut load = |length: usize| -> Result<_> {
            let case =
                empty.clone().then(Op::load(saved.bytes[..length].into(), saved.keys.clone()));
            Ok(
                match self.experiments.held.judge(&case)?.failures().first().map(|f| f.class.kind())
                {
                    None => Damaged::KeepsKeys,
                    Some(Kind::LoadRefused) => Damaged::Refuses,
                    Some(Kind::LostKey) => Damaged::LosesKeys,
                    Some(_) => Damaged::Crashes,
                },
            )
        };
        // What the damage does can be told only if the whole file works.
        let whole = saved.bytes.len();
        if whole > 1 && load(whole)? == Damaged::KeepsKeys {
            let found = (Some(load(whole - 1)?.max(load(whole / 2)?)), Some(load(0)?));
            (self.found.profile.truncated, self.found.profile.empty) = found;
        }
        Ok(())
    }

    fn counters(&mut self) -> Result<()> {
        let hello = self.experiments.held.hello;
        if !hello.has(Verb::Remove) {
            return Ok(());
        }
        match hello.duplicates.then(|| self.experiments.counting(self.sizes.like(2000, 0.1), MOST_BITS)).transpose()? {
            Some(Counting::Exact) => self.found.note(format!(
                "It counts {} copies of a key exactly, so any counters are wider than {MOST_BITS} bits.",
                thousands(1 << MOST_BITS)
            )),
            Some(Counting::Counters(bits, rule)) => {
                let repeats = self.repeats(bits, rule)?;
                self.found.profile = Profile { bits: Some(bits), overflow: Some(rule), repeats, ..Profile::default() };
            }
            _ => {}
        }
        if hello.has(Verb::Counters) {
            self.compare_counters()?;
        }
        if (self.found.profile.overflow, self.found.profile.repeats)
            == (Some(Overflow::Sticky), Some(Repeats::Each))
        {
            self.found.note("A repeated probe counts each time, unlike in the contract. With sticky counters that is safe.".into());
        }
        Ok(())
    }

    /// If each repeated probe counts, a key that has one reaches the top early.
    fn repeats(&mut self, bits: u32, rule: Overflow) -> Result<Option<Repeats>> {
        let (height, held) =
            ((1 << bits) - 1 - u32::from(rule == Overflow::Sticky), &self.experiments.held);
        // With more probes than counters, every key repeats one.
        let may_crowd = held.hello.sizing == Sizing::Shape && !held.size_is_named;
        for m in [2, 16, 64].into_iter().filter(|_| may_crowd) {
            match self.experiments.trip(Size::Shape { m, k: 4 * m }, 0, height)? {
                Trip::Exact => return Ok(Some(Repeats::Once)),
                Trip::Off(_) => return Ok(Some(Repeats::Each)),
                Trip::Cut => {}
            }
        }
        // In a small filter some keys do by chance. If none shows it, nothing is established.
        for key in 0..(20_000 >> bits).min(100) {
            if let Trip::Off(_) = self.experiments.trip(self.sizes.like(4, 0.001), key, height)? {
                return Ok(Some(Repeats::Each));
            }
        }
        Ok(None)
    }

    fn compare_counters(&mut self) -> Result<()> {
        let (Profile { bits, overflow, .. }, size) = (self.found.profile, self.sizes.like(5, 0.01));
        let candidates = policies_of_width(bits.unwrap_or(32))
            .filter(|policy| overflow.is_none_or(|rule| rule == policy.overflow));
        let mut matching = (size.capacity() <= MOST_KEYS).then(|| candidates.collect());
        for round in 0..super::policy::ROUNDS {
            let Some(policies) = matching else { break };
            matching = self.on(size, |trial| matching_policies(trial, round, policies))?;
        }
        match matching.as_deref() {
            None => self.found.note("The profile could not be checked against the counters.".into()),
            Some([]) => self.found.note("Its counters match the oracle's under no policy, so the profile is only what its results suggest.".into()),
            Some(policies) => {
                let profile = &mut self.found.profile;
                profile.repeats = agreed(policies, |policy| policy.repeats).or(profile.repeats);
                (profile.removal, profile.confirmed) = (agreed(policies, |policy| policy.removal), true);
            }
        }
        Ok(())
    }
}

fn agreed<T: PartialEq>(policies: &[Policy], rule: fn(&Policy) -> T) -> Option<T> {
    let first = rule(policies.first()?);
    policies.iter().all(|policy| rule(policy) == first).then_some(first)
}
