//! `bloomcheck replay`.

use super::Exit;
use super::args::{SubjectArgs, WorkArgs};
use super::output::{self, VerdictArgs};
use crate::error::Result;
use crate::jobs::replay::Status;
use crate::render::junit;
use crate::store::write_file;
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
        self.junit.as_deref().map(junit::may_replace).transpose()?;
        let mut files = Vec::new();
        let report = self.verdict.run(self.work.settings(), |settings| {
            let replay = crate::Replay { settings, paths: self.paths };
            let report;
            (report, files) = replay.run_each(&self.subject.start()?)?;
            Ok(report)
        })?;
        if let Some(path) = &self.junit {
            write_file(path, junit::junit(&report, &files).as_bytes(), true)?;
        }
        let unreadable = files.iter().filter_map(|(_, status)| {
            if let Status::Unreadable(error) = status { Some(error) } else { None }
        });
        Ok(if unreadable.inspect(|error| output::complain(error)).count() > 0 {
            Exit::NoVerdict
        } else {
            report.into()
        })
    }
}
