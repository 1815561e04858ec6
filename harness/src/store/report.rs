//! What a run concludes.

use super::{Finding, Profile};
use crate::error::Result;
use crate::judge::{Overlap, Rate};
use crate::spec::{Feature, Verb, Verbs};
use crate::text::one_line;
use bloomcheck_oracle::Policy;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::io::Write;

/// Two of an audit's notes begin with these.
pub(crate) const REACHED: &str = "Reached: ";
pub(crate) const OUT_OF_REACH: &str = "Out of reach: ";

/// The answer to a run's question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The filter was tested, and nothing was found beyond the known failures.
    Pass,
    /// There is a finding.
    Fail,
    /// Nothing was confirmed, but the run does not support a pass. The notes say why.
    #[default]
    Inconclusive,
}

/// The result of a run. `Display` shows it to people, and it serialises as `--json` does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use = "a report that nobody reads fails no test; call `assert_pass`"]
pub struct Report {
    pub(crate) format: u32,
    #[serde(default)]
    pub(crate) command: String,
    pub(crate) subject: String,
    /// What names the subject on the command line, with a word in place of any command.
    #[serde(default, deserialize_with = "read_subject_args")]
    pub(crate) subject_args: Vec<String>,
    /// The same in full. It is only for the terminal, to print the command that replays a finding.
    #[serde(skip)]
    pub(crate) replay_args: Vec<String>,
    pub(crate) verdict: Verdict,
    #[serde(default)]
    pub(crate) seed: u64,
    /// The sizes that were tried, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sizes: Option<String>,
    /// What the oracle followed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) policy: Option<Policy>,
    /// `I/N`, if only a part was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<String>,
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
    pub(crate) failures: Failures,
    /// Why the verdict is inconclusive. Each of these is among the notes too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lacking: Vec<String>,
    #[serde(default)]
    pub(crate) notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) profile: Option<Profile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) laws: Vec<Judged>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rates: Vec<Rate>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tried: Vec<Tried>,
    /// From `measure`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rows: Vec<super::Row>,
    /// From `diff`: what became of each shape of key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) shapes: BTreeMap<String, Fate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) threads: Option<Overlap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lines: Option<Lines>,
    /// From an audit: the optional ops that the subject lacks. A note names them too.
    #[serde(skip)]
    pub(crate) missing_ops: Verbs,
    /// What its findings need. A search that goes on after this run can steer round them.
    #[serde(skip)]
    pub(crate) triggers: Vec<Feature>,
}

fn read_subject_args<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Vec::deserialize(input).map(|args| super::without_commands(&args))
}

/// Where each failure of a run ended, if it did not become a finding.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Failures {
    /// Shown to be the same fault as a finding.
    pub same: u64,
    pub not_reproduced: u64,
    /// The run had too many findings of that kind, or was stopped.
    pub not_examined: u64,
}

/// The worst that a transfer did to keys of one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fate {
    Survive,
    /// The first side fails on them by itself.
    Untested,
    /// The two sides answer differently, or one halts.
    Differ,
    Refused,
    Lost,
}

/// The lines of a library's files that could run, and by file those that never did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lines {
    pub all: u64,
    pub never_ran: BTreeMap<String, Vec<u32>>,
}

/// A law, and how it was judged or why it was not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Judged {
    pub law: String,
    pub judged: bool,
    pub detail: String,
}

/// How much of one scenario was run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tried {
    pub scenario: String,
    pub cases: u64,
    pub ops: u64,
}

impl Report {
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

    /// What an audit found the filter to do. `None` for any other run.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// The false-positive rates that were measured.
    pub fn rates(&self) -> &[Rate] {
        &self.rates
    }

    /// What was out of reach, and whatever else is worth knowing and is no finding.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Ends a test. If an audit passes without some of the optional ops, a line on standard error
    /// names their methods.
    ///
    /// # Panics
    /// With the whole report, unless the verdict is a pass.
    #[track_caller]
    pub fn assert_pass(&self) {
        assert!(self.verdict == Verdict::Pass, "\n{self}");
        if !self.missing_ops.is_empty() {
            let subject = one_line(&self.subject);
            let methods = Vec::from_iter(self.missing_ops.iter().map(method)).join(", ");
            let line = format!(
                "bloomcheck: {subject} passed, but was not tested on the ops that its `Filter` \
                 leaves out: {methods}\n"
            );
            // The test runner would hide what `eprintln!` prints in a test that passes.
            _ = std::io::stderr().write_all(line.as_bytes());
        }
    }
}

/// What gives a `Filter` this op.
fn method(verb: Verb) -> &'static str {
    match verb {
        Verb::Len => "count",
        Verb::Count => "copies",
        Verb::Clear => "clear_keys",
        Verb::Save => "save_bytes with load_bytes",
        _ => verb.name(),
    }
}
