//! The seed programs: what each aims at, and how many of it an audit plays at which sizes.
//!
//! A scenario only fixes a few moves, so that a short run is sure to reach a full table, a high
//! counter and the like. Its size, its keys and the moves between are drawn for each program.

use super::moves::Move::{self, *};
use super::moves::{DAMAGES_IN_TURN, Source};
use super::sizes::Rates;
use crate::spec::{Hello, MAX_OPS, Verb};
use bloomcheck_oracle::Sizing;
use std::ops::RangeInclusive;

const LEAST: RangeInclusive<usize> = 1..=3;
const TINY: RangeInclusive<usize> = 4..=32;
const SMALL: RangeInclusive<usize> = 33..=128;
const MEDIUM: RangeInclusive<usize> = 50..=1024;
/// These are large enough for their rate to be judged.
const RATED: RangeInclusive<usize> = 500..=1024;
const LARGE: RangeInclusive<usize> = 2048..=16_384;
/// With 32-bit fingerprints, it takes this many keys and ten times the lookups to find a collision.
const HUGE: RangeInclusive<usize> = 30_000..=60_000;
const MILLIONS: RangeInclusive<usize> = 1 << 22..=1 << 24;
/// The last lookups come on top of a program's budget, and all must stay within the limit on a case.
pub(super) const MOST_OPS: u64 = MAX_OPS / 2 - 200_000;
/// The first stage is the quick audit.
pub(super) const STAGES: usize = 3;

pub(super) struct Scenario {
    pub name: &'static str,
    pub applies: fn(&Hello) -> bool,
    pub aim: &'static [Move],
    pub mixing: Mixing,
    pub rates: Rates,
    pub styles: Styles,
    /// For each stage: how many programs, the most ops in each, and their capacities.
    pub stages: [(u64, u64, RangeInclusive<usize>); STAGES],
}

