//! `bloomcheck corpus generate`.

use super::say;
use crate::cli::args::{BudgetArgs, PolicyArgs, SEARCH, ToleranceArgs};
use crate::cli::audit::SizeArgs;
use crate::cli::subject::SubjectArgs;
use crate::cli::verdict::VerdictArgs;
use crate::cli::{Exit, output};
use crate::deadline::interrupted;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::jobs::corpus::own_suite;
use crate::jobs::corpus::suite::{LONGEST, Suite};
use crate::store::{CaseFile, check_folder, write_all};
use crate::text::{counted, thousands};
use std::path::PathBuf;

/// Write a regression suite: for a subject with its own hashing, or with the oracle's answers
#[derive(clap::Args)]
#[command(
    mut_group("PolicyArgs", |policy| policy.conflicts_with("subject")),
    mut_group("SizeArgs", |size| size.requires("subject")),
    mut_group("BudgetArgs", |budget| budget.requires("subject")),
    mut_group("ToleranceArgs", |tolerance| tolerance.requires("subject")),
    mut_group("VerdictArgs", |verdict| verdict.requires("subject")),
    after_help = "\
With a subject, the suite is picked from an audit, which takes the flags under Size, Search and
Result. Without one, the suite has the oracle's answers under a policy.

Examples:
  bloomcheck corpus generate --out cases -- python3 adapter.py
  bloomcheck corpus generate --capacity 1000 --time 60 --out cases -- python3 adapter.py
  bloomcheck corpus generate --bits 8 --repeats each --out cases"
)]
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
    size: SizeArgs,
    #[command(flatten, next_help_heading = SEARCH)]
    budget: BudgetArgs,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

impl Generate {
    pub(super) fn run(self) -> Result<Exit> {
        check_folder(&self.out)?;
        if self.subject.is_given() {
            return self.for_the_subject();
        }
        let suite = Suite::new(self.policy.policy(), self.seed);
        say(self.write(&suite.cases)?);
        if suite.too_long > 0 {
            let (cases, limit) = (counted(suite.too_long, "case"), thousands(LONGEST.into()));
            say(format!(
                "Left out {cases} that would take over {limit} ops to fill such counters."
            ));
        }
        Ok(Exit::Clean)
    }

    fn for_the_subject(&self) -> Result<Exit> {
        let budget = self.tolerance.apply(self.budget.settings());
        let settings = Settings { seed: self.seed, out: Some(self.out.clone()), ..budget };
        let report = self.verdict.run(settings, |settings| {
            let (mut report, cases) =
                own_suite(&self.subject.start(&mut None)?, &self.size.audit(settings))?;
            // Whatever becomes of the suite, the audit's findings are shown.
            let written = match interrupted() {
                true => Err(Error::Interrupted),
                false => self.write(&cases),
            };
            report.notes.push(written.unwrap_or_else(|error| {
                output::not_written(&error);
                format!("The suite was not written: {error}.")
            }));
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
