//! Runs saved cases.

mod anew;

pub(crate) use anew::collisions;

use crate::deadline::{Deadline, Grace};
use crate::engine::{self, Job, Need, Piece, Scope, Settings, Wave};
use crate::error::{Error, Result};
use crate::judge::{Counted, Failure, Judge, Lockstep, Ruling, Session};
use crate::spec::{Case, Cause, Kind, Op, Step, Verb};
use crate::store::{CaseFile, Finding, KnownFailures, Report, Seen, case_files, names_file};
use crate::subject::{Pace, Subject};
use crate::text::counted;
use crate::triage::{Fault, Triage};
use bloomcheck_oracle::{Filter, Policy};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const MISUSE: &str = "it removes a key that is not held, or adds one that the subject forbids";
const HOW_TO_ALLOW_A_SKIP: &str =
    "To allow that, list `skipped` or `skipped/FILE` among the known failures.";
/// A replay that has failed is explained for this much longer than the run may take.
const TO_EXPLAIN: Grace =
    Grace { after_time: Duration::from_secs(2), after_ctrl_c: Duration::from_secs(1) };

/// Runs a case file, or a folder of them, on `F`. Call it in a `#[test]`.
///
/// # Panics
/// With the findings, unless the filter passes.
#[track_caller]
pub fn replay<F: Filter + 'static>(path: impl AsRef<Path>) {
    Report::assert_ok(Replay::new([path]).run::<F>());
}

/// A run of saved cases, with its settings.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) settings: Settings,
    pub(crate) paths: Vec<PathBuf>,
}

pub(crate) enum Status {
    Passed,
    Failed(Vec<Finding>),
    /// With the reason.
    Skipped(String),
    Unreadable(Error),
}

impl Replay {
    /// Case files, and folders that are searched for `.json` files.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Replay {
        let paths = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Replay { settings: Settings { out: None, ..Settings::default() }, paths }
    }

    /// A file that lists failures which do not fail the run, one on each line: a case file's name,
    /// a kind such as `crash`, or a kind and cause such as `lost-key/overflow`.
    #[must_use]
    pub fn known_failures(mut self, list: impl Into<PathBuf>) -> Replay {
        self.settings.known_failures = Some(list.into());
        self
    }

    /// Runs the cases. A file that cannot be read is named in the notes, and rules out a pass.
    ///
    /// # Errors
    /// If the list of known failures cannot be read.
    pub fn run<F: Filter + 'static>(&self) -> Result<Report> {
        self.run_on(&Subject::of::<F>())
    }

    pub(super) fn run_on(&self, subject: &Subject) -> Result<Report> {
        Ok(self.run_each(subject)?.0)
    }

    /// With what came of each file that was run.
    pub(crate) fn run_each(&self, subject: &Subject) -> Result<(Report, Vec<(PathBuf, Status)>)> {
        let paths: Vec<_> = case_files(&self.paths).collect();
        let due =
            (0..paths.len() as u64).filter(|&number| self.settings.shard.takes(number)).count();
        let settings = Settings { out: None, ..self.settings.clone() };
        let mut files = Files { subject, paths, due, replayed: Vec::new(), policies: Vec::new() };
        Ok((engine::run(&mut files, subject, &settings)?, files.replayed))
    }
}

struct Files<'a> {
    subject: &'a Subject,
    paths: Vec<PathBuf>,
    /// How many of them this run is to replay.
    due: usize,
    replayed: Vec<(PathBuf, Status)>,
    /// For each of those, its policy if the oracle judges it.
    policies: Vec<Option<Policy>>,
}

