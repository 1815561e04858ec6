//! What a subject and the oracle did in the op at which they part.

use crate::spec::{Key, Outcome};
use serde::{Deserialize, Serialize};

/// Before this op, they agree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// Counted from 1, repeats included.
    pub op: u64,
    pub probes: Vec<usize>,
    pub expected: Outcome,
    pub actual: Outcome,
    /// The item's positions, then other counters that differ.
    pub counters: Vec<Change>,
    /// The probes of each key in the case, if the subject has its own hashing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own_probes: Vec<(Key, Vec<usize>)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub index: usize,
    pub before: u32,
    pub expected: u32,
    /// `None` if the subject hides its counters.
    pub actual: Option<u32>,
}

impl Evidence {
    /// The counters that differ, with the subject's value.
    pub fn wrong(&self) -> impl Iterator<Item = (&Change, u32)> {
        self.counters
            .iter()
            .filter_map(|c| Some((c, c.actual.filter(|&actual| actual != c.expected)?)))
    }

    pub fn times_probed(&self, index: usize) -> u32 {
        self.probes.iter().filter(|&&probe| probe == index).count() as u32
    }
}
