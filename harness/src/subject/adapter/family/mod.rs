//! An adapter and whatever it starts. They end together, and no later than this process does.
//!
//! Ctrl-C at the terminal does not reach them, or it would look like a crash.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::Family;
#[cfg(windows)]
pub(super) use windows::Family;

use std::process::{ChildStderr, ChildStdin, ChildStdout};

const PIPED: &str = "the command has all three streams piped";

pub(super) struct Streams {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub log: ChildStderr,
}
