//! `bloomcheck replay`.

use super::args::{BudgetArgs, ShardArgs};
use super::pair::PairArgs;
use super::subject::SubjectArgs;
use super::verdict::{self, VerdictArgs};
use super::{Exit, output};
use crate::error::Result;
use crate::jobs::replay::Status;
use crate::render::junit::JunitFile;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::PathBuf;

/// Does a filter still pass its saved cases and findings?
#[derive(clap::Args)]
#[command(
    mut_group("PairArgs", |pair| pair.conflicts_with_all(["builtin", "command", "ClassArgs", "RedisArgs"])),
    mut_arg("verbose", verdict::has_no_details),
    mut_arg("cases", |arg| arg.help("Run only the first so many")),
    mut_arg("time", |arg| arg.help("Stop after this long; cases that are left rule out a pass")),
    after_help = "\
Examples:
  bloomcheck replay corpus --impl correct
  bloomcheck replay bloomcheck-findings --known-failures known.txt -- python3 adapter.py"
)]
pub(super) struct Replay {
    /// Case files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    pair: PairArgs,
    #[command(flatten, next_help_heading = "Budget")]
    budget: BudgetArgs,
    #[command(flatten)]
    shard: ShardArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
    /// Also write the result of each case as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().map(JunitFile::new))]
    junit: Option<JunitFile>,
}

impl Replay {
    pub fn run(self) -> Result<Exit> {
        let mut files = Vec::new();
        let report =
            self.verdict.run(self.shard.apply(self.budget.settings()), |mut settings| {
                let subject = match self.pair.is_given() {
                    true => self.pair.start(self.subject.limits()),
                    false => self.subject.start(&mut settings.time),
                }?;
                let report;
                (report, files) =
                    crate::Replay { settings, paths: self.paths }.run_each(&subject)?;
                Ok(report)
            })?;
        if let Some(Err(error)) = self.junit.map(|junit| junit.write(&report, &files)) {
            output::not_written(&error);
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
