//! `bloomcheck corpus`.

mod export;

use super::{Exit, output};
use crate::error::{Error, Result};

/// Generate, minimize, merge, import and export folders of cases
#[derive(clap::Subcommand)]
pub(super) enum Corpus {
    Export(export::Export),
}

impl Corpus {
    pub fn run(self) -> Result<Exit> {
        let left_out = match self {
            Corpus::Export(export) => export.run(),
        }?;
        left_out.iter().for_each(output::complain);
        Ok(if left_out.is_empty() { Exit::Clean } else { Exit::NoVerdict })
    }
}

/// What is wrong with each file that a command passed over. It has done its work on the others.
type LeftOut = Vec<Error>;

fn no_cases(mut left_out: LeftOut) -> Result<LeftOut> {
    left_out.push(Error::Usage("these paths have no case to work on".into()));
    Ok(left_out)
}
