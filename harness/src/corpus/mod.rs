//! Folders of cases: making them, keeping them small, and turning them into other things.

mod coverage;
pub(crate) mod export;
mod folder;
pub(crate) mod import;
mod junit;
mod merge;
mod minimize;
pub(crate) mod suite;

pub(crate) use folder::{Stored, read_all, write_all, write_file};
pub(crate) use junit::junit;
pub(crate) use merge::{copy, merge};
pub(crate) use minimize::minimize;
