//! The cases that one thread runs in turn, and what came of them.

use super::{Progress, Shard};
use crate::deadline::Deadline;
use crate::generate::Program;
use crate::judge::{Failure, Ruling};
use crate::spec::Feature;
use crate::store::Finding;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// Of this many cases, one goes where the reported faults are, to see what lies beyond them.
const ONE_IN: u64 = 4;

/// What a reported fault needs.
pub(super) struct Trigger {
    pub feature: Feature,
    /// Meeting the fault again would cost too much, so no case goes there.
    pub is_barred: bool,
}

pub(crate) struct Piece<'a> {
    numbers: Range<u64>,
    shard: Option<Shard>,
    pub deadline: Deadline,
    triggers: &'a [Trigger],
    stops_at_a_failure: bool,
    is_paused: bool,
    pub(super) tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    pub cases: u64,
    pub skipped: u64,
    pub ops: u64,
    pub failures: Vec<Failed>,
    pub findings: Vec<Finding>,
}

/// A failure that waits to be examined.
pub(super) struct Failed {
    pub failure: Failure,
    /// How many failures it stands for.
    pub count: u64,
    /// The program that played its case.
    pub program: Option<Program>,
}

impl<'a> Piece<'a> {
    pub(super) fn new(
        numbers: Range<u64>,
        shard: Option<Shard>,
        deadline: Deadline,
        triggers: &'a [Trigger],
        stops_at_a_failure: bool,
    ) -> Piece<'a> {
        Piece {
            numbers,
            shard,
            deadline,
            triggers,
            stops_at_a_failure,
            is_paused: false,
            tally: Tally::default(),
        }
    }

    /// The number of the next case to run.
    pub fn next(&mut self) -> Option<u64> {
        if self.is_paused || self.deadline.has_passed() {
            return None;
        }
        self.numbers.find(|&number| self.shard.is_none_or(|shard| shard.takes(number)))
    }

    /// The cases that a pause or the deadline has kept back, and the last one if that did not end.
    pub(super) fn left(&self, has_ended: bool) -> Range<u64> {
        if has_ended && !self.is_paused && !self.deadline.has_passed() {
            return 0..0;
        }
        self.numbers.start.saturating_sub((!has_ended).into())..self.numbers.end
    }

    /// What this case should keep clear of, so that a reported fault does not hide another.
    pub fn to_avoid(&self, number: u64) -> Vec<Feature> {
        let is_steered = !xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes()).is_multiple_of(ONE_IN);
        let avoided = self.triggers.iter().filter(|trigger| is_steered || trigger.is_barred);
        avoided.map(|trigger| trigger.feature).collect()
    }

    pub fn count_ops(&mut self, ops: u64) {
        self.tally.ops += ops;
    }

    /// Counts one case.
    pub fn record(&mut self, ruling: Ruling) {
        self.record_played(ruling, None);
    }

    /// The same, for a case that may have come from a program.
    pub fn record_played(&mut self, ruling: Ruling, program: Option<Program>) {
        *if matches!(ruling, Ruling::Declined) {
            &mut self.tally.skipped
        } else {
            &mut self.tally.cases
        } += 1;
        ruling.failures().into_iter().for_each(|failure| self.fail_in(failure, &program));
    }

    pub fn fail(&mut self, failure: Failure) {
        self.fail_in(failure, &None);
    }

    fn fail_in(&mut self, failure: Failure, program: &Option<Program>) {
        // Each further hang would cost as long again, until the search can steer round it.
        self.is_paused |= self.stops_at_a_failure && !failure.class.is_lesser()
            || failure.class.kind().is_costly();
        // Two losses of one class may have different causes, and one rate may be far worse than another.
        let is_alike = |earlier: &&mut Failed| {
            earlier.failure.class == failure.class
                && !failure.class.is_loss()
                && !failure.class.is_statistical()
        };
        match self.tally.failures.iter_mut().find(is_alike) {
            Some(earlier) => earlier.count += 1,
            None => {
                self.tally.failures.push(Failed { failure, count: 1, program: program.clone() })
            }
        }
    }

    /// Counts one case that has its file already, and has failed.
    pub fn report(&mut self, findings: &[Finding]) {
        self.tally.cases += 1;
        self.tally.findings.extend_from_slice(findings);
    }
}

impl Progress {
    pub(super) fn advance(&self, tally: &Tally) {
        self.cases.fetch_add(tally.cases + tally.skipped, Relaxed);
        self.ops.fetch_add(tally.ops, Relaxed);
    }
}
