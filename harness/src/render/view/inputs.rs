//! Reads what a report is made from: `--json` results, recorded findings and bare cases.

use super::running;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::jobs::replay::{Status, replay_file};
use crate::spec::Case;
use crate::store::{CaseFile, case_files, parse_json, read_text};
use crate::store::{Finding, Report};
use crate::subject::Subject;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Inputs {
    pub runs: Vec<Run>,
    pub unreadable: Vec<Error>,
    /// A case was run here, and failed.
    pub found: bool,
}

/// What is known about one subject.
#[derive(Default)]
pub(crate) struct Run {
    pub(super) subject: Option<String>,
    pub(super) args: Vec<String>,
    /// `None` for loose case files. Its findings are moved into `exhibits`.
    pub(super) report: Option<Report>,
    pub(super) exhibits: Vec<Exhibit>,
}

pub(super) enum Exhibit {
    Finding(Box<Finding>),
    Case { case: Case, file: PathBuf, fate: Fate },
}

pub(super) enum Fate {
    NotRun,
    Passed,
    /// With the reason.
    Skipped(String),
}

impl Exhibit {
    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Exhibit::Finding(finding) => Some(finding),
            Exhibit::Case { .. } => None,
        }
    }
}

impl From<Report> for Run {
    fn from(mut report: Report) -> Run {
        let findings = report.findings.drain(..).map(|found| Exhibit::Finding(Box::new(found)));
        Run {
            exhibits: findings.collect(),
            subject: Some(report.subject.clone()),
            args: report.subject_args.clone(),
            report: Some(report),
        }
    }
}

/// The keys that tell the three formats apart.
#[derive(Default, Deserialize)]
struct Telltales {
    reports: Option<IgnoredAny>,
    verdict: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Several {
    reports: Vec<Report>,
}

impl Inputs {
    /// With a subject, every case file is run on it, whatever the file has on record.
    pub fn read(paths: &[PathBuf], subject: Option<&Subject>) -> Inputs {
        let mut inputs = Inputs::default();
        for path in case_files(paths) {
            if let Err(error) = inputs.read_file(&path, subject) {
                inputs.unreadable.push(error);
            }
        }
        inputs.drop_files_that_results_hold();
        inputs
    }

    fn read_file(&mut self, path: &Path, subject: Option<&Subject>) -> Result<()> {
        let text = read_text(path)?;
        let bad = |cause| Error::file(path, cause);
        let reports = match serde_json::from_str(&text).unwrap_or_default() {
            Telltales { reports: Some(_), .. } => {
                parse_json::<Several>(&text).map_err(bad)?.reports
            }
            Telltales { verdict: Some(_), .. } => vec![parse_json(&text).map_err(bad)?],
            _ => return self.add_case(CaseFile::parse(&text).map_err(bad)?, path, subject),
        };
        self.runs.extend(reports.into_iter().map(Run::from));
        Ok(())
    }

    fn add_case(&mut self, file: CaseFile, path: &Path, subject: Option<&Subject>) -> Result<()> {
        // A case from the lab names a built-in, and has nothing on record.
        let named = running::named_by(&file.subject_args).filter(|_| file.seen.is_none());
        let named = named.map(|builtin| builtin.local());
        let case = file.case.clone();
        let loose = |fate| vec![Exhibit::Case { case: case.clone(), file: path.into(), fate }];
        let (name, args, exhibits) = match (subject.or(named.as_ref()), file.seen.clone()) {
            (None, None) => (file.subject, file.subject_args, loose(Fate::NotRun)),
            (None, Some(seen)) => {
                let finding = Finding::new(seen, file.case, Some(path.into()));
                (file.subject, file.subject_args, vec![Exhibit::Finding(Box::new(finding))])
            }
            (Some(subject), _) => {
                file.verify(path)?;
                let exhibits = match replay_file(subject, &file, path, Deadline::after(None))? {
                    (_, Status::Failed(findings)) => {
                        self.found = true;
                        // The counters are worth seeing past the op at which they part.
                        let whole = |found: Finding| match found.seen.evidence {
                            Some(_) => Finding::new(found.seen, case.clone(), found.file),
                            None => found,
                        };
                        findings
                            .into_iter()
                            .map(whole)
                            .map(Box::new)
                            .map(Exhibit::Finding)
                            .collect()
                    }
                    (0, Status::Passed) => loose(Fate::Skipped("no op was run".into())),
                    (_, Status::Passed) => loose(Fate::Passed),
                    (_, Status::Skipped(reason)) => loose(Fate::Skipped(reason)),
                    (_, Status::Unreadable(error)) => return Err(error),
                };
                (Some(subject.hello.name.clone()), subject.args.clone(), exhibits)
            }
        };
        let same = |run: &Run| run.report.is_none() && run.subject == name && run.args == args;
        match self.runs.iter().position(same) {
            Some(index) => self.runs[index].exhibits.extend(exhibits),
            None => self.runs.push(Run { subject: name, args, report: None, exhibits }),
        }
        Ok(())
    }

    /// A folder often holds a result, and beside it the files of that result's findings.
    fn drop_files_that_results_hold(&mut self) {
        let identity = |subject: &Option<String>, exhibit: &Exhibit| {
            Some((subject.clone(), exhibit.finding()?.seen.kind, exhibit.finding()?.case_json()))
        };
        let results = self.runs.iter().filter(|run| run.report.is_some());
        let held: foldhash::HashSet<_> = results
            .flat_map(|run| run.exhibits.iter().filter_map(|shown| identity(&run.subject, shown)))
            .collect();
        for Run { subject, exhibits, .. } in self.runs.iter_mut().filter(|run| run.report.is_none())
        {
            exhibits.retain(|shown| identity(subject, shown).is_none_or(|id| !held.contains(&id)));
        }
        self.runs.retain(|run| run.report.is_some() || !run.exhibits.is_empty());
    }
}
