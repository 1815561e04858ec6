//! What a run concludes.

use super::{Finding, KnownFailures, Profile, Rate, Seen, Tried};
use crate::case::FORMAT;
use crate::error::{Error, Result};
use crate::judge::Failure;
use crate::run::interrupted;
use crate::subject::Subject;
use serde::{Deserialize, Serialize};

/// The answer to a run's question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The filter was tested, and nothing was found beyond the known failures.
    Pass,
    /// There is a finding.
    Fail,
    /// Nothing was confirmed, but the run does not support a pass. The notes say why.
    Inconclusive,
}

/// The result of a run. `Display` shows it to people, and it serialises as `--json` does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a report that nobody reads fails no test; call `assert_pass`"]
pub struct Report {
    pub(crate) format: u32,
    #[serde(default)]
    pub(crate) command: String,
    pub(crate) subject: String,
    #[serde(default)]
    pub(crate) subject_args: Vec<String>,
    pub(crate) verdict: Verdict,
    #[serde(default)]
    pub(crate) seed: u64,
    pub(crate) ops_checked: u64,
    /// The cases that ran.
    #[serde(default)]
    pub(crate) cases: u64,
    /// The cases that the subject could not take.
    #[serde(default)]
    pub(crate) skipped: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) states: Option<u64>,
    pub(crate) findings: Vec<Finding>,
    #[serde(default)]
    pub(crate) notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) profile: Option<Profile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rates: Vec<Rate>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tried: Vec<Tried>,
}

impl Report {
    /// An empty report that passes until something says otherwise.
    pub(crate) fn new(command: &str, subject: &Subject, seed: u64) -> Report {
        Report {
            format: FORMAT,
            command: command.into(),
            subject: subject.hello.name.clone(),
            subject_args: subject.args.clone(),
            verdict: Verdict::Pass,
            seed,
            ops_checked: 0,
            cases: 0,
            skipped: 0,
            states: None,
            findings: Vec::new(),
            notes: subject.hello.ignored_fields().into_iter().collect(),
            profile: None,
            rates: Vec::new(),
            tried: Vec::new(),
        }
    }

    /// Records why the run cannot be a pass.
    pub(crate) fn doubt(&mut self, why: impl Into<String>) {
        self.verdict = Verdict::Inconclusive;
        self.notes.push(why.into());
    }

    /// Takes what came of confirming a failure.
    pub(crate) fn add(&mut self, confirmed: Option<Finding>, failure: &Failure) {
        match confirmed {
            Some(finding) => self.findings.push(finding),
            None => self.doubt(format!(
                "This was seen once, but not when its case was replayed: {}",
                Seen::of(failure).summary
            )),
        }
    }

    /// A constructor that never works is a broken adapter, and says nothing about the filter.
    pub(crate) fn require_a_filter(&self) -> Result<()> {
        match self.findings.iter().find(|finding| finding.length == 0 && self.ops_checked == 0) {
            None => Ok(()),
            Some(finding) => Err(Error::Subject(format!(
                "the subject could not be built at any size that was tried. With {}: {}",
                finding.case.setup.size, finding.seen.summary
            ))),
        }
    }

    /// Settles the verdict.
    pub(crate) fn conclude(&mut self, known: &KnownFailures) {
        if interrupted() {
            self.doubt("The run was interrupted.");
        } else if self.findings.is_empty()
            && (self.ops_checked == 0 || self.cases == 0 && self.skipped > 0)
        {
            self.doubt(match self.skipped {
                0 => "No op was run.",
                _ => "Nothing was tested, because the subject could take none of the cases.",
            });
        }
        self.findings.iter_mut().for_each(|finding| finding.known = known.lists(finding));
        if self.findings.iter().any(|finding| !finding.known) {
            self.verdict = Verdict::Fail;
        }
    }

    #[track_caller]
    pub(crate) fn assert_ok(result: Result<Report>) {
        match result {
            Ok(report) => report.assert_pass(),
            Err(error) => panic!("{error}"),
        }
    }

    /// Pass, fail or inconclusive.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// One for each fault, known failures included.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many ops ran on the filter and were judged.
    pub fn ops_checked(&self) -> u64 {
        self.ops_checked
    }

    /// How many states [`Prove`](crate::Prove) reached. `None` for any other run.
    pub fn states(&self) -> Option<u64> {
        self.states
    }

    /// What was out of reach, and whatever else is worth knowing and is no finding.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Ends a test.
    ///
    /// # Panics
    /// With the whole report, unless the verdict is a pass.
    #[track_caller]
    pub fn assert_pass(&self) {
        assert!(self.verdict == Verdict::Pass, "\n{self}");
    }
}
