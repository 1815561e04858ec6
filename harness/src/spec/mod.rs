//! The words that every other module shares: ops, cases, kinds of finding, and fair use.

mod bulk;
mod case;
mod hello;
mod holdings;
mod key;
mod kind;
mod laws;
mod op;
mod rules;
mod setup;
mod snapshot;
mod threads;
mod verb;

pub(crate) use bulk::{Bulk, MAX_BULK};
pub(crate) use case::{Case, MAX_OPS};
pub(crate) use hello::{Hello, KeyType, PROTOCOL, Pairing};
pub(crate) use holdings::{Admission, Holdings, Role};
pub(crate) use key::{Key, Oddities, item_at};
pub use kind::{Cause, Kind};
pub(crate) use laws::Laws;
pub(crate) use op::{Op, Step, Written, push_step};
pub(crate) use rules::{Feature, Rules};
pub(crate) use setup::{MAX_M, Setup, SetupFields, Size, policies, policies_of_width};
pub(crate) use snapshot::{MAX_SAVED_BYTES, Snapshot};
pub(crate) use threads::{MAX_THREADS, Part, in_threads, parts};
pub(crate) use verb::{Effect, Gives, Outcome, Takes, Verb, Verbs};
