//! `bloomcheck prove`.

use super::Exit;
use super::args::{PolicyArgs, SEARCH, seconds};
use super::signals::stop_in_order_on_a_signal;
use super::subject;
use super::verdict::{self, VerdictArgs};
use crate::engine::{DEFAULT_OUT, Settings};
use crate::error::{Error, Result};
use crate::jobs::prove::MAX_STATES;
use crate::store::Report;
use crate::subject::{Subject, builtins};
use bloomcheck_impls::{Entry, Visitor};
use bloomcheck_oracle::Filter;
use std::hash::Hash;
use std::path::PathBuf;

/// Does a counting Bloom filter match the oracle in every state of one small shape?
#[derive(clap::Args)]
#[command(
    mut_arg("verbose", verdict::has_no_details),
    after_help = "\
Examples:
  bloomcheck prove --impl correct --m 3 --k 2
  bloomcheck prove --impl sparse --m 8 --k 3 --bits 2 --overflow wrap

An adapter's state cannot be copied or compared. For a Rust type, use `bloomcheck::Prove`."
)]
pub(super) struct Prove {
    /// A built-in counting filter (`bloomcheck list` shows them)
    #[arg(long = "impl", value_name = "NAME", help_heading = subject::HEADING)]
    builtin: String,
    /// The number of counters
    #[arg(long, value_name = "N", help_heading = subject::HEADING)]
    m: usize,
    /// The number of probes for an item
    #[arg(long, value_name = "N", help_heading = subject::HEADING)]
    k: usize,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The most states to keep in memory
    #[arg(long, value_name = "N", default_value_t = MAX_STATES, help_heading = SEARCH)]
    max_states: u32,
    /// How many threads [default: one for each core]
    #[arg(long, short, value_name = "N", help_heading = SEARCH)]
    jobs: Option<usize>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = SEARCH)]
    time: Option<std::time::Duration>,
    /// Where a finding is saved
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT, help_heading = verdict::HEADING)]
    out: PathBuf,
    #[command(flatten)]
    verdict: VerdictArgs,
}

impl Prove {
    pub fn run(self) -> Result<Exit> {
        let subject = builtins::named(&self.builtin)?.local();
        let mut finder = Finder { name: &self.builtin, walk: None };
        bloomcheck_impls::catalogue(&mut finder);
        let walk = finder.walk.ok_or_else(|| {
            Error::Usage(format!(
                "{} has its own hashing and hidden state; use audit",
                self.builtin
            ))
        })?;
        let prove = crate::Prove::new(self.m, self.k).policy(self.policy.policy());
        let settings = Settings {
            jobs: self.jobs,
            time: self.time,
            out: Some(self.out),
            ..Settings::default()
        };
        stop_in_order_on_a_signal();
        let walk =
            |settings| walk(&prove.max_states(self.max_states).with_settings(settings), &subject);
        self.verdict.run(settings, walk).map(Exit::from)
    }
}

/// Finds the walk for the type of the built-in with this name.
struct Finder<'a> {
    name: &'a str,
    walk: Option<fn(&crate::Prove, &Subject) -> Result<Report>>,
}

impl Visitor for Finder<'_> {
    fn counting<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync + 'static>(
        &mut self,
        entry: Entry,
    ) {
        if entry.name == self.name {
            self.walk = Some(crate::Prove::run_on::<F>);
        }
    }

    fn black_box<F: Filter + 'static>(&mut self, _: Entry) {}
}
