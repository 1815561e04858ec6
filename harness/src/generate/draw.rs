//! Draws the programs of an audit. A seed and a number give the same program on any machine.

use super::moves::{Move, Source};
use super::scenarios::{
    EVIDENCE, LONG_RUNS, MOST_OPS, Mixing, SCENARIOS, SHAPES_OF_KEY, STAGES, Scenario, Styles,
};
use super::sizes::Rates;
use super::{Program, Sizes, Style, one_of, spread};
use crate::spec::{Hello, KeyType, Setup, Verb, Verbs};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use strum::VariantArray;

/// Where a short history begins: most often in a new filter.
const OPENINGS: [&[Move]; 8] = [
    &[],
    &[],
    &[],
    &[],
    &[Move::Fill(0, 3)],
    &[Move::Fill(4, 4)],
    &[Move::Fill(1, 2), Move::Empty],
    &[Move::Overfill],
];
/// A program that repeats its aim has about this many moves.
const MOVES_OF_A_LAP: usize = 60;
/// A program of more ops spends them on its aim, and always runs on past a lost key.
const LONG_PROGRAM: u64 = 10_000;
/// A program builds its filter however short it is, so there are fewer where every filter is larger than this.
const CHEAP_CAPACITY: usize = 40_000;
/// The long runs double with each round, up to this many times.
const MOST_DOUBLINGS: u64 = 16;

/// The programs of one round, in order: the evidence, the rest of the quick audit, and the rest.
pub(crate) struct Sequence {
    entries: Vec<Entry>,
    pub evidence: u64,
    pub quick: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    scenario: &'static Scenario,
    stage: usize,
    /// How many programs of this scenario come before it in its stage.
    turn: usize,
}

pub(crate) struct Drawn {
    pub scenario: &'static str,
    pub program: Program,
    /// Its keys, if it shows what becomes of one shape of key.
    pub shape: Option<String>,
}

