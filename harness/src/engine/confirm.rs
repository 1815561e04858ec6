//! Turns a fault into a finding, if it happens again when it is replayed from its file.

use crate::deadline::interrupted;
use crate::error::{Error, Result};
use crate::judge::judge_for;
use crate::spec::Verb;
use crate::store::{CaseFile, Draft, Finding, Reproduced, Seen};
use crate::subject::{Pace, Subject};
use crate::triage::Fault;
use std::path::Path;

/// A case is replayed until it has had this many ops, but within these numbers of replays. The
/// least is enough to notice most faults that depend on the process.
const REPLAYED_OPS: u64 = 100_000;
const REPLAYS: (u64, u64) = (3, 20);
/// A fault that has not shown yet gets this many times as many replays before it is given up.
const PATIENCE: u32 = 3;

/// Saves it in the folder. With no folder, the file's text stands in for the file.
pub(super) fn confirm(
    subject: &Subject,
    fault: &Fault,
    folder: Option<&Path>,
) -> Result<Option<Finding>> {
    let (mut file, class) = (CaseFile::bare(fault.failure.case.clone()), &fault.failure.class);
    (file.subject, file.subject_args) = (Some(subject.hello.name.clone()), subject.args.clone());
    let case = match folder {
        Some(folder) => {
            CaseFile::read(Draft::write(folder, file.to_text().as_bytes())?.path())?.case
        }
        None => {
            CaseFile::parse(&file.to_text()).map_err(|cause| Error::file("a finding", cause))?.case
        }
    };
    let (mut judge, has_threads) =
        (judge_for(subject, &case, case.is_black_box()), case.uses(Verb::Parallel));
    judge.driver().set_pace(Pace::Confirming);

    let planned = match class.kind().is_costly() || case.is_bulk() {
        true => 1,
        false if has_threads => REPLAYS.1 as u32,
        false => (REPLAYED_OPS / (case.length() + 1)).clamp(REPLAYS.0, REPLAYS.1) as u32,
    };
    let (mut count, mut fault) = (Reproduced { times: 0, of: 0 }, fault.clone());
    while count.of < planned * if count.times == 0 { PATIENCE } else { 1 }
        && !(interrupted() && count.times > 0)
    {
        judge.driver().change_process();
        // With its own randomness, a filter may lose another key, after other refusals.
        let again = judge
            .judge(&case)?
            .find(|now| now == class || now.is_loss() && now.kind() == class.kind());
        count = Reproduced { times: count.times + u32::from(again.is_some()), of: count.of + 1 };
        // A thorough judge has more evidence to give, and a hang has now had the whole limit.
        let says_more = !case.is_black_box() || class.kind().is_costly();
        if let Some(again) = again.filter(|again| says_more && again.case == case) {
            fault.failure = again;
        }
    }
    if count.times == 0 {
        return Ok(None);
    }
    let seen = Seen {
        reproduced: (count.times < count.of || has_threads).then_some(count),
        ..Seen::of(&fault)
    };
    file.seen = Some(seen.clone());
    let save = |folder: &Path| {
        let path = folder.join(file.content_name(&seen.kind.to_string()));
        Draft::write(folder, file.to_text().as_bytes())?.keep(&path, false).map(|()| path)
    };
    let path = folder.map(save).transpose()?;
    Ok(Some(Finding::new(seen, file.case, path)))
}
