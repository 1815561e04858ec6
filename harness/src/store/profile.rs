//! What an audit finds out about a filter, beside its faults.

use bloomcheck_oracle::{Overflow, Removal, Repeats};
use serde::{Deserialize, Serialize};

/// What a filter really does. Whatever was not established is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// The width of its counters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
    /// What a counter does at its top value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overflow: Option<Overflow>,
    /// How a repeated probe counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    /// What the remove of an absent key does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removal: Option<Removal>,
    /// What happens far past its capacity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when_full: Option<WhenFull>,
    /// Its counters matched the oracle's under this policy, op by op.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confirmed: bool,
}

/// What happens far past the capacity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WhenFull {
    /// It refuses keys.
    Refuses,
    /// It takes every key, and its false-positive rate climbs.
    Degrades,
    /// It takes every key, and its false-positive rate stays low.
    Grows,
}
