//! The rate, the bits and the time that a filter takes, size by size.

mod filter;

use crate::engine::{self, Job, Need, Piece, Progress, Scope, Settings, Wave};
use crate::error::{Error, Result};
use crate::judge::{Class, LEAST_CAPACITY, Rate, Ruling, Timing};
use crate::spec::{Hello, Setup, Size};
use crate::store::{Bits, Nanoseconds, Report, Row, Standing};
use crate::subject::Subject;
use crate::text::counted;
use bloomcheck_oracle::Sizing;
use filter::{Measured, Task};
use rayon::prelude::*;
use std::f64::consts::LN_2;
use std::time::Duration;

const CAPACITIES: [usize; 6] = [10, 100, 1000, 10_000, 100_000, 1_000_000];
const RATES: [f64; 4] = [0.1, 0.01, 1e-4, 1e-6];
const BUDGET: Duration = Duration::from_secs(300);
/// One small filter can be unlucky in its keys, so a row is this many where they cost little to fill.
const FILTERS: u64 = 8;
/// A sample expects at least the first number of false positives, and at most the second.
const POSITIVES: (f64, f64) = (6.0, 4000.0);
/// Between those, it has as many lookups as the filter has keys, within these numbers.
const LOOKUPS: (usize, usize) = (200_000, 1_000_000);

/// With no capacities or no rates, the usual ones are taken.
pub(crate) fn measure(
    subject: &Subject,
    settings: &Settings,
    capacities: &[usize],
    rates: &[f64],
) -> Result<Report> {
    let sizes = sizes(&subject.hello, capacities, rates)?;
    let settings = Settings { time: settings.time.or(Some(BUDGET)), ..settings.clone() };
    let (seed, progress) = (settings.seed, &*settings.progress);
    let due = (0..sizes.len() as u64).filter(|&number| settings.shard.takes(number)).count();
    let mut grid = Grid {
        subject,
        sizes,
        due,
        size_is_named: !capacities.is_empty(),
        seed,
        progress,
        rows: Vec::new(),
    };
    engine::run(&mut grid, subject, &settings)
}

/// The cheapest first, so that a run that is cut short has decided the most.
fn sizes(hello: &Hello, capacities: &[usize], rates: &[f64]) -> Result<Vec<Size>> {
    let rates = match (hello.sizing, rates) {
        (Sizing::Capacity, []) => &RATES[..1],
        (Sizing::Capacity, _) => {
            return Err(Error::Usage(
                "the subject is sized by capacity alone, so it takes no rate".into(),
            ));
        }
        (_, []) => &RATES,
        _ => rates,
    };
    let mut sizes = Vec::new();
    for &capacity in if capacities.is_empty() { &CAPACITIES } else { capacities } {
        for &rate in rates {
            let size = Size::Rate { capacity, rate }.checked_for_bulk().map_err(Error::Usage)?;
            let k = (-rate.log2()).round().max(1.0);
            let size = match hello.sizing {
                Sizing::Shape => {
                    Size::Shape { m: (capacity as f64 * k / LN_2).ceil() as usize, k: k as usize }
                }
                Sizing::Capacity => Size::Capacity { capacity },
                _ => size,
            };
            sizes.push(size.checked_for_bulk().map_err(Error::Usage)?);
        }
    }
    sizes.sort_by_key(|&size| lookups(size) + 2 * size.capacity() as u64);
    Ok(sizes)
}

/// How many a row has, unless fewer decide against it or more are needed.
fn lookups(size: Size) -> u64 {
    let ordinary = size.capacity().clamp(LOOKUPS.0, LOOKUPS.1) as f64;
    size.rate().map_or(ordinary, |rate| ordinary.clamp(POSITIVES.0 / rate, POSITIVES.1 / rate))
        as u64
}

struct Grid<'a> {
    subject: &'a Subject,
    sizes: Vec<Size>,
    /// How many of them this run is to measure.
    due: usize,
    size_is_named: bool,
    seed: u64,
    progress: &'a Progress,
    rows: Vec<Row>,
}

