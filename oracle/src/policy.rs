//! The contract, restated with the four choices on which real filters differ.

use crate::contract;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// What happens to a counter at its top value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Overflow {
    /// It stays there for good.
    Sticky,
    /// An add leaves it there, and a remove lowers it.
    Decrement,
    /// An add takes it to zero, and a remove lowers it.
    Wrap,
}

/// How often a counter counts when one item probes it several times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Repeats {
    /// Once.
    Once,
    /// Every time, in add and in remove.
    Each,
}

/// What a remove does when one of its positions is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Removal {
    /// It changes nothing, and answers "absent".
    Atomic,
    /// It answers "absent" at the first zero, and keeps what it has lowered until then.
    Partial,
    /// It lowers the other positions, and answers "removed".
    Blind,
}

/// The rules that a filter means to follow. The default is the contract.
///
/// ```
/// # use bloomcheck_oracle::{Policy, Repeats};
/// let policy = Policy::CONTRACT.with_bits(8).with_repeats(Repeats::Each);
/// assert_eq!(policy.top(), 255);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Policy {
    /// The width of a counter, from 1 to 32.
    #[serde(deserialize_with = "width")]
    pub bits: u32,
    /// What happens at the top value.
    pub overflow: Overflow,
    /// How repeated probes count.
    pub repeats: Repeats,
    /// What a remove does at a zero.
    pub removal: Removal,
}

impl Policy {
    /// The contract.
    pub const CONTRACT: Policy = Policy {
        bits: 4,
        overflow: Overflow::Sticky,
        repeats: Repeats::Once,
        removal: Removal::Atomic,
    };

    /// The filter as usually taught. It loses keys once a counter has overflowed.
    pub const TEXTBOOK: Policy = Policy {
        bits: 4,
        overflow: Overflow::Decrement,
        repeats: Repeats::Each,
        removal: Removal::Blind,
    };

    /// The highest value of a counter.
    pub fn top(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    pub(crate) fn positions(self, probes: &[usize]) -> Vec<usize> {
        match self.repeats {
            Repeats::Once => contract::positions(probes),
            Repeats::Each => probes.to_vec(),
        }
    }

    pub(crate) fn add(self, counters: &mut [u32], positions: &[usize]) {
        for &p in positions {
            if counters[p] < self.top() {
                counters[p] += 1;
            } else if self.overflow == Overflow::Wrap {
                counters[p] = 0;
            }
        }
    }

    pub(crate) fn remove(self, counters: &mut [u32], positions: &[usize]) -> bool {
        if self.removal == Removal::Atomic && !contract::has(counters, positions) {
            return false;
        }
        for &p in positions {
            if self.removal == Removal::Partial && counters[p] == 0 {
                return false;
            }
            let stuck = self.overflow == Overflow::Sticky && counters[p] == self.top();
            if !stuck {
                counters[p] = counters[p].saturating_sub(1);
            }
        }
        true
    }

    pub(crate) fn union(self, counters: &mut [u32], other: &[u32]) {
        for (ours, theirs) in counters.iter_mut().zip(other) {
            *ours = match self.overflow {
                Overflow::Wrap => ours.wrapping_add(*theirs) & self.top(),
                _ => ours.saturating_add(*theirs).min(self.top()),
            };
        }
    }

    /// The same with counters of this width.
    #[must_use]
    pub const fn with_bits(self, bits: u32) -> Policy {
        Policy { bits, ..self }
    }

    /// The same with this overflow rule.
    #[must_use]
    pub const fn with_overflow(self, overflow: Overflow) -> Policy {
        Policy { overflow, ..self }
    }

    /// The same with this rule for repeated probes.
    #[must_use]
    pub const fn with_repeats(self, repeats: Repeats) -> Policy {
        Policy { repeats, ..self }
    }

    /// The same with this removal rule.
    #[must_use]
    pub const fn with_removal(self, removal: Removal) -> Policy {
        Policy { removal, ..self }
    }
}

impl Default for Policy {
    fn default() -> Policy {
        Policy::CONTRACT
    }
}

fn width<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    match u32::deserialize(input)? {
        bits @ 1..=32 => Ok(bits),
        bits => Err(D::Error::custom(format!("bits is {bits}, but must be from 1 to 32"))),
    }
}
