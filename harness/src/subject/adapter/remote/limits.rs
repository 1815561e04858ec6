//! How much time and memory a request gets.

use super::Remote;
use crate::spec::{Op, Verb};
use crate::subject::Pace;
use crate::subject::adapter::process::Patience;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

/// An op on the whole filter gets the limit again for each so many earlier ops or listed keys,
const OPS_TO_AN_EXTRA_LIMIT: usize = 1000;
/// up to so many times.
const MOST_EXTRA_LIMITS: usize = 20;
/// A `bulk` build gets the limit again for each so many keys.
const BUILT_KEYS_TO_A_LIMIT: u64 = 20_000;
/// A filter gets the time limit again for each so many keys of its capacity,
const KEYS_OF_A_LARGE_FILTER: usize = 1 << 20;
/// and this much more memory.
const MIB_FOR_A_LARGE_FILTER: u64 = 256;
/// A request with many ops that takes this long is suspected of holding one that hangs.
const SUSPICIOUS_TIME: Duration = Duration::from_millis(1500);
/// Once a verb has hung, its ops in the search get this share of the limit. Findings get all of it.
const HURRIED_SHARE: u32 = 25;
/// They get at least this long, since processor time is counted coarsely,
const LEAST_HURRIED_TIME: Duration = Duration::from_millis(100);
/// and at least this many times as long as the slowest of them that was answered.
const TIMES_THE_SLOWEST: u32 = 4;
/// A request with many ops then gets this many hurried limits.
const HURRIED_LIMITS_FOR_MANY: u32 = 3;

/// What all of an adapter's processes have shown about the time that each verb takes.
#[derive(Default)]
pub(crate) struct Timings(Mutex<BTreeMap<Verb, Timing>>);

#[derive(Clone, Copy, Default)]
struct Timing {
    /// One of its ops has used the full limit. Waiting that long again would tell nothing new.
    has_hung: bool,
    slowest_answer: Duration,
}

impl Timings {
    pub(super) fn note_hang(&self, verb: Verb) {
        self.lock().entry(verb).or_default().has_hung = true;
    }

    pub(super) fn note_answer(&self, verb: Verb, took: Duration) {
        let mut timings = self.lock();
        let timing = timings.entry(verb).or_default();
        timing.slowest_answer = timing.slowest_answer.max(took);
    }

    /// The shortened limit, if any of these verbs has hung.
    fn hurried(&self, mut verbs: impl Iterator<Item = Verb>, limit: Duration) -> Option<Duration> {
        let timings = self.lock();
        let timing = verbs.find_map(|verb| timings.get(&verb).filter(|it| it.has_hung))?;
        let least = LEAST_HURRIED_TIME.max(timing.slowest_answer * TIMES_THE_SLOWEST);
        Some(least.max(limit / HURRIED_SHARE))
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Verb, Timing>> {
        self.0.lock().expect("no thread panics with the lock")
    }
}

impl Remote {
    /// The time after which this op has hung.
    pub(super) fn limit_for(&self, op: &Op) -> Duration {
        let full = self.full_limit_for(op);
        self.hurried([op.verb()].into_iter()).map_or(full, |hurried| hurried.min(full))
    }

    /// The time after which one of these ops has hung, if all the others take no time.
    pub(super) fn limit_for_any<'a>(&self, ops: impl Iterator<Item = &'a Op> + Clone) -> Duration {
        let full = ops.clone().map(|op| self.full_limit_for(op)).max().unwrap_or_default();
        let hurried = self.hurried(ops.map(Op::verb));
        hurried.map_or(full, |hurried| full.min(hurried.saturating_mul(HURRIED_LIMITS_FOR_MANY)))
    }

    /// The time after which a request with these verbs is traced, to see whether it is only slow.
    pub(super) fn suspicious_time(&self, verbs: impl Iterator<Item = Verb>) -> Duration {
        let timeout = self.pool.adapter.limits.time;
        if self.is_catching_up {
            return self.with_allowances(timeout);
        }
        let usual = self.with_allowances(timeout.min(SUSPICIOUS_TIME));
        let hurried = self.hurried(verbs);
        hurried.map_or(usual, |hurried| usual.min(hurried.saturating_mul(HURRIED_LIMITS_FOR_MANY)))
    }

    /// The time that `new` gets.
    pub(super) fn limit_for_new(&self) -> Duration {
        self.for_its_size(self.pool.adapter.limits.time)
    }

    pub(super) fn patience(&self, limit: Duration) -> Patience {
        Patience { busy: limit, idle: limit, memory_mib: self.memory_mib() }
    }

    pub(super) fn memory_mib(&self) -> u64 {
        let more = u64::from(self.largeness()) * MIB_FOR_A_LARGE_FILTER;
        self.pool.adapter.limits.memory_mib.saturating_add(more)
    }

    fn full_limit_for(&self, op: &Op) -> Duration {
        // A reload, merge or compaction works through every key, so a fuller filter gets longer.
        let keys = match op {
            Op::Bulk(bulk) if bulk.verb == Verb::Build => return self.limit_for_build(bulk.count),
            _ if op.key().is_some() || matches!(op.verb(), Verb::Bulk | Verb::Parallel) => 0,
            _ => self.history.outcomes.len() + op.keys().len(),
        };
        let extra = (keys / OPS_TO_AN_EXTRA_LIMIT).min(MOST_EXTRA_LIMITS);
        self.with_allowances(self.pool.adapter.limits.time.saturating_mul(1 + extra as u32))
    }

    /// A build cannot be cut into parts, so its limit has no upper bound.
    fn limit_for_build(&self, keys: u64) -> Duration {
        let limits = u32::try_from(1 + keys / BUILT_KEYS_TO_A_LIMIT).unwrap_or(u32::MAX);
        self.with_allowances(self.pool.adapter.limits.time.saturating_mul(limits))
    }

    /// A filter that grows may do all of its earlier work again in one op, which is no hang.
    fn with_allowances(&self, limit: Duration) -> Duration {
        self.for_its_size(limit).saturating_add(self.history.spent * 2)
    }

    fn hurried(&self, verbs: impl Iterator<Item = Verb>) -> Option<Duration> {
        if self.pace == Pace::Confirming || self.is_catching_up {
            return None;
        }
        let hurried = self.pool.timings.hurried(verbs, self.pool.adapter.limits.time)?;
        Some(self.for_its_size(hurried))
    }

    fn for_its_size(&self, limit: Duration) -> Duration {
        limit.saturating_mul(1 + self.largeness())
    }

    fn largeness(&self) -> u32 {
        self.setup.map_or(0, |setup| setup.size.capacity() / KEYS_OF_A_LARGE_FILTER) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_secs(5);

    #[test]
    fn only_a_verb_that_has_hung_is_hurried_and_never_below_what_it_is_known_to_need() {
        let timings = Timings::default();
        let hurried = |verb| timings.hurried([verb].into_iter(), LIMIT);
        timings.note_answer(Verb::Reload, Duration::from_secs(4));
        timings.note_hang(Verb::Add);
        assert_eq!(hurried(Verb::Reload), None);
        assert_eq!(hurried(Verb::Add), Some(Duration::from_millis(200)));
        timings.note_answer(Verb::Add, Duration::from_millis(300));
        assert_eq!(hurried(Verb::Add), Some(Duration::from_millis(1200)));
    }
}
