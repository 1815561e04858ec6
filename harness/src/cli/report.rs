//! `bloomcheck report`.

use super::{Exit, output};
use crate::error::{Error, Result};
use crate::render::view::{Content, Destination, Inputs, left_out};
use crate::store::Verdict;
use crate::subject::Limits;
use crate::subject::builtins;
use crate::text::one_line;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::PathBuf;

/// What does a finding look like, and how do results compare? Writes one HTML page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck report bloomcheck-findings --out report
  bloomcheck report results --out report
  bloomcheck matrix --json | bloomcheck report - --out report
  bloomcheck report case.json --impl double-counted-positions --out report

Exit status: 0 written, 2 a file could not be read. Cases that are run give the status of replay.")]
pub(super) struct Report {
    /// Findings, cases and --json results: files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write index.html in
    #[arg(long, value_name = "DIR", default_value = "bloomcheck-report", value_parser = PathBufValueParser::new().map(Destination::new))]
    out: Destination,
    /// Run the case files on this built-in, and show it beside the oracle
    #[arg(long = "impl", value_name = "NAME")]
    builtin: Option<String>,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        let subject = self.builtin.map(|name| builtins::named(&name)?.subject(Limits::DEFAULT));
        let subject = subject.transpose()?;
        let Inputs { runs, scoreboard, mut unreadable, verdicts, missing_shards } =
            Inputs::read(&self.paths, subject.as_ref())?;
        if runs.is_empty() && unreadable.len() <= 1 {
            let nothing = || Error::Usage("there is no finding, case or result to report".into());
            return Err(unreadable.pop().unwrap_or_else(nothing));
        }
        if subject.is_some() && verdicts.is_empty() {
            return Err(Error::Usage("--impl runs case files, and these paths have none".into()));
        }
        unreadable.iter().for_each(output::complain);
        let sentences = missing_shards.into_iter().chain(left_out(&runs));
        sentences.for_each(|sentence| output::print(one_line(&sentence) + "\n"));
        let path = self.out.write(match &scoreboard {
            Some(scoreboard) => Content::Scoreboard(scoreboard, &runs, &unreadable),
            None => Content::Runs(&runs, &unreadable),
        })?;
        output::print(format_args!("Wrote {}\n", one_line(&path.to_string_lossy())));
        let worst =
            [Verdict::Fail, Verdict::Inconclusive].into_iter().find(|v| verdicts.contains(v));
        Ok(if unreadable.is_empty() {
            worst.map_or(Exit::Clean, Exit::from)
        } else {
            Exit::NoVerdict
        })
    }
}
