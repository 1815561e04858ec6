//! `bloomcheck measure`.

use super::Exit;
use super::args::{SearchArgs, SubjectArgs};
use super::output::VerdictArgs;
use crate::error::Result;
use crate::jobs::measure::measure;
use clap::builder::RangedU64ValueParser;

/// Measure the false-positive rate, bits per key and speed, over a grid of sizes
#[derive(clap::Args)]
#[command(
    mut_arg("time", |arg| arg.help("The budget; a rate that it cannot decide is not established [default: 300]")),
    after_help = "\
Examples:
  bloomcheck measure --impl plain-bloom
  bloomcheck measure --capacity 100000000 --rate 0.001 -- target/release/adapter"
)]
pub(super) struct Measure {
    /// The capacities [default: 10 to 1,000,000, by tens]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    capacity: Vec<usize>,
    /// The false-positive rates to ask for [default: 0.1,0.01,1e-4,1e-6]
    #[arg(long, value_name = "RATE,...", value_delimiter = ',')]
    rate: Vec<f64>,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    verdict: VerdictArgs,
}

impl Measure {
    pub fn run(self) -> Result<Exit> {
        let job = |settings| measure(&self.subject.start()?, &settings, &self.capacity, &self.rate);
        self.verdict.run(self.search.settings(), job).map(Exit::from)
    }
}
