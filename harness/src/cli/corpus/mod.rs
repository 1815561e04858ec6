//! `bloomcheck corpus`.

mod export;
mod generate;
mod import;
mod merge;
mod minimize;

use super::{Exit, output};
use crate::error::{Error, Result};
use crate::generate::contract::Layout;
use crate::spec::Size;
use crate::text::one_line;
use bloomcheck_oracle::Policy;

/// Which cases should a filter keep passing? Generates, minimizes, merges, imports and exports them
#[derive(clap::Subcommand)]
pub(super) enum Corpus {
    Generate(Box<generate::Generate>),
    Minimize(minimize::Minimize),
    Merge(merge::Merge),
    Import(import::Import),
    Export(export::Export),
}

impl Corpus {
    pub fn run(self) -> Result<Exit> {
        let left_out = match self {
            Corpus::Generate(generate) => return generate.run(),
            Corpus::Minimize(minimize) => minimize.run(),
            Corpus::Merge(merge) => merge.run(),
            Corpus::Import(import) => import.run(),
            Corpus::Export(export) => export.run(),
        }?;
        left_out.iter().for_each(output::complain);
        Ok(if left_out.is_empty() { Exit::Clean } else { Exit::NoVerdict })
    }
}

/// How the fuzz target was built, on which the meaning of its bytes depends.
#[derive(clap::Args)]
struct TargetArgs {
    /// It uses `Fuzz::audit` [default: for a filter or a case that the oracle cannot judge]
    #[arg(long, conflicts_with = "any_policy")]
    audit: bool,
    /// Its inputs choose their policy, as in the target `policies`
    #[arg(long)]
    any_policy: bool,
    /// It has one fixed shape, with this many counters
    #[arg(long, value_name = "N", requires = "k")]
    m: Option<usize>,
    /// And this many probes
    #[arg(long, value_name = "N", requires = "m")]
    k: Option<usize>,
}

impl TargetArgs {
    fn is_given(&self) -> bool {
        self.audit || self.any_policy || self.m.is_some()
    }

    fn layout(&self, policy: Policy) -> Result<Layout> {
        let shape = self.m.zip(self.k);
        shape.map(|(m, k)| Size::Shape { m, k }.checked()).transpose().map_err(Error::Usage)?;
        Ok(Layout { policy: (!self.any_policy).then_some(policy), shape })
    }
}

/// What is wrong with each file that a command passed over. It has done its work on the others.
type LeftOut = Vec<Error>;

fn say(line: String) {
    output::print(one_line(&line) + "\n");
}

fn no_cases(mut left_out: LeftOut) -> Result<LeftOut> {
    left_out.push(Error::Usage("these paths have no case to work on".into()));
    Ok(left_out)
}
