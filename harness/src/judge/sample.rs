//! When false positives are too many.
//!
//! A case's sample is the run of lookups at its end, each of a key that the case has not used before.

use super::{Class, Detail, Failure};
use crate::case::{Case, Key, Op, Outcome, Size};
use crate::record::Rate;
use foldhash::HashSet;

/// Fewer lookups are no sample: they may be keys that were picked because they collide.
pub(crate) const LEAST_SAMPLE: usize = 100;
/// In standard deviations. Chance gets this far about once in 3 million samples.
const BEYOND_DOUBT: f64 = 5.0;
/// A filter sized by shape is filled until the usual formula gives this rate.
const RATE_OF_A_FULL_SHAPE: f64 = 0.1;

/// The most keys at which the rate is judged.
pub(crate) fn rated_load(size: Size) -> usize {
    match size {
        Size::Shape { m, k } => {
            let set = RATE_OF_A_FULL_SHAPE.powf(1.0 / k as f64);
            (-(1.0 - set).ln() * m as f64 / k as f64) as usize
        }
        Size::Capacity { capacity } | Size::Rate { capacity, .. } => capacity,
    }
}

impl Rate {
    /// The rate that is too high: three times the promise, or a half if there is none.
    pub fn ceiling(&self) -> f64 {
        self.promised.map_or(0.5, |rate| 3.0 * rate)
    }

    pub fn is_excessive(&self) -> bool {
        self.is_over_by(BEYOND_DOUBT)
    }

    pub fn is_over_by(&self, deviations: f64) -> bool {
        wilson(self.positives, self.lookups, deviations).0 > self.ceiling()
    }

    /// The rate in the case's sample, if it has one and never goes past the load or repeats a key.
    pub fn of(case: &Case, outcomes: &[Outcome]) -> Option<Rate> {
        if outcomes.len() < LEAST_SAMPLE {
            return None;
        }
        let (mut held, mut used) = (HashSet::<&Key>::default(), HashSet::<&Key>::default());
        let (mut lookups, mut positives, mut churned) = (0, 0, false);
        let load = rated_load(case.setup.size);
        for (op, &outcome) in case.ops().zip(outcomes) {
            let key = op.key()?;
            let is_new = used.insert(key);
            let fair = match op {
                Op::Add(_) if outcome == Outcome::Added => held.insert(key) && held.len() <= load,
                Op::Remove(_) => held.remove(key),
                _ => true,
            };
            if !fair {
                return None;
            }
            churned |= matches!(op, Op::Remove(_));
            (lookups, positives) = match op {
                Op::Has(_) if is_new => {
                    (lookups + 1, positives + u64::from(outcome == Outcome::Yes))
                }
                _ => (0, 0),
            };
        }
        let (low, high) = wilson(positives, lookups, 1.96);
        (lookups >= LEAST_SAMPLE as u64).then(|| Rate {
            setup: case.setup,
            keys: String::new(),
            churned,
            held: held.len() as u64,
            lookups,
            positives,
            measured: positives as f64 / lookups as f64,
            low,
            high,
            promised: if let Size::Rate { rate, .. } = case.setup.size { Some(rate) } else { None },
        })
    }
}

pub(super) fn excess(case: &Case, outcomes: &[Outcome]) -> Option<Failure> {
    // Most cases end otherwise, and this is cheaper than finding that out from the start.
    let lookups = case.ops().rev().take(LEAST_SAMPLE).filter(|op| matches!(op, Op::Has(_)));
    if lookups.count() < LEAST_SAMPLE {
        return None;
    }
    let rate = Rate::of(case, outcomes).filter(Rate::is_excessive)?;
    Some(Failure { case: case.clone(), class: Class::FalsePositives, detail: Detail::Rate(rate) })
}

/// Wilson's score interval, `z` standard deviations wide on each side.
fn wilson(hits: u64, tries: u64, z: f64) -> (f64, f64) {
    let (hits, tries) = (hits as f64, tries as f64);
    let centre = hits + z * z / 2.0;
    let half = z * (hits * (tries - hits) / tries + z * z / 4.0).sqrt();
    let scale = tries + z * z;
    (((centre - half) / scale).max(0.0), ((centre + half) / scale).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_a_worked_example() {
        // Newcombe (1998), Table II: 81 of 263.
        let (low, high) = wilson(81, 263, 1.96);
        assert_eq!(format!("{low:.4} {high:.4}"), "0.2553 0.3662");
    }
}
