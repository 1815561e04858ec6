//! Folders of cases: making them, keeping them small, and turning them into other things.

mod coverage;
pub(crate) mod import;
mod merge;
mod minimize;
mod own_suite;
pub(crate) mod suite;

pub(crate) use merge::{copy_all, merge};
pub(crate) use minimize::{Rest, minimize};
pub(crate) use own_suite::own_suite;
