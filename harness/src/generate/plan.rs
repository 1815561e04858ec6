//! Which cases an audit runs: their aims, sizes and lengths.
//!
//! Every case draws its own mix of moves. A scenario only adds a few that it plays in turn between
//! those, so that a short run is sure to reach a full table, a high counter and the like.

use super::moves::Move::{self, *};
use super::moves::Source;
use super::rates::{AFTER_ANY_MOVES, After, EVIDENCE, Measurement, OTHERS, QUICK_LOAD};
use super::{Reach, Shape, Sizes, Trial};
use crate::judge::{Held, LEAST_CAPACITY, Play, rated_load, tolerance};
use crate::spec::{Hello, Laws, MAX_OPS, Setup, Size, Verb};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use std::ops::RangeInclusive;

const TINY: RangeInclusive<usize> = 4..=32;
const SMALL: RangeInclusive<usize> = 50..=64;
/// The smallest filters in which an offset or a count of one byte can overflow.
const PAST_A_BYTE: RangeInclusive<usize> = 256..=400;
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
const SCENARIOS: [Scenario; 14] = [
    Scenario { name: "random", aim: &[Fill(1, 8), Sweep, Drain, Sweep], applies: |hello| hello.has(Verb::Add),
        stages: [(80, 600, TINY), (6, 6000, MEDIUM), (1, 30_000, LARGE)] },
    Scenario { name: "hot keys", aim: &[Climb, Sweep, Descend], applies: |hello| hello.duplicates && hello.has(Verb::Add),
        stages: [(16, 1500, TINY), (4, 4000, MEDIUM), (1, 140_000, RATED)] },
    Scenario { name: "piled copies", aim: &[Pile, Descend, Empty], applies: |hello| hello.duplicates && removes(hello),
        stages: [(10, 400, TINY), (10, 9000, PAST_A_BYTE), (0, 0, LARGE)] },
    Scenario { name: "repeated probes", aim: &[Ripple], applies: removes,
        stages: [(16, 800, TINY), (3, 8000, MEDIUM), (1, 40_000, LARGE)] },
    Scenario { name: "colliding keys", aim: &[Fill(4, 4), AddTwins, PartTwins, Sweep, Fill(8, 16), AddTwins, PartTwins, Sweep, Empty], applies: removes,
        stages: [(30, 1500, TINY), (4, 12_000, MEDIUM), (0, 0, LARGE)] },
    Scenario { name: "many keys", aim: &[Fill(4, 4), AddTwins, PartTwins, Stop], applies: |_| true,
        stages: [(0, 0, TINY), (0, 0, MEDIUM), (1, 700_000, HUGE)] },
    Scenario { name: "full", aim: &[Brim, Empty, Fill(4, 4)], applies: |hello| hello.has(Verb::Add),
        stages: [(60, 1000, TINY), (4, 12_000, MEDIUM), (1, 60_000, LARGE)] },
    Scenario { name: "sliding window", aim: &[Slide(1000)], applies: removes,
        stages: [(2, 12_000, TINY), (1, 200_000, SMALL), (1, 40_000, LARGE)] },
    Scenario { name: "absent removes", aim: &[Fill(1, 8), RemoveManyAbsent, Sweep, Drain], applies: |hello| hello.remove_absent && removes(hello),
        stages: [(30, 400, TINY), (3, 4000, MEDIUM), (1, 15_000, LARGE)] },
    Scenario { name: "optional ops", aim: &[Fill(1, 8), AnyOptional, Sweep, Drain, AnyOptional, Sweep], applies: |hello| hello.verbs().iter().any(|verb| verb.changes_the_filter()),
        stages: [(120, 400, TINY), (10, 6000, MEDIUM), (2, 30_000, LARGE)] },
    Scenario { name: "every op when full", aim: &[Fill(8, 8), Tour, Stop], applies: |hello| hello.has(Verb::Add),
        stages: [(4, 600, TINY), (2, 12_000, MEDIUM), (4, 24_000, 2000..=2000)] },
    Scenario { name: "odd keys", aim: &[Add(Source::Odd), Restyle, Fill(1, 4), Sweep, Drain], applies: |_| true,
        stages: [(30, 200, TINY), (2, 2000, MEDIUM), (0, 0, LARGE)] },
    Scenario { name: "key lengths", aim: &[Lengths, AnyOptional, Add(Source::New), Stop], applies: |_| true,
        stages: [(6, 2000, RATED), (0, 0, LARGE), (0, 0, LARGE)] },
    Scenario { name: "short histories", aim: &[], applies: |hello| hello.has(Verb::Add),
        stages: [(1500, 400, TINY), (400, 3000, RATED), (0, 0, LARGE)] },
];
const RATES_AFTER_ANY_MOVES: usize = 12;
/// Every length of list up to the first is built, each with several seeds. The rest are round powers of two, up to the second.
const LISTS: (usize, u32) = (130, 16);
const SEEDS_FOR_A_LIST: usize = 8;
/// How many cases run threads, and in filters of which capacities.
const RACES: [(usize, RangeInclusive<usize>); 3] = [(40, TINY), (40, 50..=128), (20, RATED)];
/// How many cases take each shape of key from one filter to another.
const TRANSFERS: [(usize, RangeInclusive<usize>); 3] = [(6, TINY), (6, MEDIUM), (1, LARGE)];

