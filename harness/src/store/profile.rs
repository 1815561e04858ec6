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
    /// What it does with its own saved bytes, cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truncated: Option<Damaged>,
    /// What it does with no bytes at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empty: Option<Damaged>,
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

/// What a filter does with a damaged file, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Damaged {
    /// It loads the file, and no key is missing.
    KeepsKeys,
    /// It refuses the file.
    Refuses,
    /// It crashes, hangs or exhausts its memory.
    Crashes,
    /// It loads the file, and keys are missing.
    LosesKeys,
}