impl Grid<'_> {
    fn row(&self, size: Size, piece: &mut Piece) -> Result<Row> {
        let filters = if size.capacity() as u64 * FILTERS <= lookups(size).max(LOOKUPS.0 as u64 / 2)
        {
            FILTERS
        } else {
            1
        };
        let one = |place| {
            let setup =
                Setup::black_box(size, self.seed.wrapping_mul(FILTERS).wrapping_add(place) as u32);
            let task = Task { setup, place, filters, lookups: lookups(size).div_ceil(filters) };
            filter::measure(task, self.subject, piece.deadline, &self.progress.ops)
        };
        // Outside the engine's threads, the user has asked for one job.
        let all: Vec<Measured> = match rayon::current_thread_index() {
            Some(_) => (0..filters).into_par_iter().map(one).collect::<Result<_>>(),
            None => (0..filters).map(one).collect(),
        }?;
        let mut row = pooled(&all);
        let ops: u64 = all.iter().map(|one| one.ops).sum();
        self.progress.ops.fetch_sub(ops, std::sync::atomic::Ordering::Relaxed);
        piece.count_ops(ops);
        let mut failures: Vec<_> = all.into_iter().flat_map(|one| one.failures).collect();
        let is_usual = |class: &Class| {
            failures.iter().filter(|other| other.class == *class).count() as u64 * 2 > filters
        };
        let is_broken = is_usual(&Class::FalsePositives);
        let refuses_early = is_usual(&Class::EarlyRefusal)
            && (self.size_is_named || size.capacity() >= LEAST_CAPACITY);
        failures.retain(|failure| match failure.class {
            Class::FalsePositives => is_broken,
            Class::EarlyRefusal => refuses_early,
            _ => true,
        });
        if is_broken {
            (row.standing, row.lookups_to_decide) = (Standing::Broken, None);
        }
        piece.record(match row.standing {
            _ if !failures.is_empty() => Ruling::Fail(failures),
            Standing::Unsupported => Ruling::Declined,
            _ => Ruling::Pass,
        });
        Ok(row)
    }
}

fn pooled(all: &[Measured]) -> Row {
    let (first, rates) = (&all[0], || all.iter().flat_map(|one| &one.rate));
    let (positives, lookups) =
        (rates().map(|r| r.positives).sum(), rates().map(|r| r.lookups).sum());
    let rate = rates().next().map(|rate| rate.clone().counted(positives, lookups));
    let standing = match &rate {
        _ if first.is_declined => Standing::Unsupported,
        Some(rate) if rate.is_low_enough() => Standing::Kept,
        _ => Standing::NotEstablished,
    };
    let each = |timing: fn(&Measured) -> Timing| {
        let mut sum = Timing::default();
        all.iter().for_each(|one| sum += timing(one));
        sum.nanoseconds.filter(|_| sum.ops > 0).map(|took| took as f64 / sum.ops as f64)
    };
    let bound = rate.as_ref().filter(|rate| rate.positives > 0).map(|rate| -rate.measured.log2());
    let so_far = rate.clone().unwrap_or(Rate::unmeasured(first.setup, 0));
    Row {
        setup: first.setup,
        standing,
        filters: all.len() as u64,
        ratio: rate.as_ref().and_then(|rate| Some(rate.measured / rate.promised?)),
        lookups_to_decide: so_far
            .lookups_to_decide()
            .filter(|_| standing == Standing::NotEstablished),
        rate,
        bits: first.bits.map(|(per_key, from)| Bits { per_key, from: from.into(), bound }),
        first_refusal: all.iter().filter_map(|one| one.first_refusal).min(),
        lost_keys: all.iter().map(|one| one.lost_keys).max().unwrap_or(0),
        nanoseconds: Nanoseconds {
            add: each(|one| one.add),
            hit: each(|one| one.hit),
            miss: each(|one| one.miss),
            remove: each(|one| one.remove),
        },
    }
}

impl Job for Grid<'_> {
    const COMMAND: &'static str = "measure";
    type Learnt = Vec<Row>;

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        (done == 0).then_some(Wave {
            cases: self.sizes.len() as u64,
            piece: 1,
            scope: Scope::Shared,
        })
    }

    fn run(&self, piece: &mut Piece, rows: &mut Vec<Row>) -> Result<()> {
        while let Some(number) = piece.next() {
            rows.push(self.row(self.sizes[number as usize], piece)?);
        }
        Ok(())
    }

    fn learn(&mut self, rows: Vec<Row>) {
        self.rows.extend(rows);
    }

    fn conclude(&mut self, report: &mut Report) -> Vec<Need> {
        self.rows.sort_by_key(|row| (row.setup.size.capacity(), row.setup.size.rank()));
        report.rows = std::mem::take(&mut self.rows);
        let count = |standing| report.rows.iter().filter(|row| row.standing == standing).count();
        let open = (self.due - report.rows.len() + count(Standing::NotEstablished)) as u64;
        vec![
            Need::new(
                count(Standing::Unsupported) < self.due,
                "The subject takes none of these sizes.",
            ),
            Need::new(
                open == 0,
                format!("The rate is not established at {}.", counted(open, "size")),
            ),
        ]
    }
}
