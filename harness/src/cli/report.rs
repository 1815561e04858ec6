//! `bloomcheck report`.

use super::{Exit, output};
use crate::error::{Error, Result};
use crate::render::view::{self, Destination, Inputs};
use crate::subject::Limits;
use crate::subject::builtins;
use crate::text::one_line;
use std::path::PathBuf;

/// Write one HTML page that steps through findings and compares results
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck report bloomcheck-findings --out report
  bloomcheck matrix --json | bloomcheck report - --out report
  bloomcheck report case.json --impl double-counted-positions --out report

Exit status: 0 written, 1 a case that was run on a built-in failed, 2 a file could not be read.")]
pub(super) struct Report {
    /// Findings, cases and --json results: files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write index.html in
    #[arg(long, value_name = "DIR", default_value = "bloomcheck-report")]
    out: PathBuf,
    /// Run the case files on this built-in, and show it beside the oracle
    #[arg(long = "impl", value_name = "NAME")]
    builtin: Option<String>,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        let destination = Destination::new(self.out)?;
        let subject = self.builtin.map(|name| builtins::named(&name)?.subject(Limits::DEFAULT));
        let Inputs { runs, unreadable, found } =
            Inputs::read(&self.paths, subject.transpose()?.as_ref());
        unreadable.iter().for_each(output::complain);
        if runs.is_empty() {
            return Err(Error::Usage("there is no finding, case or result to report".into()));
        }
        let path = destination.write(&view::page(&runs, &unreadable))?;
        output::print(format_args!("Wrote {}\n", one_line(&path.to_string_lossy())))?;
        Ok(match (unreadable.is_empty(), found) {
            (false, _) => Exit::NoVerdict,
            (true, true) => Exit::Finding,
            (true, false) => Exit::Clean,
        })
    }
}
