//! `bloomcheck replay`.

use super::Exit;
use super::args::{SubjectArgs, WorkArgs};
use super::output::{self, VerdictArgs, with_progress};
use crate::corpus::{junit, write_file};
use crate::error::{Error, Result};
use crate::replay::Status;
use std::path::PathBuf;

/// Run saved cases on a subject
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck replay corpus --impl correct
  bloomcheck replay bloomcheck-findings --known-failures known.txt -- python3 adapter.py")]
pub(super) struct Replay {
    /// Case files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also write the result of each case as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

impl Replay {
    pub fn run(self) -> Result<Exit> {
        if let Some(path) = &self.junit
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            return Err(Error::file(path, "--junit writes XML, and this is the name of a case"));
        }
        let mut replay = crate::Replay::new(&self.paths);
        replay.settings = self.work.settings();
        replay.settings.known_failures.clone_from(&self.verdict.known_failures);
        let subject = self.subject.start()?;
        let (report, files) = with_progress(&replay.settings.progress, || replay.run_on(&subject))?;
        let mut exit = self.verdict.deliver(&report)?;
        for file in &files {
            if let Status::Unreadable(error) = &file.status {
                output::complain(error);
                exit = Exit::NoVerdict;
            }
        }
        if let Some(path) = &self.junit {
            write_file(path, junit(&report, &files).as_bytes(), true)?;
        }
        Ok(exit)
    }
}
