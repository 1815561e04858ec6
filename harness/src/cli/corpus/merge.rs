//! `bloomcheck corpus merge`.

use super::{LeftOut, say};
use crate::error::Result;
use crate::jobs::corpus::merge;
use crate::store::{check_folder, is_json, read_all};
use crate::text::counted;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Copy cases into one folder, without duplicates
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bloomcheck corpus merge shard-* --out findings")]
pub(in crate::cli) struct Merge {
    /// Case files, and folders of them; a folder that does not exist has none
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to copy them to; what it has stays
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub(super) fn run(self) -> Result<LeftOut> {
        check_folder(&self.out)?;
        let (missing, paths): (Vec<_>, Vec<_>) =
            self.paths.into_iter().partition(|path| is_a_missing_folder(path));
        for folder in missing {
            say(format!("There is no {}, as after a run with no finding.", folder.display()));
        }
        let (cases, left_out) = read_all(&paths);
        let copied = merge(&cases, &self.out)?;
        let duplicates = counted(cases.len() as u64 - copied, "duplicate");
        let (copied, out) = (counted(copied, "case"), self.out.display());
        say(format!("Added {copied} to {out}, and passed over {duplicates}."));
        Ok(left_out)
    }
}

/// A shard that finds nothing writes no folder, and a shell passes on a pattern that matches none.
fn is_a_missing_folder(path: &Path) -> bool {
    let is_missing =
        path.symlink_metadata().is_err_and(|cause| cause.kind() == ErrorKind::NotFound);
    is_missing && !is_json(path) && path != Path::new("-")
}
