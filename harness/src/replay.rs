//! Runs saved cases.

use crate::case::{Case, CaseFile, case_files};
use crate::error::{Error, Result};
use crate::judge::{Held, Judge, Lockstep, Ruling};
use crate::record::{Finding, KnownFailures, Report, Seen, names_file};
use crate::run::{Settings, Workers};
use crate::subject::{Extra, Pace, Subject};
use bloomcheck_oracle::Filter;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MISUSE: &str = "it removes a key that is not held, or adds one that the subject forbids";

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
    paths: Vec<PathBuf>,
}

/// What came of one file.
pub(crate) struct Replayed {
    pub path: PathBuf,
    pub ops: u64,
    pub status: Status,
}

pub(crate) enum Status {
    Passed,
    Failed(Box<Finding>),
    /// With the reason.
    Skipped(String),
    Unreadable(Error),
}

impl Replay {
    /// Case files, and folders that are searched for `.json` files.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Replay {
        let paths = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Replay { settings: Settings::default(), paths }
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
        Ok(self.run_on(&Subject::of::<F>())?.0)
    }

    pub(crate) fn run_on(&self, subject: &Subject) -> Result<(Report, Vec<Replayed>)> {
        let known = KnownFailures::read(self.settings.known_failures.as_deref())?;
        let workers = Workers::new(&self.settings)?;
        let files =
            case_files(&self.paths).zip(0..).filter(|(_, index)| self.settings.shard.takes(*index));
        let replayed = workers.map(files.map(|(path, _)| path).collect(), |path| {
            let (ops, status) = match CaseFile::read_verified(&path) {
                Err(error) => (0, Status::Unreadable(error)),
                Ok(_) if workers.must_stop() => {
                    (0, Status::Skipped("the run stopped early".into()))
                }
                Ok(file) => replay_file(subject, file, &path)?,
            };
            self.settings.progress.advance(1, ops);
            Ok(Replayed { path, ops, status })
        })?;

        let mut report = Report::new("replay", subject, self.settings.seed);
        let mut skips = BTreeMap::<&str, (u64, &Path)>::new();
        for Replayed { path, ops, status } in &replayed {
            report.ops_checked += ops;
            report.cases += u64::from(matches!(status, Status::Passed | Status::Failed(_)));
            match status {
                Status::Passed => {}
                Status::Failed(finding) => report.findings.push(Finding::clone(finding)),
                Status::Skipped(reason) => skips.entry(reason).or_insert((0, path)).0 += 1,
                Status::Unreadable(error) => report.doubt(error.to_string()),
            }
        }
        for (reason, (count, first)) in skips {
            report.skipped += count;
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            report.notes.push(format!("Skipped {}{others}: {reason}.", first.display()));
        }
        let passed = |entry: &str| {
            replayed
                .iter()
                .any(|file| matches!(file.status, Status::Passed) && names_file(entry, &file.path))
        };
        let stale: Vec<_> = (known.unmatched(&report.findings))
            .map(|entry| match passed(entry) {
                true => format!(
                    "{entry} is listed as a known failure, and now passes. Take it off the list."
                ),
                false => {
                    format!("{entry} is listed as a known failure, and matches no failure here.")
                }
            })
            .collect();
        report.notes.extend(stale);
        report.conclude(&known);
        Ok((report, replayed))
    }
}

/// Returns how many ops were judged, too.
pub(crate) fn replay_file(subject: &Subject, file: CaseFile, path: &Path) -> Result<(u64, Status)> {
    let CaseFile { case, seen, .. } = file;
    let objection = subject.hello.objection(&case);
    if let Some(reason) = objection.or_else(|| oracle_objection(subject, &case)) {
        return Ok((0, Status::Skipped(reason)));
    }
    let (mut held, mut lockstep) = (Held::new(subject), Lockstep::thorough(subject));
    let judge: &mut dyn Judge = if case.is_black_box() { &mut held } else { &mut lockstep };
    judge.set_pace(Pace::Confirming);
    let mut ruling = judge.judge(&case);
    for _ in 1..seen.as_ref().map_or(1, Seen::replays_needed) {
        if matches!(ruling, Ok(Ruling::Pass)) {
            ruling = judge.judge(&case);
        }
    }
    let ops = judge.ops();
    let status = match ruling {
        Err(Error::Interrupted) => Status::Skipped("the run stopped early".into()),
        Err(error) => return Err(error),
        // A recorded case was fair where it was recorded. Here the subject has only answered otherwise.
        Ok(Ruling::Pass) if held.left_out() > 0 && seen.is_none() => Status::Skipped(MISUSE.into()),
        Ok(Ruling::Pass) => Status::Passed,
        Ok(Ruling::Declined) => Status::Skipped("the subject declined the size or policy".into()),
        Ok(Ruling::Fail(failure)) => {
            let now = Seen::of(&failure);
            let now = match seen {
                Some(then) if then.kind == now.kind => now.explained_by(then, failure.case == case),
                _ => now,
            };
            Status::Failed(Box::new(Finding::new(now, failure.case, Some(path.into()))))
        }
    };
    Ok((ops, status))
}

fn oracle_objection(subject: &Subject, case: &Case) -> Option<String> {
    if case.is_black_box() {
        return None;
    } else if case.first_text_key().is_some() && !subject.hello.has(Extra::Positions) {
        return Some("the oracle has no answer for it".into());
    }
    let forbidden = subject.hello.allowed_part(case).is_some();
    forbidden.then(|| "it has a duplicate or an absent remove, which the subject forbids".into())
}
