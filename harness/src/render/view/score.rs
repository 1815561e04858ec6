//! A case that cannot be stepped through, laid out to be read: threads have no one order, and keys
//! from a counter are too many to follow.

use super::names::Names;
use crate::spec::{Case, Holdings, Key, Kind, Op, Step, Verb};
use crate::store::Seen;
use serde::Serialize;

/// A longer column shows this many steps from each end, and as many of those on the lost key.
const STEPS_SHOWN: usize = 5;
/// A case with more stretches shows this many from each end.
const STRETCHES_SHOWN: usize = 4;

/// Steps that run alone, in one column, or threads with a column each.
#[derive(Serialize)]
pub(super) struct Stretch {
    threads: bool,
    columns: Vec<Vec<Line>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    Step { text: String, times: u32, refused: bool, on_the_lost_key: bool, missed: Option<Missed> },
    Gap { left_out: u64 },
}

/// A lookup that answered false for the lost key.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Missed {
    Surely,
    /// An older record does not say which of several it was.
    Perhaps,
}

/// What the columns are marked by.
struct Marks<'a> {
    lost: Option<&'a Key>,
    refused: &'a [u64],
    /// The numbers of the lookups of which one answered false.
    misses: Vec<u64>,
    names: &'a Names,
}

/// A step, with the number of its last op.
type Numbered<'a> = (&'a Step, u64);

/// `None` for a case that has a trace.
pub(super) fn score(case: &Case, seen: Option<&Seen>, names: &Names) -> Option<Vec<Stretch>> {
    if !case.uses(Verb::Parallel) && !case.is_bulk() {
        return None;
    }
    let loses = seen.is_some_and(|seen| seen.kind == Kind::LostKey);
    let lost = case.last_op().and_then(Op::key).filter(|_| loses);
    let refused = seen.map_or(&[][..], |seen| &seen.refused);
    let misses = seen.zip(lost).map(|(seen, key)| misses(case, seen, key)).unwrap_or_default();
    let (marks, all) = (Marks { lost, refused, misses, names }, stretches(case));
    let gap = |stretches: &[(bool, Vec<Vec<Numbered>>)]| {
        let steps = stretches.iter().flat_map(|(_, columns)| columns.iter().flatten());
        let left_out = steps.map(|(step, _)| u64::from(step.times)).sum();
        Stretch { threads: false, columns: vec![vec![Line::Gap { left_out }]] }
    };
    let middle = STRETCHES_SHOWN..all.len().saturating_sub(STRETCHES_SHOWN);
    let shown = all.iter().enumerate().filter_map(|(index, (threads, columns))| {
        if middle.contains(&index) {
            return (index == middle.start).then(|| gap(&all[middle.clone()]));
        }
        let columns = columns.iter().map(|steps| column(steps, &marks)).collect();
        Some(Stretch { threads: *threads, columns })
    });
    Some(shown.collect())
}

fn misses(case: &Case, seen: &Seen, lost: &Key) -> Vec<u64> {
    let mut holdings = Holdings::default();
    let mut in_threads = Vec::new();
    for ((op, outcome), number) in case.ops_with(&seen.refused).zip(1..) {
        holdings.record(op, outcome);
        let is_due = op.verb() == Verb::Has && op.key() == Some(lost) && holdings.copies(lost) > 0;
        in_threads.extend((is_due && holdings.thread_owns(lost).is_some()).then_some(number));
    }
    let is_a_threads = seen.momentary || seen.summary.starts_with("a thread");
    match seen.missed_at {
        None if is_a_threads => in_threads,
        known => vec![known.unwrap_or(case.length())],
    }
}

/// Each with whether it is of threads.
fn stretches(case: &Case) -> Vec<(bool, Vec<Vec<Numbered<'_>>>)> {
    let (mut all, mut done) = (vec![(false, vec![Vec::new()])], 0);
    for step in &case.steps {
        done += u64::from(step.times);
        let (threads, columns) = all.last_mut().expect("there is a first");
        match step.op.verb() {
            Verb::Parallel if *threads => columns.push(Vec::new()),
            verb @ (Verb::Parallel | Verb::Join) => {
                all.push((verb != Verb::Join, vec![Vec::new()]))
            }
            _ => columns.last_mut().expect("there is a first").push((step, done)),
        }
    }
    all.retain(|(_, columns)| columns.iter().any(|steps| !steps.is_empty()));
    all
}

fn column(steps: &[Numbered], Marks { lost, refused, misses, names }: &Marks) -> Vec<Line> {
    let (mut lines, mut room) = (Vec::new(), STEPS_SHOWN);
    for (index, &(Step { op, times }, last)) in steps.iter().enumerate() {
        let on_the_lost_key = lost.is_some_and(|key| op.keys().contains(key));
        let at_an_end = index < STEPS_SHOWN || steps.len() - index <= STEPS_SHOWN;
        let is_a_miss = misses.iter().any(|&op| op <= last && last - op < u64::from(*times));
        let missed =
            is_a_miss.then_some(if misses.len() > 1 { Missed::Perhaps } else { Missed::Surely });
        if at_an_end || on_the_lost_key && room > 0 || is_a_miss && misses.len() == 1 {
            room = room.saturating_sub(usize::from(!at_an_end));
            let refused = refused.binary_search(&last).is_ok();
            lines.push(Line::Step {
                text: names.op(op),
                times: *times,
                refused,
                on_the_lost_key,
                missed,
            });
        } else if let Some(Line::Gap { left_out }) = lines.last_mut() {
            *left_out += u64::from(*times);
        } else {
            lines.push(Line::Gap { left_out: u64::from(*times) });
        }
    }
    lines
}
