//! One fault, and the case that shows it.

use super::Rate;
use crate::case::{Case, Key, Op, Outcome};
use crate::judge::{Class, Detail, Failure};
use crate::show;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A result or a counter differs from the oracle's.
    Divergence,
    /// A held key is reported absent, though only held keys were removed.
    LostKey,
    /// Removing a key that the filter itself reports absent loses a held key.
    AbsentRemove,
    /// The false-positive rate is far above the one asked for.
    FalsePositives,
    /// An error, a panic or an exit.
    Crash,
    /// No answer in time.
    Hang,
    /// Memory past the cap.
    Memory,
}

/// Why a key was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// A counter could not count all of its adds.
    Overflow,
    /// Removing one key took away another that the filter cannot tell from it.
    Collision,
    /// An add that the filter refused.
    RefusedAdd,
    /// An add that the filter accepted.
    Add,
    /// Serialising the filter and reading it back.
    Reload,
    /// Merging in another filter.
    Merge,
    /// The filter's shrink or compaction.
    Compact,
    /// Not established.
    Unknown,
}

/// As it is written in JSON, such as `lost-key`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// As it is written in JSON, such as `refused-add`.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a subject was seen to do in a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    #[serde(default)]
    pub summary: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// What it means for users, and how such faults are fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// The adds and merges that a black box refused, as op numbers counted from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<u64>,
    /// The op after which the lost key was first absent, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost_at: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
    /// Present only if some replays passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduced: Option<Reproduced>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Reproduced {
    pub times: u32,
    pub of: u32,
}

/// The op at which subject and oracle part. Before it, they agree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// Counted from 1, repeats included.
    pub op: u64,
    pub probes: Vec<usize>,
    pub expected: Outcome,
    pub actual: Outcome,
    /// The item's positions, then other counters that differ.
    pub counters: Vec<Change>,
    /// The probes of each key in the case, if the subject has its own hashing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own_probes: Vec<(Key, Vec<usize>)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub index: usize,
    pub before: u32,
    pub expected: u32,
    /// `None` if the subject hides its counters.
    pub actual: Option<u32>,
}

impl Evidence {
    /// The counters that differ, with the subject's value.
    pub fn wrong(&self) -> impl Iterator<Item = (&Change, u32)> {
        self.counters
            .iter()
            .filter_map(|c| Some((c, c.actual.filter(|&actual| actual != c.expected)?)))
    }

    pub fn times_probed(&self, index: usize) -> u32 {
        self.probes.iter().filter(|&&probe| probe == index).count() as u32
    }
}

impl Seen {
    pub fn of(failure: &Failure) -> Seen {
        let kind = failure.class.kind();
        let plain = Seen {
            kind,
            cause: None,
            summary: String::new(),
            evidence: None,
            advice: None,
            refused: Vec::new(),
            lost_at: None,
            rate: None,
            reproduced: None,
        };
        match (&failure.class, &failure.detail) {
            (Class::Divergence(symptom), Detail::Divergence(evidence)) => {
                let summary = symptom.describe(evidence, failure.case.setup.policy);
                Seen { summary, evidence: Some(evidence.clone()), ..plain }
            }
            (_, Detail::Loss(loss)) => {
                let key = failure.case.last_op().and_then(Op::key).expect("a loss ends with a has");
                let summary = format!("held key {} is reported absent", show::key(key));
                Seen { summary, refused: loss.refused.clone(), ..plain }
            }
            (_, Detail::Rate(rate)) => {
                Seen { summary: show::excess(rate), rate: Some(rate.clone()), ..plain }
            }
            (_, Detail::Halt(halt)) => Seen { summary: halt.message.clone(), ..plain },
            _ => unreachable!("a failure's class comes from its detail"),
        }
    }

    /// How many replays must pass before the fault counts as gone. Luck alone then does it about
    /// once in 20,000 times.
    pub fn replays_needed(&self) -> u32 {
        self.reproduced.map_or(1, |count| {
            (10 * u64::from(count.of) / u64::from(count.times.max(1))).clamp(1, 1000) as u32
        })
    }

    /// With the cause that was established when the case was recorded.
    pub fn explained_by(self, recorded: Seen, fails_at_the_same_op: bool) -> Seen {
        let lost_at = recorded.lost_at.filter(|_| fails_at_the_same_op);
        Seen { cause: recorded.cause, advice: recorded.advice, lost_at, ..self }
    }

    /// `kind`, or `kind/cause`.
    pub fn label(&self) -> String {
        self.cause.map_or(self.kind.to_string(), |cause| format!("{}/{cause}", self.kind))
    }
}

/// A fault, with the shortest case that was found to show it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub(crate) seen: Seen,
    pub(crate) length: u64,
    pub(crate) case: Case,
    #[serde(default, serialize_with = "path_as_text")]
    pub(crate) file: Option<PathBuf>,
    /// It is on the list of known failures, so it does not fail the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) known: bool,
}

fn path_as_text<S: serde::Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(out)
}

impl Finding {
    pub(crate) fn new(seen: Seen, case: Case, file: Option<PathBuf>) -> Finding {
        Finding { seen, length: case.length(), case, file, known: false }
    }

    /// What went wrong.
    pub fn kind(&self) -> Kind {
        self.seen.kind
    }

    /// Why, for a lost key.
    pub fn cause(&self) -> Option<Cause> {
        self.seen.cause
    }

    /// What the filter did, for people to read. The wording may change between releases.
    pub fn summary(&self) -> &str {
        &self.seen.summary
    }

    /// The number of ops in the case, repeats included.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// The case, as one line of JSON that is a valid case file.
    pub fn case_json(&self) -> String {
        serde_json::to_string(&self.case).expect("a case is plain JSON")
    }

    /// Where it is saved.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
