//! What every trace has: the steps of its case, and a choice of the ops that get a frame.

use crate::spec::{Case, Op};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;

/// The most ops of a case that get a frame, and the fewest that a long case is cut down to.
pub(in crate::render::view) const MOST_FRAMES: u64 = 300;
pub(in crate::render::view) const FEWEST_FRAMES: u64 = 48;
/// A longer case lists this many steps from each end.
const STEPS_LISTED: usize = 10;

#[derive(Serialize)]
pub(in crate::render::view) struct Trace {
    pub(super) length: u64,
    pub(super) steps: Vec<Listed>,
    /// The op at which things go wrong. It always has a frame.
    pub moment: Option<u64>,
    /// The frames, and in `picture` whether they show counters or keys.
    #[serde(flatten)]
    pub(super) picture: Value,
}

/// One step of the case, with the numbers of its first and last op.
#[derive(Serialize)]
pub(super) struct Listed {
    text: String,
    first: u64,
    last: u64,
}

pub(super) fn listed(case: &Case, describe: impl Fn(&Op) -> String) -> Vec<Listed> {
    let mut done = 0;
    let list = case.steps.iter().enumerate().filter_map(|(index, step)| {
        let first = done + 1;
        done += u64::from(step.times);
        let at_an_end = index < STEPS_LISTED || case.steps.len() - index <= STEPS_LISTED;
        at_an_end.then(|| Listed { text: describe(&step.op), first, last: done })
    });
    list.collect()
}

/// The ops that get a frame: all, or else those near the ends and the moment, and an even spread.
pub(super) fn framed(
    length: u64,
    moment: Option<u64>,
    steps: &[Listed],
    frames: u64,
) -> BTreeSet<u64> {
    if length <= frames {
        return (1..=length).collect();
    }
    let (reach, spread) = (frames / 8, frames / 2);
    let near = |op: u64| op.saturating_sub(reach).max(1)..=(op + reach).min(length);
    let windows = [0, length].into_iter().chain(moment).flat_map(near);
    let even = (1..=spread).map(|part| length * part / spread);
    windows.chain(even).chain(steps.iter().map(|step| step.last)).collect()
}
