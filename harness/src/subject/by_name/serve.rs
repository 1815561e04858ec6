//! A bound class as an adapter that another bloomcheck runs.

use super::Bound;
use crate::error::{Error, Result};
use std::path::Path;
use std::process::{Child, Command};

impl Bound<'_> {
    /// Answers the protocol on this process's own streams, until the input ends.
    pub fn serve(self) -> Result<()> {
        let sweeper = sweeper(self.scratch.path());
        let command = self.adapter().command;
        let status = Command::new(&command[0]).args(&command[1..]).status();
        // Waiting closes its input.
        _ = sweeper.map(|mut sweeper| sweeper.wait());
        match status.map_err(|cause| self.language().did_not_start(cause))? {
            status if status.success() => Ok(()),
            status => Err(Error::Subject(format!("the interpreter ended with {status}"))),
        }
    }
}

/// An adapter is killed with its whole process group, and has no time to clean up. This shell is
/// outside that group, and deletes the folder when its input closes.
#[cfg(unix)]
fn sweeper(folder: &Path) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"read -r line; rm -rf -- "$0""#]).arg(folder).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

#[cfg(not(unix))]
fn sweeper(_: &Path) -> Option<Child> {
    None
}
