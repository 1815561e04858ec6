//! `bloomcheck audit`, and `bloomcheck diff`, which is an audit of a pair.

use super::Exit;
use super::args::{SEARCH, SearchArgs, ToleranceArgs};
use super::pair::PairArgs;
use super::subject::{LimitArgs, SubjectArgs};
use super::verdict::VerdictArgs;
use crate::engine::Settings;
use crate::error::Result;
use crate::subject::Subject;

/// Can a filter with its own hashing lose a key, break its rate, crash, hang or race?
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
    audit: AuditArgs,
}

impl Audit {
    pub fn run(self) -> Result<Exit> {
        self.audit.run(|time| self.subject.start(time))
    }
}

/// Does what one release or language saved still hold its keys when another loads it?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck diff --from 'node old/adapter.mjs' --to 'node new/adapter.mjs'
  bloomcheck diff --exact --from 'python3 adapter.py' --to ./port")]
pub(super) struct Diff {
    #[command(flatten)]
    pair: PairArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    audit: AuditArgs,
}

impl Diff {
    pub fn run(self) -> Result<Exit> {
        self.audit.run(|_| self.pair.start(self.limits.limits()))
    }
}

/// All that an audit takes besides its subject.
#[derive(clap::Args)]
struct AuditArgs {
    /// Run only the start of the usual search, which has all that a pass needs
    #[arg(long, help_heading = SEARCH)]
    quick: bool,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

impl AuditArgs {
    fn run(
        &self,
        start: impl FnOnce(&mut Option<std::time::Duration>) -> Result<Subject>,
    ) -> Result<Exit> {
        let settings = self.tolerance.apply(self.search.settings());
        let audit = |mut settings: Settings| {
            let subject = start(&mut settings.time)?;
            crate::Audit { is_quick: self.quick, ..self.size.audit(settings) }.run_on(&subject)
        };
        self.verdict.run(settings, audit).map(Exit::from)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Size (the default is many, from one key to millions)")]
pub(super) struct SizeArgs {
    /// Try only this capacity
    #[arg(long, value_name = "N", conflicts_with_all = ["m", "k"])]
    capacity: Option<usize>,
    /// The false-positive rate that goes with it [default: 0.01]
    #[arg(long, value_name = "RATE", requires = "capacity", conflicts_with_all = ["m", "k"])]
    rate: Option<f64>,
    /// Try only this many counters
    #[arg(long, value_name = "N", requires = "k")]
    m: Option<usize>,
    /// The number of probes that goes with them
    #[arg(long, value_name = "N", requires = "m")]
    k: Option<usize>,
}

impl SizeArgs {
    /// An audit at this size.
    pub fn audit(&self, settings: Settings) -> crate::Audit {
        let &SizeArgs { capacity, rate, m, k } = self;
        crate::Audit { settings, capacity, rate, shape: m.zip(k), ..crate::Audit::new() }
    }
}
