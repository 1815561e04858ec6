//! Turns a failure into a finding, if it happens again when it is replayed from its file.

use super::{Draft, Finding, Kind, Reproduced, Seen, content_name};
use crate::case::CaseFile;
use crate::error::{Error, Result};
use crate::judge::{Failure, Judge};
use crate::run::interrupted;
use crate::subject::{Pace, Subject};
use std::path::Path;

const REPLAYS: u64 = 20;
/// Longer cases get fewer replays.
const REPLAYED_OPS: u64 = 100_000;

/// Saves the first of these forms of one failure that fails again in the same way. A subject with
/// its own randomness may need a longer form. With no folder, the file's text stands in for it.
/// `explain` adds what the caller knows about the form that is saved.
pub(crate) fn confirm(
    subject: &Subject,
    judge: &mut dyn Judge,
    forms: &[&Failure],
    explain: &dyn Fn(&Failure, Seen) -> Seen,
    folder: Option<&Path>,
) -> Result<Option<Finding>> {
    let mut findings = forms.iter().map(|form| confirm_one(subject, judge, form, explain, folder));
    findings.find_map(Result::transpose).transpose()
}

fn confirm_one(
    subject: &Subject,
    judge: &mut dyn Judge,
    failure: &Failure,
    explain: &dyn Fn(&Failure, Seen) -> Seen,
    folder: Option<&Path>,
) -> Result<Option<Finding>> {
    let mut file = CaseFile::bare(failure.case.clone());
    file.subject = Some(subject.hello.name.clone());
    file.subject_args.clone_from(&subject.args);
    let stored = match folder {
        Some(folder) => CaseFile::read(Draft::write(folder, &file.to_text())?.path())?,
        None => {
            CaseFile::parse(&file.to_text()).map_err(|cause| Error::file("a finding", cause))?
        }
    };

    let kind = failure.class.kind();
    let planned = match kind {
        Kind::Hang | Kind::Memory => 1,
        _ => (REPLAYED_OPS / (stored.case.length() + 1)).clamp(1, REPLAYS) as u32,
    };
    judge.set_pace(Pace::Confirming);
    let (mut seen, mut count) = (None, Reproduced { times: 0, of: 0 });
    // A failure that is rare gets more chances before it is given up.
    while count.of < planned || count.times == 0 && count.of < planned * 3 {
        let again = match judge.judge(&stored.case) {
            Err(Error::Interrupted) => break,
            ruling => ruling?.failure().filter(|again| again.class == failure.class),
        };
        count.of += 1;
        count.times += u32::from(again.is_some());
        // A subject with its own randomness may fail elsewhere, which the file would not show.
        let as_stored =
            |again: Failure| Seen::of(if again.case == failure.case { &again } else { failure });
        seen = seen.or_else(|| again.map(as_stored));
        if interrupted() && seen.is_some() {
            break;
        }
    }
    let Some(seen) = seen else { return Ok(None) };
    let seen = Seen { reproduced: (count.times < count.of).then_some(count), ..seen };
    let seen = explain(failure, seen);

    file.seen = Some(seen.clone());
    let save = |folder: &Path| {
        Draft::write(folder, &file.to_text())?
            .keep(folder.join(content_name(&kind.to_string(), &file)))
    };
    let path = folder.map(save).transpose()?;
    Ok(Some(Finding::new(seen, file.case, path)))
}
