//! Removing an absent item takes counts away from the items that share its first positions.

use super::filter::{Fault, Walk, divergence};
use crate::Entry;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct NonAtomicRemove;

impl Fault for NonAtomicRemove {
    const ENTRY: Entry = divergence(
        "non-atomic-remove",
        "lowers counters as it walks, and gives up at the first zero",
    );

    fn remove(&mut self, counters: &mut [u8], walk: Walk) -> bool {
        for p in walk.distinct() {
            if counters[p] == 0 {
                return false; // FAULT: the counters before this one have been lowered already.
            }
            Self::lower(counters, p);
        }
        true
    }
}
