//! `bloomcheck corpus generate`.

use super::{LeftOut, say};
use crate::cli::args::PolicyArgs;
use crate::error::Result;
use crate::jobs::corpus::suite::{LONGEST, Suite};
use crate::store::write_all;
use crate::text::{counted, thousands};
use std::path::PathBuf;

/// Write a regression suite, with the oracle's answer in each case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck corpus generate --out cases
  bloomcheck corpus generate --bits 8 --repeats each --out cases")]
pub(in crate::cli) struct Generate {
    /// The folder to write it in
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    out: PathBuf,
    /// Picks the random walks; the same seed and policy give the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Overwrite files that have the name of a case, and other content
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    policy: PolicyArgs,
}

impl Generate {
    pub(super) fn run(self) -> Result<LeftOut> {
        let suite = Suite::new(self.policy.policy(), self.seed);
        let files = suite.cases.iter().map(|(name, file)| (name.clone(), file.to_text()));
        write_all(&self.out, &files.collect::<Vec<_>>(), self.force)?;
        let cases = counted(suite.cases.len() as u64, "case");
        say(format!("Wrote {cases} to {}.", self.out.display()))?;
        if suite.too_long > 0 {
            let (cases, limit) = (counted(suite.too_long, "case"), thousands(LONGEST.into()));
            say(format!(
                "Left out {cases} that would take over {limit} ops to fill such counters."
            ))?;
        }
        Ok(LeftOut::new())
    }
}
