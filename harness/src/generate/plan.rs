//! Which cases an audit runs: their aims, sizes and lengths.
//!
//! Every case draws its own mix of moves. A scenario only adds a few that it plays in turn between
//! those, so that a short run is sure to reach a full table, a high counter and the like.

use super::moves::Move::{self, *};
use super::moves::Source;
use super::rates::{AFTER_ANY_MOVES, After, EVIDENCE, Measurement, OTHERS, QUICK_LOAD};
use super::{Reach, Sizes, Style, Trial, spread};
use crate::judge::{Held, LEAST_CAPACITY, Play, rated_load};
use crate::spec::{Hello, MAX_OPS, Setup, Size};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use std::ops::RangeInclusive;
use strum::VariantArray;

const TINY: RangeInclusive<usize> = 4..=32;
const SMALL: RangeInclusive<usize> = 50..=64;
const MEDIUM: RangeInclusive<usize> = 50..=1024;
const RATED: RangeInclusive<usize> = LEAST_CAPACITY..=1024;
const LARGE: RangeInclusive<usize> = 2000..=16_384;
/// With 32-bit fingerprints, it takes this many keys and ten times the lookups to find a collision.
const HUGE: RangeInclusive<usize> = 30_000..=60_000;
/// The last lookups come on top of a case's budget, and all must stay within the limit on a case.
const MOST_OPS: u64 = MAX_OPS / 2 - 200_000;
const STAGES: usize = 3;

struct Scenario {
    name: &'static str,
    aim: &'static [Move],
    applies: fn(&Hello) -> bool,
    /// For each stage: how many cases, the most ops in each, and their capacities. Small filters
    /// come first: they reach their edges soonest, and give the shortest cases.
    stages: [(u64, u64, RangeInclusive<usize>); STAGES],
}

#[rustfmt::skip]
const SCENARIOS: [Scenario; 12] = [
    Scenario { name: "random", aim: &[Fill(1, 8), Sweep, Drain, Sweep], applies: |_| true,
        stages: [(100, 600, TINY), (6, 6000, MEDIUM), (1, 40_000, LARGE)] },
    Scenario { name: "hot keys", aim: &[Climb, Sweep, Descend], applies: |hello| hello.duplicates,
        stages: [(16, 1500, TINY), (4, 4000, MEDIUM), (1, 140_000, LARGE)] },
    Scenario { name: "repeated probes", aim: &[Ripple], applies: |_| true,
        stages: [(16, 800, TINY), (3, 8000, MEDIUM), (1, 40_000, LARGE)] },
    Scenario { name: "colliding keys", aim: &[Fill(4, 4), AddTwins, PartTwins, Sweep, Fill(8, 16), AddTwins, PartTwins, Sweep, Empty], applies: |_| true,
        stages: [(30, 1500, TINY), (4, 12_000, MEDIUM), (0, 0, LARGE)] },
    Scenario { name: "many keys", aim: &[Fill(4, 4), AddTwins, PartTwins, Stop], applies: |_| true,
        stages: [(0, 0, TINY), (0, 0, MEDIUM), (1, 700_000, HUGE)] },
    Scenario { name: "full", aim: &[Brim, Empty, Fill(4, 4)], applies: |_| true,
        stages: [(60, 1000, TINY), (4, 12_000, MEDIUM), (1, 60_000, LARGE)] },
    Scenario { name: "sliding window", aim: &[Slide(1000)], applies: |_| true,
        stages: [(2, 12_000, TINY), (1, 200_000, SMALL), (1, 40_000, LARGE)] },
    Scenario { name: "absent removes", aim: &[Fill(1, 8), RemoveManyAbsent, Sweep, Drain], applies: |hello| hello.remove_absent,
        stages: [(30, 400, TINY), (3, 4000, MEDIUM), (1, 15_000, LARGE)] },
    Scenario { name: "optional ops", aim: &[Fill(1, 8), AnyOptional, Sweep, Drain, AnyOptional, Sweep], applies: |hello| hello.verbs().iter().any(|verb| verb.changes_the_filter()),
        stages: [(120, 400, TINY), (10, 6000, MEDIUM), (2, 30_000, LARGE)] },
    Scenario { name: "odd keys", aim: &[Add(Source::Odd), Restyle, Fill(1, 4), Sweep, Drain], applies: |_| true,
        stages: [(30, 200, TINY), (2, 2000, MEDIUM), (0, 0, LARGE)] },
    Scenario { name: "key lengths", aim: &[Lengths, AnyOptional, Empty], applies: |_| true,
        stages: [(1, 1200, RATED), (0, 0, LARGE), (0, 0, LARGE)] },
    Scenario { name: "short histories", aim: &[], applies: |_| true,
        stages: [(1500, 400, TINY), (400, 3000, RATED), (0, 0, LARGE)] },
];
/// Where a short history begins: most often in a new filter.
const OPENINGS: [&[Move]; 8] =
    [&[], &[], &[], &[], &[Fill(0, 3)], &[Fill(4, 4)], &[Fill(1, 2), Empty], &[Brim]];