impl Sequence {
    /// Within a stage each scenario is spread evenly, so that any count of cases tries them all.
    pub fn new(hello: &Hello, sizes: &Sizes) -> Sequence {
        let thinning = sizes
            .round()
            .iter()
            .map(|size| size.capacity())
            .min()
            .unwrap_or(1)
            .div_ceil(CHEAP_CAPACITY) as u64;
        let stage_of = |scenarios: &'static [Scenario], stage: usize| {
            let mut entries = Vec::new();
            for scenario in scenarios.iter().filter(|scenario| (scenario.applies)(hello)) {
                let each = if scenario.styles == Styles::Each {
                    every_style(hello, scenario).len()
                } else {
                    1
                };
                let count = scenario.stages[stage].0.div_ceil(thinning.max(1)) as usize * each;
                let has_threads = scenario.aim.contains(&Move::Threads);
                entries.extend((0..count).map(|turn| {
                    ((has_threads, (turn << 32) / count), Entry { scenario, stage, turn })
                }));
            }
            // Threads come last, so that a fault that needs none has been reported by then.
            entries.sort_by_key(|(place, _)| *place);
            entries.into_iter().map(|(_, entry)| entry)
        };
        let mut entries = Vec::from_iter(stage_of(&EVIDENCE, 0));
        let evidence = entries.len() as u64;
        entries.extend(stage_of(&SCENARIOS, 0));
        let quick = entries.len() as u64;
        entries.extend((1..STAGES).flat_map(|stage| stage_of(&SCENARIOS, stage)));
        entries.extend(stage_of(&LONG_RUNS, STAGES - 1));
        Sequence { entries, evidence, quick }
    }

    pub fn round(&self) -> u64 {
        self.entries.len() as u64
    }

    fn entry(&self, number: u64) -> Entry {
        self.entries[(number % self.round()) as usize]
    }

    /// Whether that program needs the cores to itself.
    pub fn has_threads(&self, number: u64) -> bool {
        self.entry(number).scenario.aim.contains(&Move::Threads)
    }

    /// Whether that program is worth a thread of its own.
    pub fn is_long(&self, number: u64) -> bool {
        let Entry { scenario, stage, .. } = self.entry(number);
        let (_, ops, capacities) = &scenario.stages[stage];
        *ops >= LONG_PROGRAM && *capacities.end() > 1000
    }

    /// How many shapes of key the quick audit tries.
    pub fn shapes(&self) -> usize {
        self.entries.iter().filter(|entry| entry.scenario.name == SHAPES_OF_KEY).count()
    }

    pub fn draw(&self, number: u64, seed: u64, hello: &Hello, sizes: &Sizes) -> Drawn {
        let (Entry { scenario, stage, turn }, round) = (self.entry(number), number / self.round());
        let rng =
            &mut Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), seed));
        let (count, ops, capacities) = &scenario.stages[stage];
        let (keys, style) = match scenario.styles {
            Styles::Each => every_style(hello, scenario)[turn % every_style(hello, scenario).len()],
            Styles::Only(style) => (None, style),
            Styles::Any if rng.bool() => (any_key_type(hello, rng), one_of(rng, Style::VARIANTS)),
            _ => (any_key_type(hello, rng), one_of(rng, Style::PLAIN)),
        };
        let mut size = sizes.draw(capacities, scenario.rates, turn, rng);
        // With no rate to ask for, a filter may well have one size whatever its capacity.
        if hello.sizing == Sizing::Capacity && scenario.aim.contains(&Move::Sample) {
            size = sizes.like(size.capacity().min(1000), 0.01);
        }
        let mut most_load = size.capacity().min(*capacities.end());
        let mut most_ops = *ops;
        if hello.has(Verb::Build)
            && !matches!(scenario.rates, Rates::Each(_))
            && *count as usize > *capacities.end()
        {
            most_load = capacities.start() + turn % capacities.clone().count();
            size = sizes.of(most_load.max(1), size.nominal_rate().unwrap_or(0.01));
        } else if *count == 1 && stage + 1 == STAGES && size.capacity() as u64 <= MOST_OPS {
            // A long run fills whatever size it is given, and goes deeper with each round.
            most_load = size.capacity();
            most_ops = MOST_OPS.min(
                (ops * most_load.div_ceil(*capacities.end()) as u64) << round.min(MOST_DOUBLINGS),
            );
        } else if size.capacity() as u64 > MOST_OPS {
            most_load = most_load.min(CHEAP_CAPACITY);
        }
        let program = Program {
            setup: Setup { keys, ..Setup::black_box(size, rng.u32(..)) },
            most_load,
            most_ops,
            first_key: rng.u64(..1_000_000),
            seed: rng.u64(..1 << 32),
            repeats: scenario.mixing == Mixing::Between,
            runs_past_a_loss: most_ops > LONG_PROGRAM
                || scenario.aim.contains(&Move::Sample)
                || rng.u8(..4) == 0,
            moves: [vec![Move::Style(style)], moves(scenario, turn, hello.verbs(), most_ops, rng)]
                .concat(),
        };
        let shape = format!(
            "{}{}",
            <&str>::from(style),
            keys.map(|keys| format!(" {keys}")).unwrap_or_default()
        );
        Drawn {
            scenario: scenario.name,
            program,
            shape: (scenario.name == SHAPES_OF_KEY).then_some(shape),
        }
    }
}

pub(super) fn any_key_type(hello: &Hello, rng: &mut Rng) -> Option<KeyType> {
    hello.other_keys.get(rng.usize(..hello.other_keys.len() * 2 + 1)).copied()
}

/// Each style in the subject's own type of key, and those that are not only text in its other types.
fn every_style(hello: &Hello, scenario: &Scenario) -> Vec<(Option<KeyType>, Style)> {
    let is_for_a_rate = scenario.aim.contains(&Move::Sample);
    let of_type = |keys: Option<KeyType>| {
        let suits = move |style: &Style| {
            style.suits(if keys.is_some() { KeyType::Integer } else { hello.keys })
                && (!is_for_a_rate
                    || style.is_endless() && (hello.takes_text() || *style == Style::Random))
        };
        Style::VARIANTS.iter().copied().filter(suits).map(move |style| (keys, style))
    };
    [None].into_iter().chain(hello.other_keys.iter().copied().map(Some)).flat_map(of_type).collect()
}