fn removes(hello: &Hello) -> bool {
    hello.has(Verb::Remove)
}

/// The cases of one round, in order.
pub(crate) struct Plan(Vec<Planned>);

#[derive(Clone, Copy)]
pub(crate) struct Planned(Script, u64);

#[derive(Clone, Copy)]
enum Script {
    Moves(&'static Scenario, usize),
    Rate(&'static Measurement),
    /// A static filter is built from this many keys, of which so many come again.
    List(usize, usize),
    Overlap,
    /// These two have the index of their capacities.
    Race(usize),
    Transfer(Shape, usize),
}

impl Plan {
    /// The first cases, which gather what a pass needs.
    pub fn evidence(hello: &Hello) -> Vec<Planned> {
        let rates = EVIDENCE.iter().filter(|rate| rate.applies(hello)).map(Script::Rate);
        let threads = hello.has(Verb::Parallel).then_some(Script::Overlap);
        rates.chain(threads).map(|script| Planned(script, 0)).collect()
    }

    /// Within a stage the scenarios take turns, so that any count of cases tries them all.
    pub fn new(hello: &Hello, sizes: &Sizes) -> Plan {
        // A case builds its filter however short it is, so there are fewer where every filter is large.
        let thinning =
            sizes.all().first().map_or(1, |size| size.capacity().div_ceil(4 * QUICK_LOAD)) as u64;
        let scenarios: Vec<_> =
            SCENARIOS.iter().filter(|scenario| (scenario.applies)(hello)).collect();
        let mut scripts = Vec::new();
        for (place, (cases, _)) in
            TRANSFERS.iter().enumerate().filter(|_| hello.has(Verb::Transfer))
        {
            let shapes = Shape::all(hello.takes_text()).repeat(*cases);
            scripts.extend(shapes.into_iter().map(|shape| Script::Transfer(shape, place)));
        }
        if hello.has(Verb::Build) {
            let round = (8..=LISTS.1).flat_map(|bits| (1 << bits) - 1..=(1 << bits) + 1);
            let repeats =
                [0, 1, 0, 0, 0, 0, 0, 7].map(|repeats| if hello.duplicates { repeats } else { 0 });
            let lists =
                (0..SEEDS_FOR_A_LIST).flat_map(|seed| (0..=LISTS.0).map(move |keys| (keys, seed)));
            // The shortest lists come first, whatever their seed.
            let mut lists: Vec<_> = lists.map(|(keys, seed)| (keys, repeats[seed])).collect();
            lists.sort_by_key(|(keys, _)| *keys > 3);
            let lists = lists.into_iter().chain(round.map(|keys| (keys, 0)));
            scripts.extend(lists.map(|(keys, repeats)| Script::List(keys, repeats)));
        }
        // A plain transfer is about the saved bytes. Faults of one side alone are for its own audit.
        let stages =
            if hello.pairing.is_some_and(|pairing| !pairing.is_exact) { 0 } else { STAGES };
        let rates = OTHERS.iter().filter(|other| {
            other.applies(hello) && (hello.takes_text() || other.after != After::Churn)
        });
        let mut rates = [&AFTER_ANY_MOVES; RATES_AFTER_ANY_MOVES].into_iter().chain(rates);
        for stage in 0..stages {
            let count = |scenario: &Scenario| scenario.stages[stage].0.div_ceil(thinning);
            for turn in 0..scenarios.iter().map(|scenario| count(scenario)).max().unwrap_or(0) {
                let playing = scenarios.iter().filter(|scenario| turn < count(scenario));
                scripts.extend(playing.map(|scenario| Script::Moves(scenario, stage)));
                scripts.extend(rates.next().map(Script::Rate));
            }
            scripts.extend(rates.by_ref().map(Script::Rate));
        }
        // These come last, so that a fault that needs no threads has been reported by then.
        for (place, (cases, _)) in RACES.iter().enumerate().filter(|_| hello.has(Verb::Parallel)) {
            scripts.extend(vec![Script::Race(place); cases.div_ceil(thinning as usize)]);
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
        match self.0 {
            Script::Moves(scenario, _) => scenario.name,
            Script::Rate(Measurement { after: After::Growth(_), .. }) => "growth",
            Script::Rate(_) => "false positives",
            Script::List(..) => "lists",
            Script::Overlap | Script::Race(_) => "threads",
            Script::Transfer(..) => "transfers",
        }
    }

    /// Whether it needs the cores to itself.
    pub fn has_threads(self) -> bool {
        matches!(self.0, Script::Overlap | Script::Race(_))
    }

    /// The one shape of key that it takes from one filter to another.
    pub fn shape(self) -> Option<Shape> {
        if let Script::Transfer(shape, _) = self.0 { Some(shape) } else { None }
    }

    /// Whether it is worth a thread of its own.
    pub fn is_long(self) -> bool {
        match self.0 {
            Script::Moves(scenario, stage) => scenario.stages[stage].1 >= 4000,
            Script::List(keys, _) => keys > LISTS.0,
            _ => true,
        }
    }

    /// Plays it on a new filter. Another `luck` gives the same moves with other keys and another seed.
    pub fn play(
        self,
        held: &mut Held,
        sizes: &Sizes,
        chosen_tolerance: Option<f64>,
        mut rng: Rng,
        luck: u64,
        reach: &mut Reach,
    ) -> Play {
        let mut luck = Rng::with_seed(rng.u64(..) ^ luck);
        let (size, capacity, ops) = self.scale(held.hello, sizes, &mut rng);
        let laws = Laws { tolerance: Some(tolerance(chosen_tolerance, size)) };
        held.open(Setup::black_box(size, luck.u32(..)).under(laws))?;
        let mut trial = Trial::new(held, rng, luck.u64(..1_000_000), capacity, ops);
        let played = match self.0 {
            Script::Moves(scenario, _) => trial.pursue(scenario.aim, size),
            Script::Rate(measurement) => trial.measure(measurement),
            Script::List(keys, repeats) => trial.build(keys, repeats),
            Script::Overlap => trial.overlap(),
            Script::Race(_) => trial.race(),
            Script::Transfer(shape, _) => trial.transfer(shape),
        };
        let played = trial.finish(played).and_then(|()| trial.held.send());
        let Trial { held, reach: mut reached, .. } = trial;
        (reached.keys, reached.copies) = (held.holdings().most_keys, held.holdings().most_copies);
        // A shape promises no capacity, so that it refuses at once is no finding, but it has not been filled either.
        let has_refused_enough = held.refusals() > 0
            && held.hello.has(Verb::Add)
            && (size.sizing() != Sizing::Shape || reached.keys * 2 >= rated_load(size));
        reached.filled = if reached.keys >= rated_load(size) || has_refused_enough {
            size.capacity()
        } else {
            0
        };
        reached.capacities.insert(held.played().0.setup.size.capacity());
        reach.extend(reached);
        played
    }

    /// The size, the load and the ops of the case. The last stage fills whatever size it is given, if
    /// a case can, and goes deeper with each round.
    fn scale(self, hello: &Hello, sizes: &Sizes, rng: &mut Rng) -> (Size, usize, u64) {
        let fillable =
            |keys: usize, otherwise| if keys as u64 <= MOST_OPS { keys } else { otherwise };
        let whole = |size: Size| (size, size.capacity().min(QUICK_LOAD), MOST_OPS);
        match self.0 {
            Script::List(..) => whole(sizes.draw(&(0..=usize::MAX), rng)),
            Script::Overlap => whole(sizes.like(2000, 0.001)),
            Script::Race(place) => whole(sizes.draw(&RACES[place].1, rng)),
            Script::Transfer(_, place) => whole(sizes.draw(&TRANSFERS[place].1, rng)),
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