impl Job for Files<'_> {
    const COMMAND: &'static str = "replay";
    const MINIMISES: bool = false;
    type Learnt = Vec<((PathBuf, Status), Option<Policy>)>;

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        (done == 0 && !self.paths.is_empty()).then_some(Wave {
            cases: self.paths.len() as u64,
            piece: 1,
            scope: Scope::Shared,
        })
    }

    fn run(&self, piece: &mut Piece, replayed: &mut Self::Learnt) -> Result<()> {
        while let Some(path) = piece.next().map(|number| &self.paths[number as usize]) {
            let file = CaseFile::read_verified(path);
            let policy = file
                .as_ref()
                .ok()
                .filter(|file| !file.is_black_box())
                .map(|file| file.case.setup.policy);
            let (ops, status) = match file {
                Err(error) => (0, Status::Unreadable(error)),
                Ok(file) => replay_file(self.subject, &file, path, piece.deadline)?,
            };
            piece.count_ops(ops);
            match &status {
                Status::Passed => piece.record(Ruling::Pass),
                Status::Failed(findings) => piece.report(findings),
                Status::Skipped(_) => piece.record(Ruling::Declined),
                Status::Unreadable(_) => {}
            }
            replayed.push(((path.clone(), status), policy));
        }
        Ok(())
    }

    fn learn(&mut self, replayed: Self::Learnt) {
        for (file, policy) in replayed {
            self.replayed.push(file);
            self.policies.push(policy);
        }
    }

    fn conclude(&mut self, report: &mut Report, known: &KnownFailures) -> Vec<Need> {
        let left = (self.due - self.replayed.len()) as u64;
        let mut needs = vec![
            Need::something_run(report),
            Need::new(left == 0, format!("The run ended with {} left.", counted(left, "file"))),
        ];
        let mut skips = BTreeMap::<(&str, bool), (u64, &Path)>::new();
        let files = || self.replayed.iter().zip(&self.policies);
        let ran =
            files().filter(|((_, status), _)| matches!(status, Status::Passed | Status::Failed(_)));
        let followed: foldhash::HashSet<_> = ran.filter_map(|(_, policy)| *policy).collect();
        for ((path, status), policy) in files() {
            // A filter follows one policy, and a suite for another is not about it.
            let is_for_others =
                !followed.is_empty() && policy.is_some_and(|policy| !followed.contains(&policy));
            match status {
                Status::Skipped(reason) => {
                    skips
                        .entry((reason, is_for_others || known.allows_skipping(path)))
                        .or_insert((0, path))
                        .0 += 1
                }
                Status::Unreadable(error) => needs.push(Need::new(false, error.to_string())),
                Status::Passed | Status::Failed(_) => {}
            }
        }
        for ((reason, is_allowed), (count, first)) in skips {
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            let skipped = format!("Skipped {}{others}: {reason}.", first.display());
            match is_allowed {
                true => report.notes.push(skipped),
                false => needs.push(Need::new(false, format!("{skipped} {HOW_TO_ALLOW_A_SKIP}"))),
            }
        }
        needs
    }

    fn unmatched(&self, entry: &str) -> &'static str {
        match self.replayed.iter().find(|(path, _)| names_file(entry, path)) {
            Some((_, Status::Passed)) => "now passes. Take it off the list",
            Some((_, Status::Failed(_))) => "now fails in another way than its file records",
            _ => "matches no failure here",
        }
    }
}

/// Returns how many ops were judged, too.
pub(crate) fn replay_file(
    subject: &Subject,
    file: &CaseFile,
    path: &Path,
    deadline: Deadline,
) -> Result<(u64, Status)> {
    let (seen, case) = (&file.seen, &in_one_process(subject, file));
    if let Some(reason) = subject.hello.objection(case).or_else(|| oracle_objection(subject, file))
    {
        return Ok((0, Status::Skipped(reason)));
    }
    let (mut session, mut lockstep) =
        (Session::new(subject), Lockstep::thorough(subject).until(deadline));
    session.deadline = Some(deadline);
    session.size_is_named = seen.as_ref().is_some_and(|seen| seen.kind == Kind::EarlyRefusal);
    let mut counted = Counted::new(subject, deadline);
    let judge: &mut dyn Judge = match file.is_black_box() {
        true if case.is_bulk() => &mut counted,
        true => &mut session,
        false => &mut lockstep,
    };
    judge.driver().set_pace(Pace::Confirming);
    let (mut ruling, replays) = (judge.judge(case)?, seen.as_ref().map_or(1, Seen::replays_needed));
    for _ in 1..replays {
        if matches!(ruling, Ruling::Pass) {
            judge.driver().change_process();
            ruling = judge.judge(case)?;
        }
    }
    let (ops, left_out) = (judge.ops(), session.left_out());
    let is_played_anew = matches!(ruling, Ruling::Pass)
        && file.program.is_some()
        && file.is_black_box()
        && !case.is_bulk();
    if is_played_anew && let failures @ [_, ..] = &anew::failures(file, &mut session)?[..] {
        ruling = Ruling::Fail(failures.into());
    }
    let status = match ruling {
        // A recorded case was fair where it was recorded. Here the subject has only answered otherwise.
        Ruling::Pass if left_out > 0 && seen.is_none() && file.subject.is_none() => {
            Status::Skipped(MISUSE.into())
        }
        Ruling::Pass => passed(subject, file),
        Ruling::Declined => Status::Skipped("the subject declined the size or policy".into()),
        Ruling::Fail(failures) => {
            // The cause is looked for in the process that has shown the fault.
            let stop = deadline.with_grace(TO_EXPLAIN);
            let triage = &mut Triage::in_session(session, subject, deadline, stop);
            let mut findings = Vec::new();
            for failure in failures {
                let failure = if is_played_anew { triage.trimmed(failure)? } else { failure };
                findings.push(finding(triage, failure, file, path)?);
            }
            // A finding's program may meet other faults on its way, which are not what its file is about.
            findings.retain(|finding| {
                !(is_played_anew && finding.changed && finding.cause() != Some(Cause::Unknown))
            });
            if findings.is_empty() { Status::Passed } else { Status::Failed(findings) }
        }
    };
    Ok((ops, status))
}

