//! A class as an adapter that another bloomcheck runs.

use super::ByName;
use crate::error::{Error, Result};
use crate::subject::adapter::BINDING;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Child, Command};
use tempfile::TempDir;

impl ByName<'_> {
    /// Answers the protocol on this process's own streams, until the input ends.
    pub fn serve(self) -> Result<()> {
        let (scratch, job) = self.bind_once()?;
        let sweeper = sweeper(scratch.path());
        let command = self.adapter(&scratch, job).command;
        let status = Command::new(&command[0]).args(&command[1..]).status();
        // Waiting closes its input.
        _ = sweeper.map(|mut sweeper| sweeper.wait());
        match status.map_err(|cause| self.language.did_not_start(cause))? {
            status if status.success() => Ok(()),
            status => Err(Error::Subject(format!("the interpreter ended with {status}"))),
        }
    }

    /// `diff` starts dozens of processes for each side, and gives each side an empty file. The
    /// first process leaves its binding there, and the others need no trials.
    fn bind_once(self) -> Result<(TempDir, Value)> {
        let (path, name) = (std::env::var_os(BINDING), json!([self.target, self.flags]));
        let kept = path.as_ref().and_then(|path| std::fs::read(path).ok());
        if let Some((kept_for, job)) = kept.as_deref().and_then(parse)
            && kept_for == name
        {
            return Ok((self.scratch()?, job));
        }
        let bound = self.bind()?;
        let job = bound.job();
        if let Some(path) = path.filter(|_| kept.is_some_and(|kept| kept.is_empty())) {
            // If this fails, the next process binds the class itself.
            _ = std::fs::write(path, json!([name, job]).to_string());
        }
        Ok((bound.scratch, job))
    }
}

fn parse(kept: &[u8]) -> Option<(Value, Value)> {
    serde_json::from_slice(kept).ok()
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
