//! A case as frames to step through. However long the case, the frames are few.

mod counters;
mod keys;

pub(super) use counters::{Beside, Board};
pub(super) use keys::timeline;

use crate::spec::{Case, Op};
use serde::Serialize;
use std::collections::BTreeSet;

/// The most ops of a case that get a frame, and the fewest that a long case is cut down to.
pub(super) const MOST_FRAMES: u64 = 300;
pub(super) const FEWEST_FRAMES: u64 = 48;
/// A longer case lists this many steps from each end.
const STEPS_LISTED: usize = 10;

#[derive(Serialize)]
pub(super) struct Trace {
    length: u64,
    steps: Vec<Listed>,
    /// The op at which things go wrong. It always has a frame.
    pub moment: Option<u64>,
    #[serde(flatten)]
    picture: Picture,
}

#[derive(Serialize)]
#[serde(tag = "picture", rename_all = "lowercase")]
enum Picture {
    Counters(counters::Frames),
    Keys(keys::Frames),
}

/// One step of the case, with the numbers of its first and last op.
#[derive(Serialize)]
struct Listed {
    text: String,
    first: u64,
    last: u64,
}

fn listed(case: &Case, describe: impl Fn(&Op) -> String) -> Vec<Listed> {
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
fn framed(length: u64, moment: Option<u64>, steps: &[Listed], frames: u64) -> BTreeSet<u64> {
    if length <= frames {
        return (1..=length).collect();
    }
    let (reach, spread) = (frames / 8, frames / 2);
    let near = |op: u64| op.saturating_sub(reach).max(1)..=(op + reach).min(length);
    let windows = [0, length].into_iter().chain(moment).flat_map(near);
    let even = (1..=spread).map(|part| length * part / spread);
    windows.chain(even).chain(steps.iter().map(|step| step.last)).collect()
}
