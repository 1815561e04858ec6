//! `bloomcheck check`.

use super::Exit;
use super::args::{PolicyArgs, SearchArgs};
use super::subject::ProgramArgs;
use super::verdict::VerdictArgs;
use crate::error::Result;
use crate::generate::contract::Bounds;

/// Does a counting Bloom filter match the oracle, op by op?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck check --impl non-sticky-saturation
  bloomcheck check --bits 8 --repeats each --time 60 -- python3 adapter.py
  bloomcheck check --cases 1000000 --shard 2/4 --out shard-2 --impl correct")]
pub(super) struct Check {
    #[command(flatten)]
    subject: ProgramArgs,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    search: SearchArgs,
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
        let bounds = Bounds { policy: self.policy.policy(), ..self.bounds.bounds() };
        bounds.validate()?;
        let check = |mut settings: crate::engine::Settings| {
            let subject = self.subject.start(&mut settings.time)?;
            crate::Check { settings, bounds }.run_on(&subject)
        };
        self.verdict.run(self.search.settings(), check).map(Exit::from)
    }
}
