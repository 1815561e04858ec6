//! The words that every other module shares: ops, cases, kinds of finding, and fair use.

mod case;
mod hello;
mod holdings;
mod key;
mod kind;
mod op;
mod rules;
mod setup;
mod verb;

pub(crate) use case::{Case, MAX_OPS};
pub(crate) use hello::{Hello, KeyType, PROTOCOL};
pub(crate) use holdings::{Admission, Holdings, Role};
pub(crate) use key::{Key, item_at};
pub use kind::{Cause, Kind};
pub(crate) use op::{Op, Step, push_step};
pub(crate) use rules::{Feature, Rules};
pub(crate) use setup::{MAX_M, Setup, SetupFields, Size, policies, policies_of_width};
pub(crate) use verb::{Effect, Gives, Outcome, Takes, Verb, Verbs};