fn moves(
    scenario: &Scenario,
    turn: usize,
    verbs: Verbs,
    most_ops: u64,
    rng: &mut Rng,
) -> Vec<Move> {
    let (aim, mut moves) = (scenario.aim, Vec::new());
    match scenario.mixing {
        Mixing::None => moves.extend(aim.iter().map(|aimed| match aimed {
            Move::DamageInTurn(_) => Move::DamageInTurn(turn),
            other => other.clone(),
        })),
        Mixing::Between => {
            let mix = Mix::draw(verbs, most_ops <= LONG_PROGRAM && rng.bool(), rng);
            while moves.len() < MOVES_OF_A_LAP {
                for aimed in aim {
                    moves.push(aimed.clone());
                    moves.extend((0..rng.u8(..4)).map(|_| mix.one(rng)));
                }
            }
        }
        Mixing::Singles(most) | Mixing::Any(most) => {
            let (first, rest) = aim.split_at(aim.len().min(1));
            // Half of the histories that may be rated keep to no promise, so that they can have copies.
            moves.extend_from_slice(if scenario.mixing == Mixing::Singles(most) && rng.bool() {
                &[]
            } else {
                first
            });
            moves.extend_from_slice(if aim.is_empty() || rng.u8(..8) == 0 {
                one_of(rng, &OPENINGS)
            } else {
                &[]
            });
            let mix = Mix::draw(verbs, scenario.mixing == Mixing::Any(most), rng);
            moves.extend((0..spread(rng, 4, most)).map(|_| mix.one(rng)));
            moves.extend((rng.u8(..16) == 0).then_some(Move::Repeat));
            moves.extend(rest.first().map(|_| Move::Style(Style::Random)));
            moves.extend_from_slice(rest);
        }
    }
    moves
}

/// One program's own odds for each move. Many are zero, since a move that is left out cannot undo another.
pub(super) struct Mix(Vec<Vec<Move>>);

impl Mix {
    pub fn draw(verbs: Verbs, with_longer_moves: bool, rng: &mut Rng) -> Mix {
        const SELDOM: &[usize] = &[0, 0, 0, 0, 0, 0, 0, 1];
        let (mut groups, has_several_filters) = (Vec::new(), rng.u8(..6) == 0);
        for all in Move::singles(verbs.iter()) {
            let mut group = all[..1].to_vec();
            for single in all {
                let weight =
                    one_of(rng, if single.has_an_odd_key() { SELDOM } else { &[0, 0, 1, 3] });
                group.extend(vec![single; weight]);
            }
            let weights: &[usize] = match group[0] {
                // Adds are never turned off: without them there is nothing to lose.
                Move::Add(_) => {
                    group.push(Move::Add(Source::New));
                    &[1, 2, 4]
                }
                Move::Optional(verb) if verb.takes_a_filter() => {
                    if has_several_filters {
                        &[0, 1, 1]
                    } else {
                        &[0]
                    }
                }
                Move::Optional(Verb::Len | Verb::Count) => &[0, 0, 1],
                Move::Optional(verb) if !verb.changes_the_filter() => SELDOM,
                Move::RemoveAbsent(_) | Move::Optional(_) => &[0, 0, 1, 1, 2],
                _ => &[0, 1, 2, 4],
            };
            groups.extend(vec![group; one_of(rng, weights)]);
        }
        let mut longer: Vec<_> = Move::longer(rng).collect();
        longer.retain(|_| with_longer_moves && rng.u8(..4) == 0);
        groups
            .extend(vec![longer.clone(); if longer.is_empty() { 0 } else { one_of(rng, &[1, 4]) }]);
        Mix(groups)
    }

    pub fn one(&self, rng: &mut Rng) -> Move {
        let group = &self.0[rng.usize(..self.0.len())];
        one_of(rng, group)
    }
}
