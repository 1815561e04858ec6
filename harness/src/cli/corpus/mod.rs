//! `bloomcheck corpus`.

mod export;
mod generate;
mod merge;
mod minimize;

use super::{Exit, output};
use crate::error::{Error, Result};
use crate::show::one_line;

/// Generate, minimize, merge, import and export folders of cases
#[derive(clap::Subcommand)]
pub(super) enum Corpus {
    Generate(generate::Generate),
    Minimize(minimize::Minimize),
    Merge(merge::Merge),
    Export(export::Export),
}

impl Corpus {
    pub fn run(self) -> Result<Exit> {
        let left_out = match self {
            Corpus::Generate(generate) => generate.run(),
            Corpus::Minimize(minimize) => minimize.run(),
            Corpus::Merge(merge) => merge.run(),
            Corpus::Export(export) => export.run(),
        }?;
        left_out.iter().for_each(output::complain);
        Ok(if left_out.is_empty() { Exit::Clean } else { Exit::NoVerdict })
    }
}

/// What is wrong with each file that a command passed over. It has done its work on the others.
type LeftOut = Vec<Error>;

fn say(line: String) -> Result<()> {
    output::print(one_line(&line) + "\n")
}

fn no_cases(mut left_out: LeftOut) -> Result<LeftOut> {
    left_out.push(Error::Usage("these paths have no case to work on".into()));
    Ok(left_out)
}
