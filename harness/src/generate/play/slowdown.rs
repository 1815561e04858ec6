//! Notices a filter that slows down without end as it fills, so that one program cannot take hours.

use crate::judge::{Judge, Session};
use std::time::{Duration, Instant};

const OPS_TO_A_CLOCK_READING: u64 = 512;
/// A crawl is this long a time, in which ops take this long and this many times as long as the first did.
const CRAWL: Duration = Duration::from_secs(8);
const SLOW_OP: Duration = Duration::from_micros(300);
const TIMES_SLOWER: u32 = 20;

pub(super) struct Slowdown {
    next_reading: u64,
    /// The start of a stretch of ops: the time, the ops spent before it, and the subject's processor time.
    start: Instant,
    ops_before: u64,
    processor_time: Option<Duration>,
    /// The time of one op in the first stretch.
    usual_op: Option<Duration>,
}

impl Slowdown {
    pub fn new() -> Slowdown {
        Slowdown {
            next_reading: OPS_TO_A_CLOCK_READING,
            start: Instant::now(),
            ops_before: 0,
            processor_time: None,
            usual_op: None,
        }
    }

    #[inline]
    pub fn is_a_crawl(&mut self, spent: u64, session: &mut Session) -> bool {
        spent >= self.next_reading && self.read_the_clocks(spent, session)
    }

    fn read_the_clocks(&mut self, spent: u64, session: &mut Session) -> bool {
        self.next_reading = spent + OPS_TO_A_CLOCK_READING;
        let (took, ops) = (self.start.elapsed(), (spent - self.ops_before) as f64);
        // Ops wait to be sent in batches, so the first few have taken no time yet.
        let answered = session.played().1.len();
        if answered >= OPS_TO_A_CLOCK_READING as usize {
            self.usual_op.get_or_insert_with(|| took.div_f64(answered as f64));
        }
        if took < CRAWL {
            return false;
        }
        let allowed = SLOW_OP.max(self.usual_op.unwrap_or(took) * TIMES_SLOWER).mul_f64(ops);
        // A busy machine is no crawl, so an adapter is judged by its processor time, from the second stretch on.
        let now = session.driver().processor_time();
        let used = now.map_or(Some(took), |now| Some(now.saturating_sub(self.processor_time?)));
        (self.start, self.ops_before, self.processor_time) = (Instant::now(), spent, now);
        used.is_some_and(|used| used > allowed)
    }
}
