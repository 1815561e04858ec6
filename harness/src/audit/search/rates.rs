//! The scenario that measures false positives.

use super::scenarios::slide;
use super::trial::{Move, Over, Trial};
use crate::audit::keys::Style;
use crate::case::{Setup, Size};
use crate::judge::{Class, Detail, End, Failure, LEAST_SAMPLE, rated_load};
use crate::record::Rate;

/// How often the keys are replaced before a rate "after churn" is measured.
const TURNOVERS: usize = 10;
/// One filter can be unlucky in its keys, above all a small one, so others get a vote.
const OTHER_FILTERS: usize = 4;
/// A saved case has this margin, in standard deviations, so that it fails again with other luck.
const AMPLE: f64 = 8.0;

pub(super) struct Measurement {
    pub keys: usize,
    pub rate: f64,
    style: Style,
    pub churned: bool,
}

/// Smaller filters stray too far from their average for a verdict on the design.
pub(super) const MEASUREMENTS: [Measurement; 5] = [
    Measurement { keys: 500, rate: 0.1, style: Style::Random, churned: false },
    Measurement { keys: 1000, rate: 0.01, style: Style::Sequential, churned: false },
    Measurement { keys: 1000, rate: 0.01, style: Style::Random, churned: true },
    Measurement { keys: 2000, rate: 0.001, style: Style::Random, churned: false },
    Measurement { keys: 10_000, rate: 0.01, style: Style::Prefixed, churned: false },
];

impl Measurement {
    pub fn run(&self, trial: &mut Trial) -> Move {
        trial.keys.style = self.style;
        let Some(rate) = self.measure(trial)? else { return Ok(()) };
        trial.reach.rates.push(rate.clone());
        if !rate.is_excessive() {
            return Ok(());
        }
        let failure = shortest_failure(trial, rate);
        let mut votes = 0;
        for _ in 0..OTHER_FILTERS {
            let setup = Setup { seed: Some(trial.rng.u32(..)), ..failure.case.setup };
            trial.held.open(setup)?;
            votes += usize::from(self.measure(trial)?.is_some_and(|rate| rate.is_excessive()));
        }
        if votes * 2 > OTHER_FILTERS {
            Err(Over::Ended(End::Failed(Box::new(failure))))
        } else {
            Ok(())
        }
    }

    fn measure(&self, trial: &mut Trial) -> Move<Option<Rate>> {
        let size = trial.held.played().setup.size;
        let load = rated_load(size);
        if load == 0 {
            return Ok(None);
        } else if self.churned {
            slide(trial, load, load * TURNOVERS)?;
        } else {
            trial.fill(load, 1)?;
        }
        let lookups = match size {
            Size::Rate { rate, .. } => ((50.0 / rate) as usize).clamp(5000, 50_000),
            _ => 5000,
        };
        let sample = trial.keys.take(lookups);
        trial.look_up(&sample)?;
        let rate = Rate::of(trial.held.played(), trial.held.outcomes());
        Ok(rate
            .filter(|rate| rate.held > 0)
            .map(|rate| Rate { keys: self.style.name().into(), ..rate }))
    }
}

/// Cuts the sample short. Picking among its keys would bias it.
fn shortest_failure(trial: &Trial, whole: Rate) -> Failure {
    let (case, outcomes) = (trial.held.played(), trial.held.outcomes());
    let before_sample = case.length() - whole.lookups;
    let samples = (0..).map(|doublings| (LEAST_SAMPLE as u64) << doublings);
    let mut cuts = samples.take_while(|&lookups| lookups < whole.lookups).filter_map(|lookups| {
        let case = case.prefix(before_sample + lookups);
        let rate = Rate::of(&case, outcomes).filter(|rate| rate.is_over_by(AMPLE))?;
        Some((case, rate))
    });
    let (case, rate) = cuts.next().unwrap_or_else(|| (case.clone(), whole.clone()));
    Failure { case, class: Class::FalsePositives, detail: Detail::Rate(rate) }
}
