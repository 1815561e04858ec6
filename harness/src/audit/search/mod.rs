//! Plays the scenarios on a subject, and gathers the failures.

mod plan;
mod rates;
mod scenarios;
mod trial;

pub(super) use plan::STAGES;
pub(super) use trial::Reach;

use super::keys::{Keys, Style};
use super::sizes::{Sizes, capacity};
use crate::case::{MAX_OPS, Setup, Size};
use crate::error::{Error, Result};
use crate::judge::{End, Failure, Held, Judge};
use crate::record::{Kind, Tried};
use crate::run::{Settings, Workers};
use crate::subject::Subject;
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use plan::{SCENARIOS, Scenario, Script};
use rates::MEASUREMENTS;
use std::time::Instant;
use trial::{Move, Over, Trial};

/// A scenario gives way to the others after this many crashes in one stage, or fewer slow halts.
const MOST_HALTS: u32 = 10;
/// How many failures of one class a scenario passes on, the shortest first.
const KEPT_OF_A_CLASS: usize = 2;

pub(super) struct Search<'a> {
    pub subject: &'a Subject,
    pub sizes: &'a Sizes,
    pub settings: &'a Settings,
    pub workers: &'a Workers,
    /// Counters this narrow fill up for good under churn, which is how they are meant to work.
    pub never_drains: bool,
}

/// The trials of one scenario in one stage, which run in turn on one thread.
pub(super) struct Series {
    scenario: &'static Scenario,
    stage: usize,
    round: u64,
    /// Each trial's number in the series, and in the whole run.
    trials: Vec<(u64, u64)>,
}

/// What came of a series.
pub(super) struct Harvest {
    pub tried: Tried,
    pub declined: u64,
    pub too_slow: bool,
    pub reach: Reach,
    pub failures: Vec<Failure>,
}

impl Search<'_> {
    /// The scenarios take turns in the numbering, so that any count of cases tries them all.
    pub fn plan(
        &self,
        round: u64,
        stage: usize,
        numbers: &mut std::ops::Range<u64>,
    ) -> Vec<Series> {
        let scenarios = SCENARIOS.iter().filter(|scenario| (scenario.applies)(&self.subject.hello));
        let mut all: Vec<_> =
            scenarios.map(|scenario| Series { scenario, stage, round, trials: vec![] }).collect();
        let longest = all.iter().map(|series| series.scenario.stages[stage].0).max().unwrap_or(0);
        for turn in 0..longest {
            for series in all.iter_mut().filter(|series| turn < series.scenario.stages[stage].0) {
                let number = numbers.next().filter(|&number| self.settings.shard.takes(number));
                series.trials.extend(number.map(|number| (turn, number)));
            }
        }
        all
    }

    pub fn run(&self, series: Series) -> Result<Harvest> {
        let mut held = Held::new(self.subject);
        let mut harvest = Harvest {
            tried: Tried { scenario: series.scenario.name.into(), cases: 0, ops: 0 },
            declined: 0,
            too_slow: false,
            reach: Reach::default(),
            failures: Vec::new(),
        };
        let mut halts = 0;
        for &(turn, number) in &series.trials {
            if self.workers.must_stop() || halts >= MOST_HALTS || harvest.too_slow {
                break;
            }
            let before = held.ops();
            let over = self.play(&series, turn, number, &mut held, &mut harvest.reach).err();
            self.settings.progress.advance(1, held.ops() - before);
            let declined = matches!(over, Some(Over::Ended(End::Declined)));
            *if declined { &mut harvest.declined } else { &mut harvest.tried.cases } += 1;
            match over {
                Some(Over::TooSlow) => harvest.too_slow = true,
                Some(Over::Ended(End::Failed(failure))) => {
                    halts += match failure.class.kind() {
                        Kind::Crash => 1,
                        Kind::Hang => MOST_HALTS / 2,
                        Kind::Memory => MOST_HALTS,
                        _ => 0,
                    };
                    keep(&mut harvest.failures, *failure);
                }
                Some(Over::Ended(End::Error(Error::Interrupted))) => break,
                Some(Over::Ended(End::Error(error))) => return Err(error),
                None | Some(Over::Spent | Over::Ended(End::Declined)) => {}
            }
        }
        harvest.tried.ops = held.ops();
        Ok(harvest)
    }

    fn play(
        &self,
        series: &Series,
        turn: u64,
        number: u64,
        held: &mut Held,
        reach: &mut Reach,
    ) -> Move {
        let hello = &self.subject.hello;
        let mut rng = Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(
            &number.to_le_bytes(),
            self.settings.seed,
        ));
        let (_, ops, capacities) = &series.scenario.stages[series.stage];
        // The first stage takes the first measurement, so that even a short run has one.
        let measurement = &MEASUREMENTS[(series.stage + turn as usize) % MEASUREMENTS.len()];
        let size = match series.scenario.play {
            Script::Moves(_) => self.sizes.draw(capacities, &mut rng),
            Script::Measurements if measurement.churned && self.never_drains => return Ok(()),
            // With no rate to ask for, a filter may well have one size whatever its capacity.
            _ if hello.sizing == Sizing::Capacity => {
                self.sizes.like(measurement.keys.min(1000), measurement.rate)
            }
            _ => self.sizes.like(measurement.keys, measurement.rate),
        };
        held.open(Setup::black_box(size, rng.u32(..)))?;
        reach.capacities.insert(capacity(size));
        let (capacity, ops) = self.scale(series, size, *capacities.end(), *ops);
        let mut trial = Trial {
            hello: held.hello,
            keys: Keys::new(Style::draw(&mut rng), hello.takes_text(), &mut rng),
            rng,
            capacity,
            rechecks: matches!(series.scenario.play, Script::Moves(_)),
            ops: held.ops()..held.ops() + ops,
            start: Instant::now(),
            workers: self.workers,
            held,
            reach,
        };
        let played = match series.scenario.play {
            Script::Moves(play) => play(&mut trial),
            Script::Measurements => measurement.run(&mut trial),
        };
        trial.rechecks = true;
        if matches!(played, Ok(()) | Err(Over::Spent)) { trial.sweep() } else { played }
    }

    /// The load and the ops of a trial. The last stage fills whatever size it is given, and goes
    /// deeper with each round.
    fn scale(&self, series: &Series, size: Size, most_keys: usize, ops: u64) -> (usize, u64) {
        let capacity = capacity(size);
        let in_full =
            series.stage == STAGES - 1 || matches!(series.scenario.play, Script::Measurements);
        if !in_full {
            return (capacity.min(most_keys), ops);
        }
        let ops = (ops * (capacity as u64).div_ceil(most_keys as u64)) << series.round.min(16);
        // The last lookups come on top, and the case must stay within the limit.
        (capacity, ops.min(MAX_OPS / 2 - 200_000))
    }
}

fn keep(failures: &mut Vec<Failure>, failure: Failure) {
    failures.push(failure);
    failures.sort_by_cached_key(|failure| (failure.class.clone(), failure.case.length()));
    let surplus = (KEPT_OF_A_CLASS..failures.len())
        .find(|&at| failures[at].class == failures[at - KEPT_OF_A_CLASS].class);
    surplus.into_iter().for_each(|at| drop(failures.remove(at)));
}
