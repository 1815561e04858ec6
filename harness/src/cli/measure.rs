//! `bloomcheck measure`.

use super::Exit;
use super::args::{SEARCH, ShardArgs, ToleranceArgs, seconds};
use super::subject::SubjectArgs;
use super::verdict::{self, VerdictArgs};
use crate::engine::{DEFAULT_OUT, Settings};
use crate::error::Result;
use crate::jobs::measure::measure;
use crate::spec::Size;
use clap::builder::RangedU64ValueParser;
use std::path::PathBuf;
use std::time::Duration;

const SIZES: &str = "Sizes (each capacity is measured at each rate)";

/// Does a filter keep its rate at my size, and what does it cost in bits and time?
#[derive(clap::Args)]
#[command(
    mut_arg("verbose", verdict::has_no_details),
    after_help = "\
Examples:
  bloomcheck measure --impl plain-bloom
  bloomcheck measure --capacity 100000000 --rate 0.001 -- target/release/adapter"
)]
pub(super) struct Measure {
    #[command(flatten)]
    subject: SubjectArgs,
    /// The capacities [default: 10 to 1,000,000, by tens]
    #[arg(long, value_name = "N,...", value_delimiter = ',', help_heading = SIZES, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    capacity: Vec<usize>,
    /// The false-positive rates to ask for [default: 0.1,0.01,1e-4,1e-6]
    #[arg(long, value_name = "RATE,...", value_delimiter = ',', help_heading = SIZES)]
    rate: Vec<f64>,
    /// The number of counters of a filter that is sized by shape, in place of a capacity and a rate
    #[arg(long, value_name = "N", requires = "k", conflicts_with_all = ["capacity", "rate"], help_heading = SIZES)]
    m: Option<usize>,
    /// The number of its probes
    #[arg(long, value_name = "N", requires = "m", help_heading = SIZES)]
    k: Option<usize>,
    /// Picks the filters' seeds
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = SEARCH)]
    seed: u64,
    /// The budget; a rate that it cannot decide is not established [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = SEARCH)]
    time: Option<Duration>,
    /// How many threads, or adapter processes [default: one for each core]
    #[arg(long, short, value_name = "N", help_heading = SEARCH)]
    jobs: Option<usize>,
    #[command(flatten, next_help_heading = SEARCH)]
    shard: ShardArgs,
    /// Where findings are saved
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT, help_heading = verdict::HEADING)]
    out: PathBuf,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

impl Measure {
    pub fn run(self) -> Result<Exit> {
        let Measure { seed, time, jobs, out, .. } = self;
        let settings = Settings { seed, time, jobs, out: Some(out), ..Settings::default() };
        let settings = self.tolerance.apply(self.shard.apply(settings));
        let shape = self.m.zip(self.k).map(|(m, k)| Size::Shape { m, k });
        let job = |mut settings: Settings| {
            let subject = self.subject.start(&mut settings.time)?;
            measure(&subject, &settings, &self.capacity, &self.rate, shape)
        };
        self.verdict.run(settings, job).map(Exit::from)
    }
}
