//! Folders of cases: making them, keeping them small, and turning them into other things.

pub(crate) mod export;
mod folder;

pub(crate) use folder::{Stored, read_all, write_file};
