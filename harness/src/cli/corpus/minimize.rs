//! `bloomcheck corpus minimize`.

use super::{LeftOut, no_cases, say};
use crate::cli::args::SubjectArgs;
use crate::error::{Error, Result};
use crate::jobs::corpus::{copy, minimize};
use crate::store::read_all;
use crate::subject::builtins;
use crate::text::counted;
use std::path::{Path, PathBuf};

/// Keep few cases that catch and cover all that the given ones do
///
/// A catch is a faulty built-in that fails a case, or the subject if you name one.
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("where").required(true)),
    after_help = "\
Examples:
  bloomcheck corpus minimize cases --out fewer
  bloomcheck corpus minimize cases --in-place -- python3 adapter.py"
)]
pub(in crate::cli) struct Minimize {
    /// Case files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to copy the kept cases to
    #[arg(long, value_name = "DIR", group = "where")]
    out: Option<PathBuf>,
    /// Delete the other cases instead
    #[arg(long, group = "where")]
    in_place: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Minimize {
    pub(super) fn run(self) -> Result<LeftOut> {
        let (mut cases, mut left_out) = read_all(&self.paths);
        // A case from a pipe or through a link is not ours to delete, and does not stay here to stand in for one.
        let given: Vec<_> = self.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let is_ours =
            |real: PathBuf| real.is_file() && given.iter().any(|given| real.starts_with(given));
        let is_stream = |path: &Path| {
            path == Path::new("-") || path.starts_with("/dev") || path.starts_with("/proc")
        };
        for outside in cases.extract_if(.., |case| {
            self.in_place && (is_stream(&case.path) || !case.path.canonicalize().is_ok_and(is_ours))
        }) {
            say(format!(
                "Left {} alone, as it is no file inside these paths.",
                outside.path.display()
            ))?;
        }
        if cases.is_empty() {
            return no_cases(left_out);
        }
        let faulty = builtins::all().into_iter().filter(|b| b.counting && b.entry.fault.is_some());
        let own = self.subject.is_given().then(|| self.subject.start()).transpose()?;
        let subjects: Vec<_> = faulty.map(|builtin| builtin.local()).chain(own).collect();
        let all = counted(cases.len() as u64, "case");
        let (kept, rest) = minimize(cases, &subjects)?;
        match &self.out {
            Some(folder) => kept.iter().try_for_each(|stored| copy(stored, folder))?,
            None => left_out.extend(rest.iter().filter_map(|stored| {
                Some(Error::file(&stored.path, std::fs::remove_file(&stored.path).err()?))
            })),
        }
        say(format!("Kept {} of {all}.", kept.len()))?;
        Ok(left_out)
    }
}
