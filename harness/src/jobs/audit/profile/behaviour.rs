//! What a filter does at the edges of fair use: with an absent key, far past its capacity, and with a short file.

use super::Profiler;
use crate::error::Result;
use crate::judge::Judge;
use crate::spec::{Kind, Op, Outcome, Verb};
use crate::store::{Damaged, WhenFull};
use bloomcheck_oracle::Removal;

/// A filter is given this many times its capacity, if that is no more keys than this.
const OVERLOAD: usize = 64;
const MOST_KEYS_IN_AN_OVERLOAD: usize = 100_000;
/// Of so many other keys, an overloaded filter has degraded if it reports half present, and has grown if under a tenth.
const STRANGERS: usize = 1000;
/// A rule of removal is established if this many keys are tried, and at least this many answers all agree.
const ABSENT_KEYS: usize = 200;
const LEAST_ANSWERS: usize = 20;

impl Profiler<'_, '_> {
    /// Removes keys that the filter reports absent, and sees what it says and what it loses.
    pub(super) fn removal(&mut self) -> Result<()> {
        if !self.hello.has(Verb::Remove) || !self.hello.remove_absent {
            return Ok(());
        }
        self.design.profile.removal = self.on(self.sizes.like(200, 0.01), |player| {
            player.fill(player.capacity * 3 / 4 + 1, 1)?;
            let (held, mut answers) = (player.some_held(player.load()), Vec::new());
            let present = player.look_up(&held)?;
            for key in player.keys.take(ABSENT_KEYS) {
                answers.extend(
                    player
                        .session
                        .play([Op::Has(key.clone()).times(1), Op::Remove(key).times(1)])?
                        .get(1),
                );
            }
            let has_lost_keys = player.look_up(&present)?.len() < present.len();
            let always = |said: Outcome| {
                answers.len() >= LEAST_ANSWERS && answers.iter().all(|one: &Outcome| *one == said)
            };
            Ok(match has_lost_keys {
                false => {
                    (always(Outcome::Absent) || always(Outcome::Unsaid)).then_some(Removal::Atomic)
                }
                true if always(Outcome::Absent) => Some(Removal::Partial),
                true => always(Outcome::Removed).then_some(Removal::Blind),
            })
        })?;
        Ok(())
    }

    pub(super) fn when_full(&mut self) -> Result<()> {
        let size = self.sizes.like(200, 0.01);
        if size.capacity() > MOST_KEYS_IN_AN_OVERLOAD || !self.hello.has(Verb::Add) {
            return Ok(());
        }
        self.design.profile.when_full = self.on(size, |player| {
            let wanted = size.capacity() * OVERLOAD;
            if !player.fill(wanted.min(MOST_KEYS_IN_AN_OVERLOAD), 1)? {
                return Ok(Some(WhenFull::Refuses));
            }
            let (strangers, held) = (player.keys.take(STRANGERS), player.some_held(player.load()));
            Ok(match player.look_up(&strangers)?.len() {
                present if present >= STRANGERS / 2 => Some(WhenFull::Degrades),
                // A filter that drops keys stays just as empty as one that grows.
                present if present < STRANGERS / 10 => {
                    (player.look_up(&held)?.len() == wanted).then_some(WhenFull::Grows)
                }
                _ => None,
            })
        })?;
        Ok(())
    }

    /// Whether a short file is noticed. That one ends the process is for the search to find.
    pub(super) fn damaged_files(&mut self) -> Result<()> {
        if !self.hello.has(Verb::Save) || self.hello.wraps_saved_bytes {
            return Ok(());
        }
        let saved = self.on(self.sizes.like(1000, 0.01), |player| {
            player.fill(player.capacity, 1)?;
            let load = player.session.snapshot()?;
            Ok(Some((player.session.played().0.with_ops([]), load)))
        })?;
        let Some((empty, Op::Load(saved))) = saved else { return Ok(()) };
        let mut load = |length: usize| -> Result<_> {
            let case =
                empty.clone().then(Op::load(saved.bytes[..length].into(), saved.keys.clone()));
            let failures = self.experiments.session.judge(&case)?.failures();
            Ok(match failures.first().map(|failure| failure.class.kind()) {
                None => Damaged::KeepsKeys,
                Some(Kind::LoadRefused) => Damaged::Refuses,
                Some(Kind::LostKey) => Damaged::LosesKeys,
                Some(_) => Damaged::Crashes,
            })
        };
        // What the damage does can be told only if the whole file works.
        let whole = saved.bytes.len();
        if whole > 1 && load(whole)? == Damaged::KeepsKeys {
            let (truncated, empty) = (load(whole - 1)?.max(load(whole / 2)?), load(0)?);
            (self.design.profile.truncated, self.design.profile.empty) =
                (Some(truncated), Some(empty));
        }
        Ok(())
    }
}
