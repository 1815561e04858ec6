//! Where counters are visible, finds the rules under which the oracle's are the same.
//!
//! Each rule is tried on a few ops that only it decides. So one fault in the filter, which the
//! search is to find, leaves the rules established.

use super::Profiler;
use crate::error::Result;
use crate::generate::{Move, Player};
use crate::judge::{Class, Play};
use crate::spec::{Laws, Op, OracleRules, Size, Verb};
use bloomcheck_oracle::{Overflow, Removal, Repeats, contract};

/// A rule holds if the counters agree in most of this many filters.
const TRIALS: usize = 5;
/// Enough keys for some to share a counter, and too few to meet any one counter often.
const PLAIN_KEYS: usize = 50;
/// Among so many keys, one that repeats a probe is sought.
const CANDIDATES: usize = 200;

type Trial = fn(&mut Player) -> Play;

impl Profiler<'_, '_> {
    pub(super) fn oracle(&mut self) -> Result<()> {
        if self.hello.has(Verb::Counters) && self.hello.has(Verb::Remove) {
            self.design.laws.oracle = self.rules()?;
        }
        let profile = &mut self.design.profile;
        if let Some(rules) = self.design.laws.oracle {
            (profile.repeats, profile.removal) =
                (rules.repeats.or(profile.repeats), rules.removal.or(profile.removal));
        }
        if (profile.overflow, profile.repeats) == (Some(Overflow::Sticky), Some(Repeats::Each)) {
            self.note("A repeated probe counts each time, unlike in the contract. With sticky counters that is safe.");
        }
        Ok(())
    }

    fn rules(&mut self) -> Result<Option<OracleRules>> {
        let (roomy, small) = (self.sizes.like(500, 0.01), self.sizes.like(20, 0.001));
        let with_each = |rules| {
            [Repeats::Once, Repeats::Each].map(|rule| OracleRules { repeats: Some(rule), ..rules })
        };
        let either = self.that_hold(with_each(OracleRules::default()), roomy, add_plain_keys)?;
        if either.is_empty() {
            return Ok(None);
        }
        let mut rules = match self.that_hold(either, small, repeat_a_probe)?[..] {
            [only] => only,
            _ => OracleRules::default(),
        };
        // Whichever rule is in force for them, the trials below seldom have a repeated probe.
        let tried = |rules: OracleRules| OracleRules {
            repeats: rules.repeats.or(Some(Repeats::Once)),
            ..rules
        };
        self.design.profile.confirmed = self.holds(tried(rules), roomy, remove_plain_keys)?;
        if self.hello.remove_absent {
            let each = [Removal::Atomic, Removal::Partial, Removal::Blind]
                .map(|rule| OracleRules { removal: Some(rule), ..tried(rules) });
            if let [only] = self.that_hold(each, roomy, remove_absent_keys)?[..] {
                rules.removal = only.removal;
            }
        }
        let with_a_top = OracleRules {
            bits: self.design.profile.bits,
            overflow: self.design.profile.overflow,
            ..rules
        };
        if with_a_top.bits.is_some() && self.holds(tried(with_a_top), roomy, pass_the_top)? {
            rules = with_a_top;
        }
        let with_minimums = OracleRules { intersects: true, ..tried(rules) };
        rules.intersects =
            self.hello.has(Verb::Intersect) && self.holds(with_minimums, roomy, intersect)?;
        Ok(Some(rules))
    }

    fn that_hold(
        &mut self,
        all: impl IntoIterator<Item = OracleRules>,
        size: Size,
        trial: Trial,
    ) -> Result<Vec<OracleRules>> {
        let mut holding = Vec::new();
        for rules in all {
            holding.extend(self.holds(rules, size, trial)?.then_some(rules));
        }
        Ok(holding)
    }

    fn holds(&mut self, rules: OracleRules, size: Size, trial: Trial) -> Result<bool> {
        let laws =
            Laws { oracle: Some(rules), counts_to: self.design.laws.counts_to, ..Laws::default() };
        let (mut agreed, mut differed) = (0, 0);
        while agreed.max(differed) <= TRIALS / 2 {
            let has_agreed = self.under(laws, size, |player| {
                trial(player)?;
                player.session.sweep_every_filter()?;
                Ok(Some(player.session.matches_the_oracle()))
            })?;
            self.experiments.failures.retain(|failure| failure.class != Class::Counters);
            *if has_agreed == Some(true) { &mut agreed } else { &mut differed } += 1;
        }
        Ok(agreed > differed)
    }
}

fn add_plain_keys(player: &mut Player) -> Play {
    player.fill(PLAIN_KEYS.min(player.capacity.div_ceil(4)), 1).map(drop)
}

fn remove_plain_keys(player: &mut Player) -> Play {
    add_plain_keys(player)?;
    let keys = player.some_held(player.load().div_ceil(2));
    player.remove(&keys, 1)
}

/// Without the subject's positions, the contract's are taken, and some of these keys repeat one of those.
fn repeat_a_probe(player: &mut Player) -> Play {
    let keys = player.keys.take(CANDIDATES);
    let probes = match player.session.played().0.setup.shape() {
        Some((m, k)) if !player.may(Verb::Positions) => {
            keys.iter().filter_map(|key| Some(contract::probes(key.item()?, m, k))).collect()
        }
        _ => player.session.read(&Vec::from_iter(keys.iter().map(Op::positions)))?,
    };
    let repeats = |probes: &[usize]| probes.len() == contract::positions(probes).len() + 1;
    let repeating = keys.into_iter().zip(probes).find(|(_, probes)| repeats(probes));
    player.add(&Vec::from_iter(repeating.map(|(key, _)| key)), 1).map(drop)
}

fn remove_absent_keys(player: &mut Player) -> Play {
    add_plain_keys(player)?;
    player.make(&Move::RemoveManyAbsent)
}

fn pass_the_top(player: &mut Player) -> Play {
    let (key, exact) =
        (player.keys.take(1), player.session.played().0.setup.laws.counts_to.unwrap_or(0));
    player.add(&key, exact + 4)?;
    player.remove(&key, 1)
}

fn intersect(player: &mut Player) -> Play {
    add_plain_keys(player)?;
    let keys = [player.some_held(player.load() / 2), player.keys.take(player.load())].concat();
    player.use_filter(1)?;
    player.add(&keys, 1)?;
    player.push(Op::Numbered(Verb::Intersect, 0), 1)
}
