//! The laws that watch a session. Each is told of every op, and says when the filter breaks it.

mod answers;
mod counters;
pub(super) mod counts;
mod demands;
mod held;
pub(super) mod twin;

pub(super) use answers::Answers;
pub(super) use counters::{Counters, Origin};
pub(crate) use demands::{Demand, Demands};
pub(super) use held::HeldKeys;

use super::{Class, Detail};
use crate::spec::{Holdings, Op, Outcome, Role, Setup};

/// Counters that are exact only below this height stick in ordinary use.
const ROOMY_COUNTERS: u32 = 7;

/// One op that a filter has answered.
pub(super) struct Event<'a> {
    /// Counted from 1.
    pub number: u64,
    pub op: &'a Op,
    pub outcome: Outcome,
    pub role: Role,
    /// What it gave besides its result.
    pub numbers: &'a [usize],
    /// As they are after it.
    pub holdings: &'a Holdings,
    pub setup: &'a Setup,
    /// The subject takes only integers, and may use them with no hash of its own.
    pub items_are_hashed: bool,
}

/// A law is broken at the op with this number.
pub(super) struct Breach {
    pub number: u64,
    pub class: Class,
    pub detail: Detail,
}

impl Breach {
    pub fn new(number: u64, class: Class, message: String) -> Breach {
        Breach { number, class, detail: Detail::Message(message) }
    }
}

impl Event<'_> {
    /// Whether what the filter holds is known exactly. A filter that works its answers out from its
    /// counters cannot give them exactly once one has stuck, so this is false wherever that is likely.
    fn is_exactly_known(&self) -> bool {
        let (filter, capacity) = (self.holdings.filter(), self.setup.size.capacity());
        let may_have_stuck = |counts_to: u32| {
            let is_crowded = filter.past.most_keys > capacity && counts_to < u32::from(u8::MAX) - 1;
            filter.past.most_copies > counts_to / 2 || counts_to < ROOMY_COUNTERS || is_crowded
        };
        !filter.past.is_unclear
            && (filter.past.most_keys == 0
                || !self.setup.laws.counts_to.is_some_and(may_have_stuck))
    }
}
