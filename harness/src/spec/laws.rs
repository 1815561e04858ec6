//! What a black box's case is judged by, besides the keys that it must hold.
//!
//! Safe designs differ in what they imply, so an audit first finds out by experiment which laws
//! suit the filter. A case carries those, and so means the same in every later run.

use super::{Verb, Verbs};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Laws {
    /// The line for rates, as a multiple of the promise. A case that gives none has the line of formats 1 and 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// Its counters are exact up to this height, and may stick above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts_to: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub len: Option<LenMeaning>,
    /// `count` is never below the copies that are held, up to this many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// These ops make no absent key present. With `remove`, the remove of a held key never says absent.
    #[serde(skip_serializing_if = "Verbs::is_empty")]
    pub answers: Verbs,
    /// Of `remove` and `clear`, those that leave nothing of a key behind.
    #[serde(skip_serializing_if = "Verbs::is_empty")]
    pub residue: Verbs,
    /// After these ops it answers as a twin does: a new filter that is given only the keys that it holds.
    /// Without `add`, only an empty filter is compared. Without `remove`, only keys that were alone are removed.
    #[serde(skip_serializing_if = "Verbs::is_empty")]
    pub twin: Verbs,
    /// Its counters are the oracle's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oracle: Option<OracleRules>,
}

/// What a filter's `len` counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LenMeaning {
    /// Every copy that is held.
    Copies,
    /// The same, but after a union it may be an estimate.
    Adds,
    /// The keys that it can tell apart: those that it reported absent before their add.
    Distinct,
    /// Something near to one of those.
    Estimate,
}

/// The policy that a filter's counters were seen to follow. Where a case needs a rule that is not
/// established, the comparison stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OracleRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overflow: Option<Overflow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removal: Option<Removal>,
    /// An intersection takes the lower of two counters.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub intersects: bool,
}

impl OracleRules {
    pub fn of(Policy { bits, overflow, repeats, removal, .. }: Policy) -> OracleRules {
        let (bits, overflow) = (Some(bits), Some(overflow));
        OracleRules {
            bits,
            overflow,
            repeats: Some(repeats),
            removal: Some(removal),
            intersects: true,
        }
    }

    /// With the contract's rule for each that is not established, and the widest counters.
    pub fn policy(self) -> Policy {
        let contract = Policy::CONTRACT;
        (contract.with_bits(self.bits.unwrap_or(u32::BITS)))
            .with_overflow(self.overflow.unwrap_or(contract.overflow))
            .with_repeats(self.repeats.unwrap_or(contract.repeats))
            .with_removal(self.removal.unwrap_or(contract.removal))
    }
}

impl Laws {
    pub fn checked(self) -> Result<Laws, String> {
        match (self.tolerance, self.oracle.and_then(|rules| rules.bits)) {
            (Some(tolerance), _) if !(tolerance >= 1.0 && tolerance.is_finite()) => {
                Err(format!("the tolerance is {tolerance}, but must be at least 1"))
            }
            (_, Some(bits)) if !(1..=u32::BITS).contains(&bits) => {
                Err(format!("laws.oracle.bits is {bits}, but must be from 1 to 32"))
            }
            _ => Ok(self),
        }
    }

    /// The ops that they cannot be judged without, beyond those of a case.
    pub fn needs(&self) -> &'static [Verb] {
        if self.oracle.is_some() { &[Verb::Counters] } else { &[] }
    }
}
