//! `bloomcheck audit`, and `bloomcheck diff`, which is an audit of a pair.

use super::args::{SEARCH, SearchArgs, ToleranceArgs};
use super::pair::PairArgs;
use super::subject::{LimitArgs, SubjectArgs};
use super::verdict::VerdictArgs;
use super::{Exit, output};
use crate::engine::Settings;
use crate::error::Result;
use crate::store::Report;
use crate::subject::Subject;

/// Can a filter with its own hashing lose a key, break its rate, crash, hang or race?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck audit --python probables:CuckooFilter
  bloomcheck audit --quick -- ./adapter
  bloomcheck audit --impl cuckoo-dropped-victim
  bloomcheck audit --capacity 10000 --rate 0.01 --time 600 -- node adapter.mjs")]
pub(super) struct Audit {
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    audit: AuditArgs,
}

impl Audit {
    pub fn run(self) -> Result<Exit> {
        let audit = |mut settings: Settings| {
            self.audit.on(&self.subject.start(&mut settings.time)?, settings)
        };
        self.audit.verdict.run(self.audit.settings(), audit).map(Exit::from)
    }
}

/// Does what one release or language saved still hold its keys when another loads it?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck diff --from 'node old/adapter.mjs' --to 'node new/adapter.mjs'
  bloomcheck diff --both --from 'bloomcheck serve --python old:Bloom' --to ./port
  bloomcheck diff --exact --from 'python3 adapter.py' --to ./port")]
pub(super) struct Diff {
    #[command(flatten)]
    pair: PairArgs,
    /// Then do it the other way round too, so that each loads what the other saved
    #[arg(long, requires = "from")]
    both: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    audit: AuditArgs,
}

impl Diff {
    pub fn run(self) -> Result<Exit> {
        let (audit, limits) = (&self.audit, self.limits.limits());
        let ways = [self.pair.clone()].into_iter().chain(self.both.then(|| self.pair.reversed()));
        let (ways, mut reports) = (Vec::from_iter(ways), Vec::new());
        for way in &ways {
            let mut settings = audit.settings();
            settings.time = settings.time.map(|time| time / ways.len() as u32);
            let compare = |settings| audit.on(&way.start(limits)?, settings);
            match audit.verdict.run_after(&reports, settings, compare) {
                Ok(report) => reports.push(report),
                // A finding stands, whatever became of the way back.
                Err(error) if Exit::of_all(&reports) == Exit::Finding => output::complain(&error),
                Err(error) => return Err(error),
            }
        }
        Ok(Exit::of_all(&reports))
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
    fn settings(&self) -> Settings {
        self.tolerance.apply(self.search.settings())
    }

    fn on(&self, subject: &Subject, settings: Settings) -> Result<Report> {
        crate::Audit { is_quick: self.quick, ..self.size.audit(settings) }.run_on(subject)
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
