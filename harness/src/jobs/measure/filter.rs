//! Measures one filter.

use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::judge::{Counted, End, Failure, Judge, Play, Rate, Timing};
use crate::spec::{Bulk, Hello, MAX_BULK, Op, Setup, Verb};
use crate::subject::Subject;
use std::sync::atomic::AtomicU64;

/// Each seed has a range of key numbers of this length. Its second half is never added.
const KEYS_OF_A_SEED: u64 = 8 * MAX_BULK;
const SEEDS: u64 = 1024;
/// A larger filter might pass the limit on saved bytes.
const MOST_KEYS_SAVED: u64 = 10_000_000;
const FIRST_LOOKUPS: u64 = 1024;
/// A rate near the line gets up to so many times the planned lookups, and one over it so many.
const PATIENCE: (u64, u64) = (16, 128);
/// Up to this many keys, a filter is cheap to overload, and too small to show in resident memory.
const SMALL: u64 = 100_000;
/// No table is rounded up to much more than twice its capacity, so a refusal is sought up to this many times.
const OVERLOAD: f64 = 2.5;

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub setup: Setup,
    /// Which of the row's filters it is.
    pub place: u64,
    pub filters: u64,
    pub lookups: u64,
}

pub(super) struct Measured {
    pub setup: Setup,
    pub is_declined: bool,
    pub rate: Option<Rate>,
    /// For each key, and how they were found.
    pub bits: Option<(f64, &'static str)>,
    pub first_refusal: Option<u64>,
    pub lost_keys: u64,
    pub add: Timing,
    pub hit: Timing,
    pub miss: Timing,
    pub remove: Timing,
    pub ops: u64,
    pub failures: Vec<Failure>,
}

/// What is found before the deadline is kept.
pub(super) fn measure(
    task: Task,
    subject: &Subject,
    deadline: Deadline,
    progress: &AtomicU64,
) -> Result<Measured> {
    let (rate, bits, first_refusal, lost_keys, add, hit, miss, remove, ops, failures) =
        Default::default();
    let mut found = Measured {
        setup: task.setup,
        is_declined: false,
        rate,
        bits,
        first_refusal,
        lost_keys,
        add,
        hit,
        miss,
        remove,
        ops,
        failures,
    };
    let mut judge = Counted::new(subject);
    (judge.deadline, judge.progress) = (deadline, Some(progress));
    match found.gather(task, &subject.hello, &mut judge) {
        Err(End::Error(error)) if !matches!(error, Error::Interrupted) => return Err(error),
        ended => found.is_declined = matches!(ended, Err(End::Declined)),
    }
    Ok(Measured { ops: judge.ops(), failures: judge.failures, ..found })
}

impl Measured {
    fn gather(&mut self, task: Task, hello: &Hello, judge: &mut Counted) -> Play {
        let first = u64::from(task.setup.seed.unwrap_or(0)) % SEEDS * KEYS_OF_A_SEED;
        let count = task.setup.size.capacity() as u64;
        let by_resident = task.place == 0 && count >= SMALL && !hello.has(Verb::Bytes);
        let before = by_resident
            .then(|| judge.driver().change_process())
            .and_then(|()| judge.driver().resident());
        judge.open(task.setup)?;
        let verb = if hello.has(Verb::Build) { Verb::Build } else { Verb::Add };
        self.add = judge.add(Bulk { verb, first, count })?;
        let held = judge.held.end - first;
        self.first_refusal = (held < count).then_some(held);
        if held == 0 {
            return Ok(());
        } else if task.place == 0 {
            self.bits = bytes(hello, judge, before)?
                .map(|(bytes, from)| (bytes as f64 * 8.0 / held as f64, from));
        }
        (self.lost_keys, self.hit) = judge.sweep(judge.held.clone())?;
        self.sample(task, judge, first + KEYS_OF_A_SEED / 2)?;
        if task.place > 0 || verb == Verb::Build || self.lost_keys > 0 {
            return Ok(());
        }
        // A filter without removal seldom refuses, and a large one would take long to show that it does not.
        if held == count && !hello.grows && (count <= SMALL || hello.has(Verb::Remove)) {
            let more = Bulk {
                verb,
                first: judge.held.end,
                count: (count as f64 * (OVERLOAD - 1.0)) as u64 + 64,
            };
            judge.add(more)?;
            self.first_refusal = (judge.held.end < more.end()).then(|| judge.held.end - first);
            self.lost_keys = judge.sweep(judge.held.clone())?.0;
        }
        if hello.has(Verb::Remove) {
            self.remove = judge.remove(count.min(SMALL))?;
        }
        Ok(())
    }

    /// It stops when it is amply too high, or when the row would be low enough if all filters were like it.
    fn sample(&mut self, task: Task, judge: &mut Counted, first: u64) -> Play {
        let mut done = 0;
        let is_over = |rate: &Option<Rate>| rate.as_ref().is_some_and(Rate::is_in_doubt);
        while done < task.lookups * if is_over(&self.rate) { PATIENCE.1 } else { PATIENCE.0 } {
            let left = if done < task.lookups { task.lookups - done } else { u64::MAX };
            let more = (done / 2).max(FIRST_LOOKUPS).min(left);
            self.miss += judge.look_up_new(first + done, more)?;
            (done, self.rate) = (done + more, judge.rate());
            let Some(rate) = self.rate.clone() else { continue };
            let all_alike =
                rate.clone().counted(rate.positives * task.filters, done * task.filters);
            if rate.is_too_high(true) || done >= task.lookups && all_alike.is_low_enough() {
                break;
            }
        }
        judge.judge_rate();
        Ok(())
    }
}

/// How much the filter takes, and how that is known. `before` is its process's memory without it.
fn bytes(
    hello: &Hello,
    judge: &mut Counted,
    before: Option<u64>,
) -> Play<Option<(u64, &'static str)>> {
    let resident = before.and_then(|before| judge.driver().resident()?.checked_sub(before));
    let [bytes, save] = [Verb::Bytes, Verb::Save].map(|verb| Op::new(verb, &[]));
    Ok(if hello.has(Verb::Bytes) {
        Some((judge.guarded(bytes.clone(), |driver| driver.read(&[bytes]))?[0][0] as u64, "bytes"))
    } else if hello.has(Verb::Save) && judge.held.end - judge.held.start <= MOST_KEYS_SAVED {
        Some((judge.guarded(save, |driver| driver.save())?.len() as u64, "save"))
    } else {
        resident.map(|bytes| (bytes, "resident"))
    })
}
