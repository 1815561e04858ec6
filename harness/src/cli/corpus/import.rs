//! `bloomcheck corpus import`.

use super::{LeftOut, TargetArgs, say};
use crate::cli::args::PolicyArgs;
use crate::cli::subject::SubjectArgs;
use crate::deadline::interrupted;
use crate::engine::{DEFAULT_OUT, Settings};
use crate::error::{Error, Result};
use crate::generate::contract::Layout;
use crate::jobs::corpus::import::{read, save_failure, save_whole};
use crate::jobs::fuzz::{Inputs, Reading};
use crate::spec::Size;
use crate::store::{check_folder, files_in};
use crate::subject::Subject;
use bloomcheck_oracle::{Policy, Sizing};
use std::path::PathBuf;

/// Turn libFuzzer's artifacts into cases: minimised on a subject, or whole without one
#[derive(clap::Args)]
#[command(
    mut_group("PolicyArgs", |policy| policy.conflicts_with_all(["audit", "any_policy"])),
    after_help = "\
Examples:
  bloomcheck corpus import fuzz/artifacts/differential --impl non-atomic-remove
  bloomcheck corpus import fuzz/artifacts/audit -- target/debug/adapter
  bloomcheck corpus import fuzz/corpus/policies --any-policy --out cases"
)]
pub(in crate::cli) struct Import {
    /// The fuzzer's files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where the cases are saved
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten, next_help_heading = "The fuzz target")]
    target: TargetArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

impl Import {
    pub(super) fn run(self) -> Result<LeftOut> {
        let layout = self.target.layout(self.policy.policy())?;
        check_folder(&self.out)?;
        let subject = self.subject.start_if_given()?;
        let reading = self.reading(layout, subject.as_ref())?;
        let settings =
            Settings { jobs: Some(1), out: Some(self.out.clone()), ..Settings::default() };
        let prepared = subject.as_ref().map(|subject| Inputs::new(reading, subject, &settings));
        let (inputs, profile) = prepared.transpose()?.unzip();
        let (mut left_out, mut any_saved) = (LeftOut::new(), false);
        // A target runs the profile within its first input, so that input may be all that a crash leaves.
        for finding in profile.into_iter().flat_map(|report| report.findings) {
            let file = finding.file.unwrap_or_default();
            say(format!("the target's profile: {} ({})", file.display(), finding.case.in_a_line()));
            any_saved = true;
        }
        for path in files_in(&self.paths, |_| true).collect::<Vec<_>>() {
            if interrupted() {
                return Err(Error::Interrupted);
            }
            let saved = match (read(&path), subject.as_ref().zip(inputs.as_ref())) {
                (Err(error), _) => {
                    left_out.push(error);
                    continue;
                }
                (Ok(bytes), None) => {
                    let case = layout.decode(&bytes);
                    Ok((save_whole(&case, &self.out)?, case))
                }
                (Ok(bytes), Some((subject, inputs))) => {
                    save_failure(&bytes, inputs, subject, &settings)?
                        .map(|finding| (finding.file.unwrap_or_default(), finding.case))
                }
            };
            any_saved |= saved.is_ok();
            let outcome = saved.map_or_else(
                |reason| format!("not imported, as {reason}"),
                |(file, case)| format!("{} ({})", file.display(), case.in_a_line()),
            );
            say(format!("{}: {outcome}", path.display()));
        }
        left_out.extend((!any_saved).then(|| Error::Usage("no case was imported".into())));
        Ok(left_out)
    }

    /// What the target made of its bytes. For a filter that is not sized by shape, a policy says that it was `Fuzz::new`.
    fn reading(&self, layout: Layout, subject: Option<&Subject>) -> Result<Reading> {
        let is_shaped = subject.is_none_or(|subject| subject.hello.sizing == Sizing::Shape);
        let is_compared = self.policy.is_given()
            && subject.is_some_and(|subject| subject.hello.shows_its_counters());
        let refuse = |cause: &str| Err(Error::Usage(cause.into()));
        if self.target.audit && subject.is_none() {
            refuse("an audit's input is moves, so it needs a subject")
        } else if !is_shaped && layout.shape.is_some() {
            refuse("the subject is not sized by m and k, so its target has no --m and --k")
        } else if !is_shaped && layout.policy != Some(Policy::CONTRACT) && !is_compared {
            refuse("the subject is not sized by m and k, so its target is an audit, with no policy")
        } else if is_shaped && !self.target.audit {
            Ok(Reading::Check(layout))
        } else {
            let only = layout.shape.map(|(m, k)| Size::Shape { m, k });
            Ok(Reading::Audit { only, policy: layout.policy.filter(|_| is_compared) })
        }
    }
}
