//! The sizes at which a subject is audited.

use crate::error::{Error, Result};
use crate::judge::{Failure, Held, Judge, Ruling};
use crate::spec::{Case, Key, Op, Setup, Size, Verb};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use std::ops::RangeInclusive;

const CAPACITIES: [usize; 25] = [
    4, 5, 7, 8, 12, 16, 20, 27, 32, 50, 64, 100, 128, 200, 256, 400, 500, 512, 1000, 1024, 2000,
    4096, 10_000, 16_384, 60_000,
];
const RATES: [f64; 3] = [0.1, 0.01, 0.001];
const COUNTERS: [usize; 20] = [
    16, 23, 32, 48, 64, 100, 128, 256, 257, 512, 1000, 1024, 2048, 4096, 8192, 10_000, 32_768,
    65_536, 100_003, 524_288,
];
const SURVEYED_LIST: usize = 64;
const PROBES: [usize; 7] = [1, 2, 3, 4, 7, 10, 20];

/// Those that the subject takes, the simplest first. There is at least one.
pub(crate) struct Sizes(Vec<Size>);

impl Sizes {
    /// Builds a filter at each size. A size at which that halts is a failure, and is not used.
    pub fn survey(judge: &mut Held, only: Option<Size>) -> Result<(Sizes, Vec<Failure>)> {
        let (hello, mut taken, mut failures) = (judge.hello, vec![], Vec::<Failure>::new());
        for size in only.map_or_else(|| usual(hello.sizing), |size| vec![size]) {
            // A static filter is made only for a list.
            let list: Vec<_> =
                (0..size.capacity().min(SURVEYED_LIST) as u64).map(Key::hashed).collect();
            let build = hello.has(Verb::Build).then(|| Op::new(Verb::Build, &list).times(1));
            match judge.judge(&Case::new(Setup::black_box(size, 0), build))? {
                Ruling::Pass => taken.push(size),
                Ruling::Declined => {}
                // A fault in one list is no reason to try no others.
                Ruling::Fail(more)
                    if hello.has(Verb::Build) && !more[0].class.kind().is_costly() =>
                {
                    taken.push(size);
                    failures.extend(more);
                }
                Ruling::Fail(more) => failures.extend(more),
            }
            // Each may have cost a process, or the whole time limit.
            if failures.len() >= 4
                && failures.iter().any(|failure| failure.class.kind().is_costly())
            {
                break;
            }
        }
        taken.sort_by_key(|size| size.rank());
        match (taken.is_empty(), failures.first(), only) {
            (false, ..) => Ok((Sizes(taken), failures)),
            (_, Some(failure), _) => {
                Err(Error::unbuildable(failure.case.setup.size, &failure.summary()))
            }
            (_, _, Some(size)) => Err(Error::Subject(format!("the subject does not take {size}"))),
            _ => Err(Error::Subject(format!(
                "the subject takes none of the usual sizes; name its {}",
                hello.sized_by()
            ))),
        }
    }

    pub fn all(&self) -> &[Size] {
        &self.0
    }

    /// Any size with a capacity in the range, or else one of the nearest.
    pub fn draw(&self, range: &RangeInclusive<usize>, rng: &mut Rng) -> Size {
        let distance = |size: &Size| {
            let capacity = size.capacity();
            capacity.abs_diff(capacity.clamp(*range.start(), *range.end()))
        };
        let least = self.0.iter().map(distance).min();
        let nearest: Vec<_> = self.0.iter().filter(|size| Some(distance(size)) == least).collect();
        *nearest[rng.usize(..nearest.len())]
    }

    /// The size that is most like a filter built for this many keys at this rate.
    pub fn like(&self, keys: usize, rate: f64) -> Size {
        let apart = |a: f64, b: f64| (a / b).ln().abs();
        let distance = |size: Size| {
            let its_rate = match size {
                Size::Shape { k, .. } => 0.5_f64.powi(k as i32),
                Size::Capacity { .. } => rate,
                Size::Rate { rate, .. } => rate,
            };
            apart(size.capacity() as f64, keys as f64) + apart(its_rate, rate)
        };
        let nearest = self.0.iter().min_by(|a, b| distance(**a).total_cmp(&distance(**b)));
        *nearest.expect("there is a size")
    }
}

fn usual(sizing: Sizing) -> Vec<Size> {
    match sizing {
        Sizing::Shape => {
            let shapes = COUNTERS.iter().flat_map(|&m| PROBES.map(|k| Size::Shape { m, k }));
            shapes.filter(|&size| size.capacity() <= 60_000).collect()
        }
        Sizing::Capacity => CAPACITIES.map(|capacity| Size::Capacity { capacity }).into(),
        _ => (CAPACITIES.iter())
            .flat_map(|&capacity| RATES.map(|rate| Size::Rate { capacity, rate }))
            .collect(),
    }
}
