//! Folders of cases: making them, keeping them small, and turning them into other things.

mod coverage;
pub(crate) mod import;
mod merge;
mod minimize;
pub(crate) mod suite;

pub(crate) use merge::{copy, merge};
pub(crate) use minimize::minimize;
