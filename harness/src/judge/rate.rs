//! When false positives are too many.

mod line;
mod sample;

pub(crate) use line::{rated_load, tolerance};

use super::{Class, Detail, Failure, chance};
use crate::spec::{Case, Contents, KeyType, Outcome, Setup, Verb};
use crate::text::{counted, percent, thousands};
use serde::{Deserialize, Serialize};

/// Fewer lookups are no sample: they may be keys that were picked because they collide.
pub(crate) const LEAST_SAMPLE: usize = 100;
/// A smaller filter strays too far from its design's average to be judged, unless the user names it.
pub(crate) const LEAST_CAPACITY: usize = 500;
/// The most chance that one sample is called too high, in a filter that is just at the line.
const FALSE_ALARM: f64 = 1e-7;
/// A saved sample is this unlikely at the line, so that it fails again with other luck.
const AMPLE: f64 = 1e-15;
/// A rate that is this many times as far over the line as a known one is not excused by it.
const FAR_WORSE: f64 = 2.0;
/// Counters of two bits count exactly to here.
pub(crate) const NARROW_COUNTERS: u32 = 2;

/// One measurement of the false-positive rate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rate {
    pub(crate) setup: Setup,
    /// The shape of the keys, such as `sequential`.
    pub(crate) keys: String,
    /// Keys had been removed.
    pub(crate) churned: bool,
    /// The keys that were looked up had been added and removed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) removed: bool,
    /// The optional ops that had changed the filter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) after: Vec<String>,
    pub(crate) held: u64,
    pub(crate) lookups: u64,
    pub(crate) positives: u64,
    pub(crate) measured: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) promised: Option<f64>,
    /// Formats 1 and 2 did not record it.
    #[serde(default)]
    pub(crate) line: Option<f64>,
}

impl Rate {
    /// The share of the lookups that were reported present.
    pub fn measured(&self) -> f64 {
        self.measured
    }

    /// The exact 95% interval of the measured rate.
    pub fn interval(&self) -> (f64, f64) {
        (self.low, self.high)
    }

    /// The rate that was asked for, if the filter can be asked for one.
    pub fn promised(&self) -> Option<f64> {
        self.promised
    }

    /// How many keys the filter held.
    pub fn held(&self) -> u64 {
        self.held
    }

    /// How many other keys were looked up.
    pub fn lookups(&self) -> u64 {
        self.lookups
    }

    /// The rate above which the filter has broken its promise.
    pub fn line(&self) -> f64 {
        self.line.unwrap_or_else(|| line::line(self.setup, self.held))
    }

    /// The fewest positives in this sample that are too many. `None` if no number would be.
    pub(crate) fn too_many(&self) -> Option<u64> {
        let from_the_line = (self.line() * self.lookups as f64) as u64..=self.lookups;
        from_the_line
            .into_iter()
            .find(|&n| chance::at_least(n, self.lookups, self.line()) < FALSE_ALARM)
    }

    /// Of a filter that has only been filled.
    pub(crate) fn unmeasured(setup: Setup, held: u64) -> Rate {
        Rate {
            setup,
            keys: String::new(),
            churned: false,
            removed: false,
            after: Vec::new(),
            held,
            lookups: 0,
            positives: 0,
            measured: 0.0,
            low: 0.0,
            high: 1.0,
            promised: setup.size.rate(),
            line: Some(line::line(setup, held)),
        }
    }

    /// The mean over several filters of one size, each of which counts as much as any other.
    pub(crate) fn mean_of(rates: &[&Rate]) -> Option<Rate> {
        let (first, lookups) = (*rates.first()?, rates.iter().map(|rate| rate.lookups).sum());
        let each: Vec<_> = rates.iter().map(|rate| rate.measured).collect();
        let (measured, (low, high)) = chance::mean_and_interval(&each, lookups);
        let positives = rates.iter().map(|rate| rate.positives).sum();
        Some(Rate { lookups, positives, measured, low, high, ..first.clone() })
    }

    /// Whether it is far worse than another, and so perhaps for another reason.
    pub(crate) fn is_far_worse_than(&self, other: &Rate) -> bool {
        self.low / self.line() > FAR_WORSE * other.high / other.line()
    }

    /// Whether it is over the line beyond doubt, or so far beyond that other luck would show it too.
    pub(crate) fn is_too_high(&self, amply: bool) -> bool {
        chance::at_least(self.positives, self.lookups, self.line())
            < if amply { AMPLE } else { FALSE_ALARM }
    }

    pub(crate) fn is_in_doubt(&self) -> bool {
        self.measured > self.line() && !self.is_too_high(false)
    }

    /// Whether the whole of its interval is under the line.
    pub(crate) fn is_low_enough(&self) -> bool {
        self.high < self.line()
    }

