//! `bloomcheck corpus generate`.

use super::say;
use crate::cli::Exit;
use crate::cli::args::{PolicyArgs, SubjectArgs};
use crate::cli::output::VerdictArgs;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::jobs::corpus::own_suite;
use crate::jobs::corpus::suite::{LONGEST, Suite};
use crate::store::{CaseFile, write_all};
use crate::text::{counted, thousands};
use bloomcheck_oracle::Policy;
use std::path::PathBuf;

/// Write a regression suite: for a subject with its own hashing, or with the oracle's answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck corpus generate --out cases -- python3 adapter.py
  bloomcheck corpus generate --bits 8 --repeats each --out cases")]
pub(in crate::cli) struct Generate {
    /// The folder to write it in
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    out: PathBuf,
    /// Picks the cases; the same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Overwrite files that have the name of a case, and other content
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

impl Generate {
    pub(super) fn run(self) -> Result<Exit> {
        if self.subject.is_given() {
            return self.for_the_subject();
        } else if self.verdict.is_given() {
            return Err(Error::Usage(
                "without a subject there is no verdict to print or excuse".into(),
            ));
        }
        let suite = Suite::new(self.policy.policy(), self.seed);
        say(self.write(&suite.cases)?)?;
        if suite.too_long > 0 {
            let (cases, limit) = (counted(suite.too_long, "case"), thousands(LONGEST.into()));
            say(format!(
                "Left out {cases} that would take over {limit} ops to fill such counters."
            ))?;
        }
        Ok(Exit::Clean)
    }

    fn for_the_subject(&self) -> Result<Exit> {
        if self.policy.policy() != Policy::CONTRACT {
            return Err(Error::Usage(
                "a subject's suite is judged by held keys, not a policy".into(),
            ));
        }
        let settings =
            Settings { seed: self.seed, out: Some(self.out.clone()), ..Settings::default() };
        let report = self.verdict.run(settings, |settings| {
            let (mut report, cases) = own_suite(&self.subject.start()?, &settings)?;
            report.notes.push(self.write(&cases)?);
            Ok(report)
        });
        report.map(Exit::from)
    }

    /// Returns what to say of it.
    fn write(&self, cases: &[(String, CaseFile)]) -> Result<String> {
        let files: Vec<_> =
            cases.iter().map(|(name, file)| (name.clone(), file.to_text())).collect();
        write_all(&self.out, &files, self.force)?;
        Ok(format!("Wrote {} to {}.", counted(cases.len() as u64, "case"), self.out.display()))
    }
}
