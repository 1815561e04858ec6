//! The words that every other module shares: ops, cases, kinds of finding, and fair use.

mod build_check;
mod bulk;
mod case;
mod damage;
mod hello;
mod holdings;
mod key;
mod kind;
mod laws;
mod op;
mod outcome;
mod rules;
mod setup;
mod snapshot;
mod threads;
mod verb;

pub(crate) use build_check::BuildCheck;
pub(crate) use bulk::{Bulk, MAX_BULK};
pub(crate) use case::{Case, MAX_OPS};
pub(crate) use damage::{Damage, Harm};
pub(crate) use hello::{Hello, KeyType, PROTOCOL, Pairing};
pub(crate) use holdings::{Admission, Contents, Holdings, Role};
pub(crate) use key::{Key, Oddities, item_at};
pub use kind::{Cause, Kind};
pub(crate) use laws::{Laws, LenMeaning, OracleRules};
pub(crate) use op::{Op, SPARE_FILTER, Spelling, Step, Written, push_step};
pub(crate) use outcome::Outcome;
pub(crate) use rules::{Feature, Rules};
pub(crate) use setup::{MAX_M, Setup, SetupFields, Size, USUAL_RATES, policies};
pub(crate) use snapshot::{MAX_SAVED_BYTES, Snapshot};
pub(crate) use threads::{MAX_THREADS, Part, in_threads, parts};
pub(crate) use verb::{Effect, Gives, Takes, Verb, Verbs};