    /// About how many lookups would decide, if the rate is as measured, or as promised where it was not.
    pub(crate) fn lookups_to_decide(&self) -> Option<u64> {
        let rate = Some(self.measured).filter(|_| self.positives > 0).or(self.promised)?;
        let doubled = (0..50).map(|doublings| (LEAST_SAMPLE as u64) << doublings);
        doubled.filter(|&lookups| lookups > self.lookups).find(|&lookups| {
            let then = self.clone().counted((rate * lookups as f64).round() as u64, lookups);
            then.is_low_enough() || then.is_too_high(false)
        })
    }

    pub(crate) fn counted(self, positives: u64, lookups: u64) -> Rate {
        let (measured, (low, high)) =
            (positives as f64 / lookups as f64, chance::interval(positives as f64, lookups as f64));
        Rate { positives, lookups, measured, low, high, ..self }
    }

    /// Whether the case ends with enough lookups to be a sample. It is cheaper than finding the sample.
    pub(crate) fn is_sampled_by(case: &Case) -> bool {
        case.ops().rev().take(LEAST_SAMPLE).filter(|op| op.verb() == Verb::Has).count()
            == LEAST_SAMPLE
    }

    /// The rate in the sample of a case that has left the `filter` in use as it is. `None` if the
    /// case has no sample, or no rate is promised after such a history.
    pub(crate) fn of(
        case: &Case,
        outcomes: &[Outcome],
        filter: &Contents,
        keys: KeyType,
        grows: bool,
    ) -> Option<Rate> {
        let (past, setup) = (filter.past, case.setup);
        // Counters that stick so low fill up under churn. That is how they are meant to work.
        let is_clogged = past.most_before_a_remove > 1
            && setup.laws.counts_to.is_some_and(|height| (1..=NARROW_COUNTERS).contains(&height));
        let is_promised = past.most_copies <= 1
            && (grows || past.most_keys <= rated_load(setup.size))
            && filter.scale == 1
            && !past.is_unclear
            && !is_clogged;
        let sample = (is_promised && Rate::is_sampled_by(case))
            .then(|| sample::of(case, outcomes, filter))?;
        let most = |count: usize| count * 2 > sample.lookups;
        let after = past.verbs.without(&[Verb::Add, Verb::Remove, Verb::Build, Verb::Load]);
        let rate = Rate {
            churned: past.removes > 0 || sample.removed > 0,
            removed: most(sample.removed),
            after: after.iter().map(|verb| verb.name().into()).collect(),
            ..Rate::unmeasured(setup, filter.load as u64)
        };
        // An integer counts as already hashed, so a filter owes its rate only to items that look it.
        let is_fair =
            sample.lookups >= LEAST_SAMPLE && (keys != KeyType::Integer || most(sample.hashed));
        is_fair.then(|| rate.counted(sample.positives as u64, sample.lookups as u64))
    }

    /// If the rate is too high, the case with its sample cut short. Picking among the keys would bias it.
    pub(super) fn failure(
        &self,
        case: &Case,
        outcomes: &[Outcome],
        refused: &[u64],
    ) -> Option<Failure> {
        let start = outcomes.len() - self.lookups as usize;
        let positives = |lookups: u64| {
            outcomes[start..][..lookups as usize]
                .iter()
                .filter(|said| **said == Outcome::Yes)
                .count() as u64
        };
        let chance = |lookups| chance::at_least(positives(lookups), lookups, self.line());
        self.is_too_high(false).then(|| {
            let cuts = (0..).map(|doublings| (LEAST_SAMPLE as u64) << doublings);
            let lookups =
                cuts.take_while(|&cut| cut < self.lookups).find(|&cut| chance(cut) < AMPLE);
            let lookups = lookups.unwrap_or(self.lookups);
            Failure {
                case: case.prefix(start as u64 + lookups),
                refused: refused.into(),
                class: Class::FalsePositives,
                detail: Detail::Rate(self.clone().counted(positives(lookups), lookups)),
            }
        })
    }

    /// The summary of a finding of too many false positives.
    pub(super) fn excess(&self) -> String {
        let Rate { held, positives, lookups, .. } = *self;
        let [positives, lookups] = [positives, lookups].map(thousands);
        let (held, measured) = (counted(held, "key"), percent(self.measured));
        let keys = if self.removed { "removed keys" } else { "others" };
        let after = if self.after.is_empty() {
            String::new()
        } else {
            format!(" after {}", self.after.join(", "))
        };
        let asked = self.promised.map(|rate| format!("{} was asked for and ", percent(rate)));
        format!(
            "with {held} held{after}, {positives} of {lookups} {keys} are reported present ({measured}), where {}the line is {}",
            asked.unwrap_or_default(),
            percent(self.line())
        )
    }
}

#[cfg(test)]
mod tests;