const HISTORY_MOVES: (u64, u64) = (4, 128);
const RATES_AFTER_ANY_MOVES: usize = 12;

/// The cases of one round, in order.
pub(crate) struct Plan(Vec<Planned>);

#[derive(Clone, Copy)]
pub(crate) struct Planned(Script, u64);

#[derive(Clone, Copy)]
enum Script {
    Moves(&'static Scenario, usize),
    Rate(&'static Measurement),
}

impl Plan {
    /// The first cases, which gather what a pass needs.
    pub fn evidence() -> impl ExactSizeIterator<Item = Planned> {
        EVIDENCE.iter().map(|measurement| Planned(Script::Rate(measurement), 0))
    }

    /// Within a stage the scenarios take turns, so that any count of cases tries them all.
    pub fn new(hello: &Hello, sizes: &Sizes) -> Plan {
        // A case builds its filter however short it is, so there are fewer where every filter is large.
        let thinning =
            sizes.all().first().map_or(1, |size| size.capacity().div_ceil(4 * QUICK_LOAD)) as u64;
        let scenarios: Vec<_> =
            SCENARIOS.iter().filter(|scenario| (scenario.applies)(hello)).collect();
        let mut scripts = Vec::new();
        for stage in 0..STAGES {
            let count = |scenario: &Scenario| scenario.stages[stage].0.div_ceil(thinning);
            for turn in 0..scenarios.iter().map(|scenario| count(scenario)).max().unwrap_or(0) {
                let playing = scenarios.iter().filter(|scenario| turn < count(scenario));
                scripts.extend(playing.map(|scenario| Script::Moves(scenario, stage)));
            }
            let rates =
                OTHERS.iter().filter(|other| hello.takes_text() || other.after == After::Filling);
            let rates = rates.chain([&AFTER_ANY_MOVES; RATES_AFTER_ANY_MOVES]);
            scripts.extend(rates.filter(|_| stage == 0).map(Script::Rate));
        }
        Plan(scripts.into_iter().map(|script| Planned(script, 0)).collect())
    }

    pub fn round(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn case(&self, number: u64) -> Planned {
        Planned(self.0[(number % self.round()) as usize].0, number / self.round())
    }
}

impl Planned {
    pub fn scenario(self) -> &'static str {
        if let Script::Moves(scenario, _) = self.0 { scenario.name } else { "false positives" }
    }

    /// Whether it is worth a thread of its own.
    pub fn is_long(self) -> bool {
        !matches!(self.0, Script::Moves(scenario, stage) if scenario.stages[stage].1 < 4000)
    }

    /// Plays it on a new filter. Another `luck` gives the same moves with other keys and another seed.
    pub fn play(
        self,
        held: &mut Held,
        sizes: &Sizes,
        mut rng: Rng,
        luck: u64,
        reach: &mut Reach,
    ) -> Play {
        let mut luck = Rng::with_seed(rng.u64(..) ^ luck);
        let (size, capacity, ops) = self.scale(held.hello, sizes, &mut rng);
        held.open(Setup::black_box(size, luck.u32(..)))?;
        let mut trial = Trial::new(held, rng, luck.u64(..1_000_000), capacity, ops);
        let played = match self.0 {
            Script::Moves(scenario, _) => trial.pursue(scenario.aim, size),
            Script::Rate(measurement) => trial.measure(measurement),
        };
        let played = trial.finish(played);
        let Trial { held, reach: mut reached, .. } = trial;
        (reached.keys, reached.copies) = (held.holdings().most_keys, held.holdings().most_copies);
        // A shape promises no capacity, so that it refuses at once is no finding, but it has not been filled either.
        let has_refused_enough = held.refusals() > 0
            && (size.sizing() != Sizing::Shape || reached.keys * 2 >= rated_load(size));
        reached.filled = if reached.keys >= rated_load(size) || has_refused_enough {
            size.capacity()
        } else {
            0
        };
        reached.capacities.insert(size.capacity());
        reach.extend(reached);
        played
    }

    /// The size, the load and the ops of the case. The last stage fills whatever size it is given, if
    /// a case can, and goes deeper with each round.
    fn scale(self, hello: &Hello, sizes: &Sizes, rng: &mut Rng) -> (Size, usize, u64) {
        let fillable =
            |keys: usize, otherwise| if keys as u64 <= MOST_OPS { keys } else { otherwise };
        match self.0 {
            Script::Rate(&Measurement { keys, rate, .. }) => {
                // With no rate to ask for, a filter may well have one size whatever its capacity.
                let size = sizes.like(
                    if hello.sizing == Sizing::Capacity { keys.min(1000) } else { keys },
                    rate,
                );
                (size, fillable(rated_load(size), QUICK_LOAD), MAX_OPS / 2)
            }
            Script::Moves(scenario, stage) => {
                let (_, ops, capacities) = &scenario.stages[stage];
                let (size, most) = (sizes.draw(capacities, rng), *capacities.end());
                if stage + 1 < STAGES {
                    return (size, size.capacity().min(most), *ops);
                }
                let capacity = fillable(size.capacity(), most);
                (
                    size,
                    capacity,
                    ((ops * capacity.div_ceil(most) as u64) << self.1.min(16)).min(MOST_OPS),
                )
            }
        }
    }
}

/// One case's own odds for each move. Many are zero, since a move that is left out cannot undo another.
pub(super) struct Mix(Vec<Vec<Move>>);

impl Mix {
    pub fn draw(trial: &mut Trial, with_bulk: bool) -> Mix {
        let mut groups = Vec::new();
        for (place, all) in Move::singles(trial).into_iter().enumerate() {
            let mut group = all[..1].to_vec();
            for single in all {
                let is_odd = matches!(
                    single,
                    Add(Source::Odd) | Has(Source::Odd) | RemoveAbsent(Source::Odd)
                );
                let weight = if is_odd {
                    trial.one_of(&[0, 0, 0, 0, 0, 0, 0, 1])
                } else {
                    trial.one_of(&[0, 0, 1, 3])
                };
                group.extend([single].repeat(weight));
            }
            group.extend((place == 0).then_some(Add(Source::New)));
            let weights: &[usize] = match group[0] {
                // Adds are never turned off: without them there is nothing to lose.
                Add(_) => &[1, 2, 4],
                Optional(verb) if !verb.changes_the_filter() => &[0, 0, 0, 0, 0, 0, 0, 1],
                RemoveAbsent(_) | Optional(_) => &[0, 0, 1, 1, 2],
                _ => &[0, 1, 2, 4],
            };
            groups.extend(vec![group; trial.one_of(weights)]);
        }
        let bulk: Vec<_> =
            Move::BULK.into_iter().filter(|_| with_bulk && trial.rng.u8(..4) == 0).collect();
        groups.extend(vec![bulk.clone(); if bulk.is_empty() { 0 } else { trial.one_of(&[1, 4]) }]);
        Mix(groups)
    }

    pub fn play(&self, trial: &mut Trial) -> Play {
        let group = &self.0[trial.rng.usize(..self.0.len())];
        let chosen = trial.one_of(group);
        trial.make(chosen)
    }
}

impl Trial<'_, '_> {
    /// Plays the aim's moves in turn, with the case's own mix between them, until the budget is spent.
    fn pursue(&mut self, aim: &[Move], size: Size) -> Play {
        self.runs_on = self.rng.u8(..4) == 0;
        // A large case spends its ops on its aim. A simple hash can keep similar keys apart far better than chance would.
        let is_large = self.budget > 20_000;
        let styles = if aim.is_empty() && self.held.rules().odd_keys && self.rng.bool() {
            Style::VARIANTS
        } else {
            &Style::PLAIN
        };
        self.keys.style =
            if is_large && aim.contains(&AddTwins) { Style::Random } else { self.one_of(styles) };
        if !aim.is_empty() {
            let with_bulk = !is_large && self.rng.bool();
            let mix = Mix::draw(self, with_bulk);
            return aim.iter().cycle().try_for_each(|&aimed| {
                self.make(aimed)?;
                // Each turn costs something, so that a case ends even if its moves have nothing to do.
                self.budget = self.budget.saturating_sub(1);
                (0..self.rng.u8(..4)).try_for_each(|_| mix.play(self))?;
                if self.ops_left() > 0 { Ok(()) } else { Err(crate::judge::End::Spent) }
            });
        }
        let is_rated = size.capacity() >= LEAST_CAPACITY || self.held.size_is_named;
        if is_rated && self.rng.bool() {
            self.held.keep_to_distinct_keys(rated_load(size));
        }
        let opening = if self.capacity < LEAST_CAPACITY || self.rng.u8(..8) == 0 {
            self.one_of(&OPENINGS)
        } else {
            &[]
        };
        opening.iter().try_for_each(|&first| self.make(first))?;
        let (mix, moves) =
            (Mix::draw(self, false), spread(&mut self.rng, HISTORY_MOVES.0, HISTORY_MOVES.1));
        (0..moves).try_for_each(|_| mix.play(self))?;
        if self.rng.u8(..16) == 0 {
            self.make(Repeat)?;
        }
        if is_rated { self.glance() } else { Ok(()) }
    }
}
