//! When false positives are too many.
//!
//! A case's sample is the run of lookups at its end, each of a key that is not held and that the
//! case has not asked about before. So the keys are new or removed, and none was picked for its answer.

mod line;

pub(crate) use line::{rated_load, tolerance};

use super::{Class, Detail, Failure, chance};
use crate::spec::{Case, Effect, Holdings, KeyType, Outcome, Role, Setup, Verb, Verbs};
use crate::text::{counted, percent, thousands};
use foldhash::HashSet;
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

    /// The rate in the case's sample. `None` if it has none, or has ever been past its load or held a key twice.
    pub(crate) fn of(
        case: &Case,
        outcomes: &[Outcome],
        keys: KeyType,
        grows: bool,
    ) -> Option<Rate> {
        let (mut holdings, mut asked, mut gone) =
            (Holdings::default(), HashSet::default(), HashSet::default());
        let (mut sample, mut changed_by) = (Vec::new(), Verbs::default());
        for (op, &outcome) in case.ops().zip(outcomes) {
            // After a clear it is as good as new, whatever it has been through.
            if op.verb().row().effect == Effect::Clears {
                gone.extend(std::mem::take(&mut holdings).keys().keys().cloned());
            }
            match (holdings.record(op, outcome), op.key()) {
                (Role::Lookup, Some(key)) if holdings.copies(key) == 0 && asked.insert(key) => {
                    sample.push((key, outcome));
                    continue;
                }
                (Role::Remove, Some(key)) => _ = gone.insert(key.clone()),
                (Role::RefusedAdd, Some(key)) => _ = asked.insert(key),
                (Role::Optional(verb), _) => changed_by.set(verb, verb.changes_the_filter()),
                _ => {}
            }
            sample.clear();
        }
        let most = |count: usize| count * 2 > sample.len();
        // An integer counts as already hashed, so a filter owes its rate only to items that look it.
        let is_fair = holdings.most_copies <= 1
            && (grows || holdings.most_keys <= rated_load(case.setup.size))
            && (keys == KeyType::Text
                || most(sample.iter().filter(|(key, _)| key.looks_hashed()).count()));
        let rate = Rate {
            churned: !gone.is_empty(),
            removed: most(sample.iter().filter(|(key, _)| gone.contains(*key)).count()),
            after: changed_by.iter().map(|verb| verb.name().into()).collect(),
            ..Rate::unmeasured(case.setup, holdings.load() as u64)
        };
        let positives = sample.iter().filter(|(_, said)| *said == Outcome::Yes).count();
        (is_fair && sample.len() >= LEAST_SAMPLE)
            .then(|| rate.counted(positives as u64, sample.len() as u64))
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
