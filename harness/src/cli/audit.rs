//! `bloomcheck audit`.

use super::Exit;
use super::args::{SearchArgs, SubjectArgs};
use super::output::VerdictArgs;
use crate::engine::Settings;
use crate::error::{Error, Result};

/// Find out whether a filter with its own hashing can lose a key, crash or hang
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck audit --impl cuckoo-dropped-victim
  bloomcheck audit -- python3 adapter.py
  bloomcheck audit --capacity 10000 --rate 0.01 --time 600 -- node adapter.mjs")]
pub(super) struct Audit {
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    search: SearchArgs,
    /// Stop at the first fault that is not known
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Size (the default is many, from tiny to tens of thousands)")]
struct SizeArgs {
    /// Audit only this capacity
    #[arg(long, value_name = "N", conflicts_with = "m")]
    capacity: Option<usize>,
    /// The false-positive rate that goes with it [default: 0.01]
    #[arg(long, value_name = "RATE", requires = "capacity")]
    rate: Option<f64>,
    /// Audit only this many counters
    #[arg(long, value_name = "N", requires = "k")]
    m: Option<usize>,
    /// The number of probes that goes with them
    #[arg(long, value_name = "N", requires = "m")]
    k: Option<usize>,
}

impl Audit {
    pub fn run_on_a_pair(self) -> Result<Exit> {
        match self.subject.is_a_pair() {
            true => self.run(),
            false => Err(Error::Usage("name two adapters: `--from COMMAND --to COMMAND`".into())),
        }
    }

    pub fn run(self) -> Result<Exit> {
        let SizeArgs { capacity, rate, m, k } = self.size;
        let audit = |settings| {
            crate::Audit { settings, capacity, rate, shape: m.zip(k) }
                .run_on(&self.subject.start()?)
        };
        self.verdict
            .run(Settings { fail_fast: self.fail_fast, ..self.search.settings() }, audit)
            .map(Exit::from)
    }
}
