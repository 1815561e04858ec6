//! Which scenarios run, at which capacities, and for how long.
//!
//! One round is about two million ops. Small filters come first: they reach their edges soonest,
//! and give the shortest cases.

use super::scenarios::*;
use super::trial::{Move, Trial};
use crate::subject::{Extra, Hello};
use std::ops::RangeInclusive;

pub(in crate::audit) const STAGES: usize = 3;

pub(super) struct Scenario {
    pub name: &'static str,
    pub play: Script,
    pub applies: fn(&Hello) -> bool,
    /// For each stage: how many trials, the most ops in each, and their capacities.
    pub stages: [(u64, u64, RangeInclusive<usize>); STAGES],
}

pub(super) enum Script {
    Moves(fn(&mut Trial) -> Move),
    /// Each trial is one of the measurements of false positives.
    Measurements,
}

const TINY: RangeInclusive<usize> = 4..=32;
const SMALL: RangeInclusive<usize> = 50..=100;
const MEDIUM: RangeInclusive<usize> = 50..=1024;
const LARGE: RangeInclusive<usize> = 2000..=16_384;
/// With 32-bit fingerprints, it takes this many keys and ten times the lookups to find a collision.
const HUGE: RangeInclusive<usize> = 30_000..=60_000;

pub(super) const SCENARIOS: [Scenario; 13] = [
    Scenario {
        name: "random",
        play: Script::Moves(random),
        applies: |_| true,
        stages: [(150, 1000, TINY), (8, 8000, MEDIUM), (1, 60_000, LARGE)],
    },
    Scenario {
        name: "hot keys",
        play: Script::Moves(hot_keys),
        applies: |hello| hello.duplicates,
        stages: [(12, 2500, TINY), (4, 4000, MEDIUM), (1, 140_000, LARGE)],
    },
    Scenario {
        name: "repeated probes",
        play: Script::Moves(repeated_probes),
        applies: |_| true,
        stages: [(20, 1000, TINY), (4, 10_000, MEDIUM), (1, 80_000, LARGE)],
    },
    Scenario {
        name: "colliding keys",
        play: Script::Moves(colliding_keys),
        applies: |_| true,
        stages: [(40, 2500, TINY), (6, 15_000, MEDIUM), (1, 700_000, HUGE)],
    },
    Scenario {
        name: "full",
        play: Script::Moves(full),
        applies: |_| true,
        stages: [(80, 2500, TINY), (6, 25_000, MEDIUM), (1, 150_000, LARGE)],
    },
    Scenario {
        name: "sliding window",
        play: Script::Moves(sliding_window),
        applies: |_| true,
        stages: [(2, 50_000, TINY), (1, 310_000, SMALL), (1, 60_000, LARGE)],
    },
    Scenario {
        name: "absent removes",
        play: Script::Moves(absent_removes),
        applies: |hello| hello.remove_absent,
        stages: [(40, 1000, TINY), (4, 6000, MEDIUM), (1, 30_000, LARGE)],
    },
    Scenario {
        name: "reload",
        play: Script::Moves(reload),
        applies: |hello| hello.has(Extra::Reload),
        stages: [(60, 1000, TINY), (8, 8000, MEDIUM), (1, 40_000, LARGE)],
    },
    Scenario {
        name: "merge",
        play: Script::Moves(merge),
        applies: |hello| hello.has(Extra::Merge),
        stages: [(60, 1000, TINY), (8, 8000, MEDIUM), (1, 40_000, LARGE)],
    },
    Scenario {
        name: "compact",
        play: Script::Moves(compact),
        applies: |hello| hello.has(Extra::Compact),
        stages: [(60, 1000, TINY), (8, 8000, MEDIUM), (1, 40_000, LARGE)],
    },
    Scenario {
        name: "all ops",
        play: Script::Moves(all_ops),
        applies: |hello| Extra::IN_CASES.iter().filter(|(op, _)| hello.has(*op)).count() > 1,
        stages: [(60, 1000, TINY), (4, 6000, MEDIUM), (0, 0, LARGE)],
    },
    Scenario {
        name: "odd keys",
        play: Script::Moves(odd_keys),
        applies: |_| true,
        stages: [(20, 500, TINY), (2, 3000, MEDIUM), (0, 0, LARGE)],
    },
    Scenario {
        name: "false positives",
        play: Script::Measurements,
        applies: |_| true,
        stages: [(1, 400_000, LARGE), (4, 400_000, LARGE), (0, 0, LARGE)],
    },
];
