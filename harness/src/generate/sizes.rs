//! The sizes at which a subject is audited: any at all, with a bias to the edges.

use super::{one_of, spread};
use crate::error::{Error, Result};
use crate::judge::{Failure, Judge, Ruling, Session};
use crate::spec::{Case, Key, MAX_M, Op, Setup, Size, USUAL_RATES, Verb};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use std::f64::consts::LN_2;
use std::ops::RangeInclusive;

/// The round sizes. They stand in for any that a subject declines, and a finding moves to the simplest.
const CAPACITIES: [usize; 28] = [
    1, 2, 3, 4, 5, 7, 8, 12, 16, 20, 27, 32, 50, 64, 100, 128, 200, 256, 400, 500, 512, 1000, 1024,
    2000, 4096, 10_000, 16_384, 60_000,
];
const FAR_RATES: [f64; 5] = [0.5, 0.9, 1e-6, 1e-9, 1e-12];
const CAPACITIES_AT_FAR_RATES: [usize; 2] = [4, 100];
const COUNTERS: [usize; 22] = [
    2, 5, 16, 23, 32, 48, 64, 100, 128, 256, 257, 512, 1000, 1024, 2048, 4096, 8192, 10_000,
    32_768, 65_536, 100_003, 524_288,
];
const PROBES: [usize; 7] = [1, 2, 3, 4, 7, 10, 20];
const SURVEYED_LIST: usize = 64;
/// A survey that has met a hang ends at this many failures, since each may have cost the whole time limit.
const MOST_FAILURES: usize = 4;
/// No filter is drawn that is likely to take more than this. Its weight is read at this size.
const MOST_BYTES: f64 = 8e6;
const WEIGHED_CAPACITY: usize = 4096;
const USUAL_BYTES_FOR_A_KEY: f64 = 4.0;
/// A rate is 2 to the minus this many bits: from 0.9 to 1e-12, or less widely where a filter must be filled.
const ANY_BITS: RangeInclusive<f64> = 0.152..=39.86;
const MODERATE_BITS: RangeInclusive<f64> = 1.0..=14.0;

