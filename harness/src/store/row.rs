//! What `measure` finds at one size.

use crate::judge::Rate;
use crate::spec::Setup;
use serde::{Deserialize, Serialize};

/// Whatever was not established is left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Row {
    pub setup: Setup,
    pub standing: Standing,
    /// How many filters the rate is pooled over.
    pub filters: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
    /// The measured rate over the promised one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ratio: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lookups_to_decide: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    /// How many keys it held when it first refused one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_refusal: Option<u64>,
    /// How many of its filters are static ones that refused their list.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub refused_lists: u64,
    #[serde(default)]
    pub lost_keys: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loaded: Option<Loaded>,
    /// What stopped the save or the load of a filter so large that its adapter may be to blame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load_trouble: Option<String>,
    /// The subject was not running for much of the time in which it was timed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_kept_waiting: bool,
    #[serde(default)]
    pub nanoseconds: Nanoseconds,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Row {
    pub fn not_reached(setup: Setup) -> Row {
        Row {
            setup,
            standing: Standing::NotReached,
            filters: 0,
            rate: None,
            ratio: None,
            lookups_to_decide: None,
            bits: None,
            first_refusal: None,
            refused_lists: 0,
            lost_keys: 0,
            loaded: None,
            load_trouble: None,
            was_kept_waiting: false,
            nanoseconds: Nanoseconds::default(),
        }
    }
}

/// What is known of the rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    Kept,
    Broken,
    NotEstablished,
    /// The subject does not take this size.
    Unsupported,
    /// The run ended during this row, or before it.
    Unfinished,
    NotReached,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bits {
    pub per_key: f64,
    /// `bytes` or `save`. Format 1 also has `resident`.
    pub from: String,
    /// The fewest that any filter needs for the measured rate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<f64>,
}

/// A full filter that was saved and loaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loaded {
    /// The length of its file.
    pub bytes: u64,
    /// How long the load took. For an adapter, that includes sending it the bytes.
    pub seconds: f64,
    pub in_new_process: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
}

/// For one op, inside the subject.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Nanoseconds {
    pub add: Option<f64>,
    pub hit: Option<f64>,
    pub miss: Option<f64>,
    pub remove: Option<f64>,
}
