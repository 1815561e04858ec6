//! Where a report is written.

use super::command_line::{arguments_without_adapters, command_line};
use super::html::MARK;
use super::report::{self, Content};
use crate::error::{Error, Result};
use crate::store::{start_of_file, write_file};
use std::path::PathBuf;

const MARK_WITHIN: u64 = 512;

/// A folder in which a report is to be written.
#[derive(Clone)]
pub(crate) struct Destination(PathBuf);

impl Destination {
    pub fn new(folder: PathBuf) -> Destination {
        Destination(folder)
    }

    /// Replaces the report there with this process's, whole or not at all, and returns its path. An
    /// `index.html` that is not a report is refused.
    pub fn write(&self, content: Content) -> Result<PathBuf> {
        let path = self.0.join("index.html");
        if start_of_file(&path, MARK_WITHIN)?.is_some_and(|start| !start.contains(MARK)) {
            return Err(Error::file(path, "it is not a bloomcheck report; choose another folder"));
        }
        let command = format!("bloomcheck {}", command_line(arguments_without_adapters()));
        write_file(&path, report::page(content, &command).as_bytes(), true).map(|()| path)
    }
}
