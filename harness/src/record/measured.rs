//! What an audit measures beside its findings.

use crate::case::Setup;
use bloomcheck_oracle::{Overflow, Removal, Repeats};
use serde::{Deserialize, Serialize};

/// What a filter really does. Whatever was not established is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overflow: Option<Overflow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removal: Option<Removal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when_full: Option<WhenFull>,
    /// Its counters matched the oracle's under this policy, op by op.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confirmed: bool,
}

/// What happens far past the capacity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WhenFull {
    Refuses,
    /// It takes every key, and its false-positive rate climbs.
    Degrades,
    /// It takes every key, and its false-positive rate stays low.
    Grows,
}

/// One measurement of the false-positive rate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rate {
    pub setup: Setup,
    /// The style of the keys, such as `sequential`.
    pub keys: String,
    /// The held keys had been replaced many times over.
    pub churned: bool,
    pub held: u64,
    pub lookups: u64,
    pub positives: u64,
    pub measured: f64,
    /// The 95% Wilson interval.
    pub low: f64,
    pub high: f64,
    /// The rate that was asked for, if one can be.
    pub promised: Option<f64>,
}

/// How much of one scenario was run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tried {
    pub scenario: String,
    pub cases: u64,
    pub ops: u64,
}
