//! `bloomcheck check`.

use super::Exit;
use super::args::{PolicyArgs, SearchArgs, SubjectArgs};
use super::output::{VerdictArgs, with_progress};
use crate::error::Result;
use crate::generate::Bounds;

/// Compare a counting Bloom filter with the oracle, op by op
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck check --impl non-sticky-saturation
  bloomcheck check --bits 8 --repeats each --time 60 -- python3 adapter.py
  bloomcheck check --cases 1000000 --shard 2/4 --out shard-2 --impl correct")]
pub(super) struct Check {
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    search: SearchArgs,
    /// Stop at the first fault
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Cases")]
pub(super) struct BoundsArgs {
    /// The most counters
    #[arg(long, value_name = "N", default_value_t = Bounds::default().m.1)]
    max_m: usize,
    /// The most probes for an item
    #[arg(long, value_name = "N", default_value_t = Bounds::default().k.1)]
    max_k: usize,
    /// The most ops in a case [default: 2000, or 5 times a counter's top value up to 16 bits]
    #[arg(long, value_name = "N")]
    max_ops: Option<u64>,
    /// Always this many counters
    #[arg(long, value_name = "N", conflicts_with = "max_m")]
    m: Option<usize>,
    /// Always this many probes
    #[arg(long, value_name = "N", conflicts_with = "max_k")]
    k: Option<usize>,
}

impl BoundsArgs {
    pub fn bounds(&self) -> Bounds {
        Bounds {
            m: self.m.map_or((2, self.max_m), |m| (m, m)),
            k: self.k.map_or((1, self.max_k), |k| (k, k)),
            max_ops: self.max_ops,
            ..Bounds::default()
        }
    }
}

impl Check {
    pub fn run(self) -> Result<Exit> {
        let mut check =
            if self.fail_fast { crate::Check::new().fail_fast() } else { crate::Check::new() };
        check.settings = self.search.settings();
        check.settings.known_failures.clone_from(&self.verdict.known_failures);
        check.bounds = Bounds { policy: self.policy.policy(), ..self.bounds.bounds() };
        check.bounds.validate()?;
        let subject = self.subject.start()?;
        let report = with_progress(&check.settings.progress, || check.run_on(&subject))?;
        self.verdict.deliver(&report)
    }
}
