//! The items that a walk tries.
//!
//! Under the contract, items repeat with the period `m * (m - 1)`. An *alias* of an item is a larger
//! one with the same remainder, which a filter that drops high bits treats otherwise.

use crate::judge::Model;
use crate::spec::Key;
use indexmap::IndexMap;

/// Items that have the same positions.
pub(super) struct Class {
    pub positions: Vec<usize>,
    pub items: Vec<u64>,
}

fn period(m: u64) -> u64 {
    m * (m - 1)
}

/// The least item from `floor` up that has this remainder.
fn alias(remainder: u64, floor: u64, period: u64) -> u64 {
    floor + (remainder + period - floor % period) % period
}

/// Each remainder, and an alias of it above 2^32.
pub(super) fn for_every_state(model: &Model) -> Vec<Class> {
    classes(model, &[1 << 32])
}

/// Also an alias above each other power of two, and the last one below 2^64.
pub(super) fn for_the_empty_filter(model: &Model) -> Vec<Class> {
    let last = u64::MAX - period(model.oracle.counters().len() as u64) + 1;
    classes(model, &(1..64).map(|bits| 1 << bits).chain([last]).collect::<Vec<_>>())
}

fn classes(model: &Model, floors: &[u64]) -> Vec<Class> {
    let period = period(model.oracle.counters().len() as u64);
    let mut classes = IndexMap::<_, Vec<u64>>::new();
    for &floor in [0].iter().chain(floors) {
        for item in (0..period).map(|remainder| alias(remainder, floor, period)) {
            let positions = model.oracle.positions(&model.probes(&Key::Item(item)));
            classes.entry(positions).or_default().push(item);
        }
    }
    classes.into_iter().map(|(positions, items)| Class { positions, items }).collect()
}

/// Three verbs, on each remainder and its alias.
pub(super) fn ops_in_a_state(m: u64) -> u64 {
    3 * 2 * period(m)
}

pub(super) fn assumption(m: u64) -> String {
    let period = period(m);
    format!(
        "The items were 0 to {}, and {period} from 2^32 up. Any other is assumed to act like its remainder by {period}.",
        period - 1
    )
}
