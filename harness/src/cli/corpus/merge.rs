//! `bloomcheck corpus merge`.

use super::{LeftOut, say};
use crate::error::Result;
use crate::jobs::corpus::merge;
use crate::store::read_all;
use crate::text::counted;
use std::path::PathBuf;

/// Copy cases into one folder, without duplicates
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bloomcheck corpus merge shard-* --out findings")]
pub(in crate::cli) struct Merge {
    /// Case files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to copy them to; what it has stays
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub(super) fn run(self) -> Result<LeftOut> {
        let (cases, left_out) = read_all(&self.paths);
        let copied = merge(&cases, &self.out)?;
        let duplicates = counted(cases.len() as u64 - copied, "duplicate");
        let (copied, out) = (counted(copied, "case"), self.out.display());
        say(format!("Added {copied} to {out}, and passed over {duplicates}."))?;
        Ok(left_out)
    }
}
