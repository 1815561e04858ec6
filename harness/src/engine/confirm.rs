//! Turns a fault into a finding, by replaying it from the text of its file.

use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::generate::Program;
use crate::judge::judge_for;
use crate::spec::Verb;
use crate::store::{CaseFile, Draft, Finding, Reproduced, Seen};
use crate::subject::{Pace, Subject};
use crate::triage::Fault;
use std::path::Path;

/// A case is replayed until it has had this many ops, but within these numbers of replays. The
/// least is enough to notice most faults that depend on the process.
const REPLAYED_OPS: u64 = 100_000;
const LEAST_REPLAYS: u64 = 3;
const MOST_REPLAYS: u64 = 20;
/// A fault that has come in each of this many is not replayed further, since a new process takes long to start.
const STEADY_REPLAYS: u32 = 8;
/// A fault that has not shown yet gets this many times as many replays before it is given up.
const EXTRA_REPLAYS: u32 = 3;

/// A fault, and how often its replays have repeated it.
#[derive(Clone)]
pub(super) struct Replayed {
    pub fault: Fault,
    pub count: Reproduced,
    /// It looks for the fault anew, where the case itself holds only under one hash.
    pub program: Option<Program>,
}

impl Replayed {
    pub fn never(fault: Fault) -> Replayed {
        Replayed { fault, count: Reproduced { times: 0, of: 0 }, program: None }
    }

    /// Replays it, each time in a new process if the subject is an adapter. It stops at the deadline.
    pub fn of(mut fault: Fault, subject: &Subject, deadline: Deadline) -> Result<Replayed> {
        fault.failure = fault.failure.with_its_own_laws();
        let (text, class) =
            (CaseFile::bare(fault.failure.case.clone()).to_text(), fault.failure.class.clone());
        let case = CaseFile::parse(&text).map_err(|cause| Error::file("a finding", cause))?.case;
        let mut judge = judge_for(subject, &case, deadline);
        judge.driver().set_pace(Pace::Confirming);
        let planned = match class.kind().is_costly() || case.is_bulk() {
            true => 1,
            false if case.uses(Verb::Parallel) => MOST_REPLAYS,
            false => (REPLAYED_OPS / (case.length() + 1)).clamp(LEAST_REPLAYS, MOST_REPLAYS),
        } as u32;
        let mut count = Reproduced { times: 0, of: 0 };
        while count.of < planned * if count.times == 0 { EXTRA_REPLAYS } else { 1 } {
            judge.driver().change_process();
            let ruling = match judge.judge(&case) {
                Err(Error::Interrupted) => break,
                ruling => ruling?,
            };
            // With its own randomness, a filter may lose another key, after other refusals.
            let again =
                ruling.find(|now| *now == class || now.is_loss() && now.kind() == class.kind());
            count =
                Reproduced { times: count.times + u32::from(again.is_some()), of: count.of + 1 };
            // A thorough judge has more evidence to give, and a halt has now had the whole limit and its symbols.
            let says_more = !case.is_black_box() || class.is_halt();
            if let Some(again) = again.filter(|again| says_more && again.case == case) {
                fault.failure = again;
            }
            if (count.times, count.of) == (STEADY_REPLAYS, STEADY_REPLAYS)
                && !case.uses(Verb::Parallel)
            {
                break;
            }
        }
        Ok(Replayed { fault, count, program: None })
    }

    /// Saves it in the folder, if there is one. A finding that cannot be saved comes with the reason.
    pub fn save(self, subject: &Subject, folder: Option<&Path>) -> (Finding, Option<Error>) {
        let Replayed { fault, count, program } = self;
        let case = fault.failure.clone().with_its_own_laws().case;
        let is_sure = count.times > 0 && count.times == count.of && !case.uses(Verb::Parallel);
        let seen = Seen { reproduced: (!is_sure).then_some(count), ..Seen::of(&fault) };
        let file = CaseFile {
            subject: Some(subject.hello.name.clone()),
            subject_args: subject.args.clone(),
            seen: Some(seen.clone()),
            needs: seen.needs(),
            program,
            ..CaseFile::bare(case)
        };
        let save = |folder: &Path| {
            let path = folder.join(file.content_name(&seen.kind.to_string()));
            Draft::write(folder, file.to_text().as_bytes())?.keep(&path, false).map(|()| path)
        };
        match folder.map(save).transpose() {
            Ok(path) => (Finding::new(seen, file.case, path), None),
            Err(error) => (Finding::new(seen, file.case, None), Some(error)),
        }
    }
}

/// Refuses a folder in which no finding could be saved. It leaves nothing behind, even if it is killed.
pub(super) fn check_folder(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|path| path.symlink_metadata().is_ok());
    let tried = tempfile::tempfile_in(existing.unwrap_or(Path::new(".")));
    tried.map(drop).map_err(|cause| {
        Error::file(folder, format!("findings cannot be saved here: {}", cause.kind()))
    })
}
