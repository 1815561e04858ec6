//! What a page shows of one subject: a result, and the findings and cases under it.

use crate::spec::Case;
use crate::store::{CaseFile, Finding, Report, Seen};
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// What is known about one subject.
#[derive(Default)]
pub(crate) struct Run {
    pub(super) subject: Option<String>,
    pub(super) args: Vec<String>,
    /// `None` for case files that were not run. Its findings are moved into `exhibits`.
    pub(super) report: Option<Report>,
    /// The file of a result that was made earlier, and its name there among several.
    pub(super) source: Option<PathBuf>,
    pub(super) part: Option<String>,
    pub(super) exhibits: Vec<Exhibit>,
}

pub(super) enum Exhibit {
    Finding { finding: Box<Finding>, about: Option<String> },
    Abridged(Box<Abridged>),
    Case { case: Case, about: Option<String>, file: PathBuf, fate: Fate },
}

/// A finding whose case has been left out, since its own file has it.
#[derive(Deserialize)]
pub(super) struct Abridged {
    #[serde(flatten)]
    pub seen: Seen,
    pub length: u64,
    #[serde(default)]
    pub size: String,
    pub file: Option<PathBuf>,
    #[serde(default)]
    pub known: bool,
}

pub(super) enum Fate {
    NotRun,
    Passed,
    /// With the reason.
    Skipped(String),
}

impl Exhibit {
    /// What the file has on record.
    pub fn recorded(file: CaseFile, path: &Path) -> Exhibit {
        let CaseFile { case, about, seen, .. } = file;
        match seen {
            None => Exhibit::Case { case, about, file: path.into(), fate: Fate::NotRun },
            Some(seen) => {
                let finding = Box::new(Finding::new(seen, case, Some(path.into())));
                Exhibit::Finding { finding, about }
            }
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        if let Exhibit::Finding { finding, .. } = self { Some(finding) } else { None }
    }
}

impl From<Finding> for Exhibit {
    fn from(finding: Finding) -> Exhibit {
        Exhibit::Finding { finding: Box::new(finding), about: None }
    }
}

impl From<Report> for Run {
    fn from(mut report: Report) -> Run {
        Run {
            exhibits: report.findings.drain(..).map(Exhibit::from).collect(),
            subject: Some(report.subject.clone()),
            args: report.subject_args.clone(),
            report: Some(report),
            ..Run::default()
        }
    }
}