/// A build that lacks the check which caught a fault may pass with the fault still there.
fn passed(subject: &Subject, file: &CaseFile) -> Status {
    match file.needs.filter(|&needed| subject.hello.checks().all(|check| check != needed)) {
        None => Status::Passed,
        Some(needed) => Status::Skipped(format!(
            "it needs a build with {}, and the subject does not list that among its `checks`",
            needed.words()
        )),
    }
}

/// A filter in this process cannot be restarted, so it is saved and loaded where it is. A finding
/// that needs the second process stays as it is, and is skipped. A damaged file could end this
/// process, so a case that passed stops before it.
fn in_one_process(subject: &Subject, CaseFile { case, seen, .. }: &CaseFile) -> Case {
    let needs_two = seen.as_ref().is_some_and(|seen| seen.cause == Some(Cause::Restart));
    let step = |step: &Step| match step.op.verb() {
        Verb::Restart if !subject.hello.restarts && !needs_two => {
            Op::new(Verb::Save, &[]).times(step.times)
        }
        _ => step.clone(),
    };
    let is_safe =
        |step: &&Step| step.op.verb() != Verb::Damage || subject.hello.restarts || seen.is_some();
    Case { setup: case.setup, steps: case.steps.iter().take_while(is_safe).map(step).collect() }
}

/// The finding for a failure of the case in this file.
fn finding(triage: &mut Triage, failure: Failure, file: &CaseFile, path: &Path) -> Result<Finding> {
    let is_unsteady = file.seen.as_ref().is_some_and(|seen| seen.replays_needed() > 1);
    let mut fault = match triage.explain(failure.clone(), is_unsteady) {
        Err(Error::Interrupted) => Fault::unexplained(failure),
        fault => fault?,
    };
    let found = |fault: &Fault| {
        Finding::new(Seen::of(fault), fault.failure.case.clone(), Some(path.into()))
    };
    let Some(then) = &file.seen else { return Ok(Finding { is_replayed: true, ..found(&fault) }) };
    // An audit has other sizes to experiment at, and may have established more or less. That is no
    // other cause, if the key goes as it did.
    let goes_as_it_did =
        is_unsteady || then.lost_at == fault.culprit.as_ref().map(|culprit| culprit.number);
    let mut recorded = then.clone();
    match (fault.cause, then.cause) {
        (Some(Cause::Unknown), Some(_)) if goes_as_it_did => fault.cause = then.cause,
        (Some(_), Some(Cause::Unknown)) if goes_as_it_did => recorded.cause = fault.cause,
        _ => {}
    }
    let finding = found(&fault);
    Ok(Finding { changed: !recorded.covers(&file.case, &finding), is_replayed: true, ..finding })
}

fn oracle_objection(subject: &Subject, file: &CaseFile) -> Option<String> {
    if file.is_black_box() {
        return None;
    } else if file.case.first_text_key().is_some() && !subject.hello.has(Verb::Positions) {
        return Some("the oracle has no answer for it".into());
    }
    let forbidden = subject.hello.allowed_part(&file.case).is_some();
    forbidden.then(|| "it has a duplicate or an absent remove, which the subject forbids".into())
}