/// Where drawn moves go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mixing {
    None,
    /// The aim is played over and over, with a few between its moves.
    Between,
    /// Up to this many come after the aim's first move: only single ones, or longer ones too.
    Singles(u64),
    Any(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Styles {
    Plain,
    /// Half of them are plain.
    Any,
    /// Each that suits the subject, in turn.
    Each,
    Only(super::Style),
}

const NONE: (u64, u64, RangeInclusive<usize>) = (0, 0, TINY);
const USUAL: Scenario = Scenario {
    name: "",
    applies: adds,
    aim: &[],
    mixing: Mixing::Between,
    rates: Rates::Mostly,
    styles: Styles::Plain,
    stages: [NONE; STAGES],
};
const RATE: Scenario =
    Scenario { name: "false positives", applies: |_| true, mixing: Mixing::None, ..USUAL };
const RANDOM: Styles = Styles::Only(super::Style::Random);

/// The faults of one side of a plain `diff` are for its own audit.
fn is_whole(hello: &Hello) -> bool {
    hello.pairing.is_none_or(|pairing| pairing.is_exact)
}

fn adds(hello: &Hello) -> bool {
    is_whole(hello) && hello.has(Verb::Add)
}

fn removes(hello: &Hello) -> bool {
    is_whole(hello) && hello.has(Verb::Remove)
}

fn loads(hello: &Hello) -> bool {
    [Verb::Reload, Verb::Save, Verb::Transfer].into_iter().any(|verb| hello.has(verb))
}

/// Every shard plays these first, since they gather what a pass needs.
#[rustfmt::skip]
pub(super) const EVIDENCE: [Scenario; 6] = [
    Scenario { aim: &[KeepToThePromise, EveryOptionalOp, Fill(4, 4), Sample], rates: Rates::Each(&[0.1]), styles: RANDOM,
        stages: [(1, MOST_OPS, 500..=500), NONE, NONE], ..RATE },
    Scenario { aim: &[KeepToThePromise, Fill(4, 4), Sample], rates: Rates::Each(&[0.01]), styles: Styles::Only(super::Style::Sequential),
        stages: [(1, MOST_OPS, 1000..=MOST_OPS as usize), NONE, NONE], ..RATE },
    Scenario { applies: |hello| hello.has(Verb::Remove), aim: &[KeepToThePromise, Visit(400), SampleRemoved, Churn(8), SampleRemoved, Sample], rates: Rates::Each(&[0.01]), styles: RANDOM,
        stages: [(1, 90_000, 1000..=10_000), NONE, NONE], ..RATE },
    Scenario { name: "growth", applies: |hello| hello.grows, aim: &[KeepToThePromise, Grow(100, false)], rates: Rates::Each(&[0.01]), styles: RANDOM,
        stages: [(1, MOST_OPS, 100..=MOST_OPS as usize), NONE, NONE], ..RATE },
    Scenario { name: "several filters", applies: |hello| hello.has(Verb::Use), rates: Rates::Each(&[0.01]),
        aim: &[Add(Source::New), Optional(Verb::Union), Optional(Verb::Union), Optional(Verb::Union), Optional(Verb::Intersect), Optional(Verb::Intersect), Optional(Verb::Intersect), Optional(Verb::Copy), Optional(Verb::New)],
        stages: [(1, 5000, 200..=200), NONE, NONE], ..RATE },
    Scenario { name: "threads", applies: |hello| hello.has(Verb::Parallel), aim: &[ThreadsUntilTheyOverlap], rates: Rates::Each(&[0.001]), styles: RANDOM,
        stages: [(1, MOST_OPS, 2000..=10_000), NONE, NONE], ..RATE },
];

#[rustfmt::skip]
pub(super) const SCENARIOS: [Scenario; 33] = [
    Scenario { name: "short histories", aim: &[], mixing: Mixing::Singles(128), styles: Styles::Any,
        stages: [(400, 400, TINY), (900, 400, TINY), (200, 400, LEAST)], ..USUAL },
    Scenario { name: "short histories", aim: &[KeepToThePromise, SpotCheck], mixing: Mixing::Singles(128),
        stages: [(100, 3000, RATED), (300, 3000, RATED), NONE], ..USUAL },
    Scenario { name: "random", aim: &[Fill(1, 8), Sweep, Drain, Sweep],
        stages: [(20, 600, TINY), (60, 600, TINY), (6, 6000, MEDIUM)], ..USUAL },
    Scenario { name: "hot keys", applies: |hello| hello.duplicates && hello.has(Verb::Add), aim: &[RaiseOneKey, EveryLoad, Sweep, LowerOneKey],
        stages: [(4, 2200, TINY), (12, 1500, MEDIUM), (1, 140_000, RATED)], ..USUAL },
    Scenario { name: "hot keys", applies: |hello| hello.duplicates && removes(hello), mixing: Mixing::Between,
        aim: &[FillWithOneKey, RemoveAFewCopies, AddAFew, RemoveAFewCopies, Sweep, RemoveAFewCopies, Sweep, LowerOneKey, Empty],
        stages: [(4, 400, TINY), (16, 4000, 200..=600), (6, 9000, 200..=1024)], ..USUAL },
    Scenario { name: "hot keys", applies: |hello| hello.duplicates && removes(hello), mixing: Mixing::None,
        aim: &[FillWithOneKey, RemoveAFewCopies, AddAFew, RemoveAFewCopies, AddAFew, RemoveAFewCopies, AddAFew, RemoveAFewCopies, AddAFew, RemoveAFewCopies, Sweep],
        stages: [NONE, NONE, (48, 6000, 200..=512)], ..USUAL },
    Scenario { name: "repeated probes", applies: removes, aim: &[RaiseManyKeys],
        stages: [(4, 800, TINY), (12, 800, TINY), (3, 8000, MEDIUM)], ..USUAL },
    Scenario { name: "colliding keys", applies: removes, aim: &[Fill(4, 4), AddCollisions, RemoveCollisions, Sweep, Fill(8, 16), AddCollisions, RemoveCollisions, Sweep, Empty],
        stages: [(10, 1500, TINY), (20, 1500, TINY), (4, 12_000, MEDIUM)], ..USUAL },
    Scenario { name: "full", aim: &[Overfill, Empty, Fill(4, 4)],
        stages: [(15, 1000, TINY), (45, 1000, TINY), (4, 12_000, MEDIUM)], ..USUAL },
    Scenario { name: "full", aim: &[Overfill, Empty], rates: Rates::Any, mixing: Mixing::Between,
        stages: [(6, 600, LEAST), (20, 600, LEAST), (30, 600, TINY)], ..USUAL },
    Scenario { name: "churn", applies: removes, aim: &[Churn(1000)],
        stages: [(1, 12_000, TINY), (1, 36_000, TINY), (1, 200_000, 50..=64)], ..USUAL },
    Scenario { name: "absent removes", applies: |hello| hello.remove_absent && removes(hello), aim: &[Fill(1, 8), RemoveManyAbsent, Sweep, Drain],
        stages: [(8, 400, TINY), (22, 400, TINY), (3, 4000, MEDIUM)], ..USUAL },
    Scenario { name: "optional ops", aim: &[Fill(1, 8), AnyOptional, Sweep, Drain, AnyOptional, Sweep],
        stages: [(30, 400, TINY), (90, 400, TINY), (10, 6000, MEDIUM)], ..USUAL },
    Scenario { name: "every op when full", aim: &[Fill(8, 8), EverySingle], mixing: Mixing::None, styles: Styles::Only(super::Style::Sequential),
        stages: [(2, 26_000, 2048..=2100), (6, 12_000, 4..=1024), (2, 40_000, 2048..=4096)], ..USUAL },
    Scenario { name: "twins", aim: &[Visit(60), Fill(2, 4), CompareWithATwin], mixing: Mixing::None, rates: Rates::Any,
        stages: [(6, 1200, 8..=32), (30, 1200, 8..=32), NONE], ..USUAL },
    Scenario { name: "twins", aim: &[Visit(60), Fill(2, 4), CompareWithATwin], mixing: Mixing::None, rates: Rates::High,
        stages: [(6, 800, 8..=32), (20, 800, 8..=64), NONE], ..USUAL },
    Scenario { name: "twins", aim: &[Fill(1, 4), AnyOptional, Drain, Fill(2, 4), CompareWithATwin, AskTwice],
        stages: [(12, 800, TINY), (30, 800, TINY), (4, 6000, MEDIUM)], ..USUAL },
    Scenario { name: "counts", applies: |hello| is_whole(hello) && (hello.has(Verb::Len) || hello.has(Verb::Count)),
        aim: &[Fill(1, 2), Optional(Verb::Len), AnyOptional, Optional(Verb::Len), Optional(Verb::Count)],
        stages: [(8, 600, 100..=200), (24, 600, 100..=200), NONE], ..USUAL },
    Scenario { name: "odd keys", applies: is_whole, aim: &[Add(Source::Edge), Add(Source::Awkward), Add(Source::Similar), AnyStyle, Fill(1, 4), EveryLoad, Sweep, Drain],
        stages: [(12, 300, TINY), (24, 300, TINY), (2, 2000, MEDIUM)], ..USUAL },
    Scenario { name: "key lengths", applies: is_whole, aim: &[EveryLength, AnyOptional, Add(Source::New)], mixing: Mixing::None,
        stages: [(2, 2000, RATED), (3, 2000, RATED), NONE], ..USUAL },
    Scenario { name: SHAPES_OF_KEY, applies: |_| true, aim: &[Fill(4, 4), EveryLoad, Sweep, Drain, Fill(4, 4)], mixing: Mixing::None, rates: Rates::Each(&[0.01]), styles: Styles::Each,
        stages: [(1, 2000, 100..=100), NONE, NONE] },
    Scenario { aim: &[KeepToThePromise, Fill(4, 4), EveryLoad, Sample], rates: Rates::Each(&[0.1]), styles: Styles::Each,
        stages: [(1, 3000, 500..=500), NONE, NONE], ..RATE },
    Scenario { applies: loads, aim: &[KeepToThePromise, Fill(4, 4), EveryLoad, Sample], rates: Rates::Each(&[0.01, 0.001, 1e-6]),
        stages: [(1, 20_000, 1000..=1000), (3, 12_000, 1000..=1000), NONE], ..RATE },
    Scenario { applies: is_whole, aim: &[KeepToThePromise, Fill(4, 4), Sample], rates: Rates::Any,
        stages: [NONE, (12, 5000, 1000..=1500), (2, 110_000, 2000..=10_000)], ..RATE },
    Scenario { applies: adds, aim: &[KeepToThePromise, SpotCheck, Fill(4, 4), Sample], mixing: Mixing::Any(40), rates: Rates::Each(&[0.1]), styles: RANDOM,
        stages: [(2, 6000, 500..=500), (10, 6000, 500..=500), NONE], ..RATE },
    Scenario { name: "growth", applies: |hello| hello.grows, aim: &[KeepToThePromise, Grow(30, true)], rates: Rates::Each(&[0.01, 0.1]),
        stages: [(1, 30_000, 100..=100), (2, 60_000, 500..=500), NONE], ..RATE },
    Scenario { name: "sizes", applies: |hello| hello.has(Verb::Add), aim: &[Add(Source::New), Add(Source::New), EveryLoad, AnyOptional, Has(Source::New), Remove(Source::Held)], mixing: Mixing::None, rates: Rates::Any,
        stages: [(200, 400, 1..=1024), (1200, 400, 1..=8192), (60, 400, 8192..=1 << 20)], ..USUAL },
    Scenario { name: "sizes", applies: |hello| hello.has(Verb::Add), aim: &[AddAFew, AnyOptional, EveryLoad], mixing: Mixing::None, rates: Rates::High,
        stages: [NONE, NONE, (3, 400, MILLIONS)], ..USUAL },
    Scenario { name: "lists", applies: |hello| hello.has(Verb::Build), aim: &[List(0), Has(Source::New), AnyOptional], mixing: Mixing::None, rates: Rates::Any,
        stages: [(400, MOST_OPS, 0..=130), (600, MOST_OPS, 0..=300), (40, MOST_OPS, 256..=65_537)], ..USUAL },
    Scenario { name: "lists", applies: |hello| hello.has(Verb::Build) && hello.duplicates, aim: &[List(2), Has(Source::New), AnyOptional], mixing: Mixing::None,
        stages: [(40, MOST_OPS, 1..=130), (200, MOST_OPS, 1..=130), NONE], ..USUAL },
    Scenario { name: "damaged files", applies: |hello| hello.has(Verb::Damage), aim: &[Fill(1, 4), Optional(Verb::Damage)], mixing: Mixing::None,
        stages: [(24, 600, 4..=128), (40, 600, 4..=128), NONE], ..USUAL },
    Scenario { name: "damaged files", applies: |hello| hello.has(Verb::Damage) && hello.altered_files, aim: &[Fill(1, 4), DamageInTurn(0)], mixing: Mixing::None,
        stages: [NONE, (DAMAGES_IN_TURN, 600, 4..=32), NONE], ..USUAL },
    Scenario { name: "threads", applies: |hello| hello.has(Verb::Parallel), aim: &[Threads], mixing: Mixing::None,
        stages: [(10, MOST_OPS, TINY), (30, MOST_OPS, TINY), (60, MOST_OPS, SMALL)], ..USUAL },
];

/// One program of each, on a large filter. They come last, and grow with each further round.
#[rustfmt::skip]
pub(super) const LONG_RUNS: [Scenario; 8] = [
    Scenario { name: "large sample", aim: &[LargeSample], applies: |hello| hello.sizing == Sizing::Rate && hello.pairing.is_none(), stages: [NONE, NONE, (1, MOST_OPS, HUGE)], ..RATE },
    Scenario { name: "random", aim: &[Fill(1, 8), Sweep, Drain, Sweep], stages: [NONE, NONE, (1, 30_000, LARGE)], ..USUAL },
    Scenario { name: "repeated probes", applies: removes, aim: &[RaiseManyKeys], stages: [NONE, NONE, (1, 40_000, LARGE)], ..USUAL },
    Scenario { name: "full", aim: &[Overfill, Empty, Fill(4, 4)], stages: [NONE, NONE, (1, 60_000, LARGE)], ..USUAL },
    Scenario { name: "churn", applies: removes, aim: &[Churn(1000)], stages: [NONE, NONE, (1, 60_000, 2048..=4096)], ..USUAL },
    Scenario { name: "optional ops", aim: &[Fill(1, 8), AnyOptional, Sweep, Drain, AnyOptional, Sweep], stages: [NONE, NONE, (1, 30_000, LARGE)], ..USUAL },
    Scenario { name: "growth", applies: |hello| hello.grows, aim: &[KeepToThePromise, Grow(1000, false)], rates: Rates::Each(&[0.01]), styles: RANDOM,
        stages: [NONE, NONE, (1, 250_000, 100..=100)], ..RATE },
    Scenario { name: "many keys", applies: is_whole, aim: &[Fill(4, 4), AddCollisions, RemoveCollisions], mixing: Mixing::None, styles: RANDOM,
        stages: [NONE, NONE, (1, 700_000, HUGE)], ..USUAL },
];

/// Its programs differ only in their keys, so what becomes of each shows what that shape of key does.
pub(super) const SHAPES_OF_KEY: &str = "shapes of key";
