//! `bloomcheck corpus minimize`.

use super::{LeftOut, no_cases, say};
use crate::cli::subject::SubjectArgs;
use crate::error::{Error, Result};
use crate::jobs::corpus::{Rest, copy_all, minimize};
use crate::store::{Stored, check_folder, is_stream, read_all};
use crate::subject::builtins;
use crate::text::counted;
use std::path::{Path, PathBuf};

/// Keep few cases that catch and cover all that the given ones do
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("where").required(true)),
    after_help = "\
A catch is a faulty built-in that fails a case. Every case that the subject fails is kept too.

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
    /// Delete the other cases instead, but no finding and none that has an `about`
    #[arg(long, group = "where")]
    in_place: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Minimize {
    pub(super) fn run(self) -> Result<LeftOut> {
        self.out.as_deref().map(check_folder).transpose()?;
        let (mut cases, mut left_out) = read_all(&self.paths);
        if self.in_place {
            self.leave_out_what_is_not_ours(&mut cases);
        }
        if cases.is_empty() {
            return no_cases(left_out);
        }
        let faulty = builtins::all().into_iter().filter(|b| b.counting && b.entry.fault.is_some());
        let faulty: Vec<_> = faulty.map(|builtin| builtin.local()).collect();
        let subject = self.subject.start_if_given()?;
        let all = counted(cases.len() as u64, "case");
        let fate = if self.in_place { Rest::Deleted } else { Rest::LeftBehind };
        let (kept, rest) = minimize(cases, &faulty, subject.as_ref(), fate)?;
        if let Some(folder) = &self.out {
            copy_all(&kept, folder)?;
            say(format!("Kept {} of {all}.", kept.len()));
            return Ok(left_out);
        }
        let mut left = kept.len();
        for Stored { path, .. } in &rest {
            match std::fs::remove_file(path) {
                Ok(()) => say(format!("Deleted {}.", path.display())),
                Err(cause) => {
                    left_out.push(Error::file(path, cause));
                    left += 1;
                }
            }
        }
        say(format!("Kept {left} of {all}."));
        if kept.iter().any(Stored::is_described) {
            say("No finding is deleted, nor a case with an `about`. --out DIR picks among those too.".into());
        }
        Ok(left_out)
    }

    /// A case from a pipe, or through a link from elsewhere, is not ours to delete. It may not stay
    /// within reach either, so it cannot stand in for one that is deleted.
    fn leave_out_what_is_not_ours(&self, cases: &mut Vec<Stored>) {
        let given: Vec<_> = self.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let is_inside = |real: PathBuf| given.iter().any(|given| real.starts_with(given));
        let is_ours = |path: &Path| !is_stream(path) && path.canonicalize().is_ok_and(is_inside);
        for Stored { path, .. } in cases.extract_if(.., |case| !is_ours(&case.path)) {
            say(format!("Left {} alone, as it is no file inside these paths.", path.display()));
        }
    }
}