/// How a scenario's rates are drawn.
#[derive(Clone, Copy)]
pub(crate) enum Rates {
    Mostly,
    Any,
    /// Above 10%, so that a filter of millions of keys is small.
    High,
    /// These in turn, at round capacities.
    Each(&'static [f64]),
}

/// A size, and the error with which the subject turned it down.
type Declined = (Size, Option<String>);

pub(crate) struct Sizes {
    /// The round sizes that the subject takes, the simplest first. There is at least one.
    round: Vec<Size>,
    is_named: bool,
    /// At a rate of 10%.
    bytes_for_a_key: f64,
}

impl Sizes {
    /// Builds a filter at each round size, or at the one that is named. Returns those that were
    /// declined, too. A size at which that halts is a failure, and is not used.
    pub fn survey(
        session: &mut Session,
        only: Option<Size>,
    ) -> Result<(Sizes, Vec<Failure>, Vec<Declined>)> {
        let (hello, mut round, mut declined) = (session.hello, Vec::new(), Vec::new());
        let mut failures = Vec::<Failure>::new();
        for size in only.map_or_else(|| round_sizes(hello.sizing), |size| vec![size]) {
            // A static filter is made only for a list.
            let list: Vec<_> =
                (0..size.capacity().min(SURVEYED_LIST) as u64).map(Key::hashed).collect();
            let build = hello.has(Verb::Build).then(|| Op::new(Verb::Build, &list).times(1));
            match session.judge(&Case::new(Setup::black_box(size, 0), build))? {
                Ruling::Pass => round.push(size),
                Ruling::Declined => declined.push((size, session.rejection.take())),
                Ruling::Fail(more) => {
                    // A fault in one list is no reason to try no others.
                    round.extend(
                        (hello.has(Verb::Build) && !more[0].class.kind().is_costly())
                            .then_some(size),
                    );
                    failures.extend(more);
                }
            }
            if failures.len() >= MOST_FAILURES
                && failures.iter().any(|failure| failure.class.kind().is_costly())
            {
                break;
            }
        }
        round.sort_by_key(|size| (size.oddness(), size.rank()));
        match (round.is_empty(), failures.first(), only) {
            (false, ..) => {
                let mut sizes = Sizes {
                    round,
                    is_named: only.is_some(),
                    bytes_for_a_key: USUAL_BYTES_FOR_A_KEY,
                };
                sizes.weigh(session)?;
                Ok((sizes, failures, declined))
            }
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

    /// A saved filter crosses the pipe, so its length says how large a filter can be afforded.
    fn weigh(&mut self, session: &mut Session) -> Result<()> {
        let size = self.like(WEIGHED_CAPACITY, 0.1);
        if session.hello.has(Verb::Save) && session.hello.has(Verb::Add) && !self.is_named {
            let saved = session.open(Setup::black_box(size, 0)).and_then(|()| session.snapshot());
            if let Ok(Op::Load(saved)) = &saved {
                self.bytes_for_a_key = (saved.bytes.len() as f64 / size.capacity() as f64).max(0.5);
            }
            // The search meets any fault in a save by itself.
            _ = session.finish(saved.map(drop))?;
        }
        Ok(())
    }

    pub fn round(&self) -> &[Size] {
        &self.round
    }

    /// The round size that is most like a filter built for this many keys at this rate.
    pub fn like(&self, keys: usize, rate: f64) -> Size {
        let apart = |a: f64, b: f64| (a / b).ln().abs();
        let distance = |size: &Size| {
            apart(size.capacity() as f64, keys.max(1) as f64)
                + apart(size.nominal_rate().unwrap_or(rate), rate)
        };
        *self
            .round
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("there is a size")
    }

    /// A size with a capacity in the range, as far as that can be afforded. `turn` counts a scenario's programs.
    pub fn draw(
        &self,
        capacities: &RangeInclusive<usize>,
        rates: Rates,
        turn: usize,
        rng: &mut Rng,
    ) -> Size {
        let rate = match rates {
            Rates::Each(rates) => return self.like(*capacities.start(), rates[turn % rates.len()]),
            Rates::Mostly if rng.u8(..4) > 0 => one_of(rng, &USUAL_RATES),
            Rates::Mostly => draw_rate(rng, MODERATE_BITS),
            Rates::Any => draw_rate(rng, ANY_BITS),
            Rates::High => {
                between_two_floats(one_of(rng, &[0.125, 0.25, 0.5]) * (1.0 + rng.f64() / 8.0))
            }
        };
        let most = self.most_capacity(rate).min(*capacities.end());
        let least = (*capacities.start()).min(most / 2 + 1);
        let size = self.of(draw_count(rng, least, most), rate);
        match size {
            Size::Shape { m, k } if !self.is_named && rng.bool() => {
                Size::Shape { m: draw_count(rng, (m * 3 / 4).max(2), m), k }
            }
            _ => size,
        }
    }

    pub fn most_capacity(&self, rate: f64) -> usize {
        (MOST_BYTES / self.bytes_for_a_key / (rate.log2() / 0.1_f64.log2()).max(0.5)) as usize
    }

    /// The size for this many keys at this rate, in the subject's own terms.
    pub fn of(&self, capacity: usize, rate: f64) -> Size {
        let k = (-rate.log2()).round().max(1.0);
        match self.round[0] {
            named if self.is_named => named,
            Size::Shape { .. } => Size::Shape {
                m: ((capacity as f64 * k / LN_2).ceil() as usize).clamp(2, MAX_M),
                k: k as usize,
            },
            Size::Capacity { .. } => Size::Capacity { capacity },
            Size::Rate { .. } => Size::Rate { capacity, rate },
        }
    }
}

/// Half of them are at an edge: at or beside a power of two or of ten, or a whole number of words.
fn draw_count(rng: &mut Rng, least: usize, most: usize) -> usize {
    let any = spread(rng, least as u64, most as u64) as usize;
    let edge = match rng.u8(..8) {
        0 | 1 => one_of(rng, &[1 << any.ilog2(), any.next_power_of_two()]),
        2 => 10_usize.pow(any.ilog10() + rng.u32(..2)),
        3 => any.next_multiple_of(one_of(rng, &[8, 32, 64])),
        _ => return any,
    };
    Some(edge.saturating_add_signed(one_of(rng, &[-1, 0, 0, 1])))
        .filter(|edge| (least..=most).contains(edge))
        .unwrap_or(any)
}

/// Every count of probes and every width of fingerprint is as likely as any other, and so are the steps between them.
fn draw_rate(rng: &mut Rng, bits: RangeInclusive<f64>) -> f64 {
    let [highest, lowest] = [bits.start(), bits.end()].map(|bits| (-bits).exp2());
    let any = (-(bits.start() + rng.f64() * (bits.end() - bits.start()))).exp2();
    let rate = match rng.u8(..8) {
        0 => any.log2().round().exp2(),
        1 | 2 => format!("1e{:.0}", any.log10()).parse().expect("it is a number"),
        3 => between_two_floats(any),
        _ => format!("{any:.1e}").parse().expect("it is a number"),
    };
    if (lowest * 0.99..=highest * 1.01).contains(&rate) { rate } else { any }
}

/// The nearest rate that 32 bits hold worst.
fn between_two_floats(rate: f64) -> f64 {
    let below = rate as f32;
    f64::from(below).midpoint(below.next_up().into())
}

fn round_sizes(sizing: Sizing) -> Vec<Size> {
    let grid = |capacities: &'static [usize], rates: &'static [f64]| {
        capacities
            .iter()
            .flat_map(move |&capacity| rates.iter().map(move |&rate| Size::Rate { capacity, rate }))
    };
    let mut sizes: Vec<_> = match sizing {
        Sizing::Shape => {
            COUNTERS.iter().flat_map(|&m| PROBES.map(|k| Size::Shape { m, k })).collect()
        }
        Sizing::Capacity => CAPACITIES.map(|capacity| Size::Capacity { capacity }).into(),
        _ => grid(&CAPACITIES, &USUAL_RATES)
            .chain(grid(&CAPACITIES_AT_FAR_RATES, &FAR_RATES))
            .collect(),
    };
    sizes.retain(|size| !size.is_large());
    sizes.sort_by_key(|size| size.oddness());
    sizes
}
