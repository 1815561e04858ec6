//! One fault, and the case that shows it.

use crate::judge::{Class, Detail, Evidence, Rate, Symptom};
use crate::spec::{Case, Cause, Kind, Op, Role};
use crate::subject::Halt;
use crate::triage::Fault;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A fault that shows in one replay of so many is replayed this many times so many. All of those
/// pass by luck about once in 20,000 times.
const REPLAYS_FOR_EACH_FAILURE: u64 = 10;
const MOST_REPLAYS: u64 = 1000;
/// A race shows far less often on a busy machine than on the one where it was found.
const LEAST_REPLAYS_OF_A_RACE: u64 = 200;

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
    /// The key was absent while threads ran, and back afterwards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub momentary: bool,
    /// Present only if some replays passed, or the case has threads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduced: Option<Reproduced>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Reproduced {
    pub times: u32,
    pub of: u32,
}

impl Seen {
    pub fn of(fault: &Fault) -> Seen {
        let Fault { failure, cause, culprit } = fault;
        let after = culprit.as_ref().map(|culprit| {
            let refused = if culprit.role == Role::RefusedAdd { "the refused " } else { "" };
            format!(" after {refused}`{}`", culprit.op)
        });
        Seen {
            kind: failure.class.kind(),
            cause: *cause,
            summary: failure.summary() + &after.unwrap_or_default(),
            evidence: if let Detail::Divergence(evidence) = &failure.detail {
                Some(evidence.clone())
            } else {
                None
            },
            advice: fault.advice().map(String::from),
            refused: failure.refused.clone(),
            lost_at: culprit.as_ref().map(|culprit| culprit.number),
            rate: if let Detail::Rate(rate) = &failure.detail { Some(rate.clone()) } else { None },
            momentary: failure.class == Class::Glimpse { of_its_own_add: false },
            reproduced: None,
        }
    }

    /// How many replays must pass before the fault counts as gone.
    pub fn replays_needed(&self) -> u32 {
        let Some(Reproduced { times, of }) = self.reproduced else { return 1 };
        let least = if self.cause == Some(Cause::Race) { LEAST_REPLAYS_OF_A_RACE } else { 1 };
        (REPLAYS_FOR_EACH_FAILURE * u64::from(of) / u64::from(times.max(1)))
            .clamp(least, MOST_REPLAYS) as u32
    }

    /// Whether the fault is the one that this records of `case`.
    pub fn is_of(&self, case: &Case, fault: &Fault) -> bool {
        let Fault { failure, cause, culprit } = fault;
        self.kind == failure.class.kind()
            && match &failure.class {
                Class::Divergence(symptom) => self
                    .evidence
                    .as_ref()
                    .is_none_or(|then| Symptom::of(&case.prefix(then.op), then) == *symptom),
                Class::Halt(kind, signature) => {
                    let then = Halt { kind: *kind, message: self.summary.clone() };
                    then.is_still(case.last_op().map_or(&[], Op::keys), signature)
                }
                // A cause that is not established now is no other cause, if the key goes as it did.
                _ => {
                    *cause == self.cause
                        || [*cause, self.cause].contains(&Some(Cause::Unknown))
                            && (self.reproduced.is_some()
                                || self.lost_at == culprit.as_ref().map(|c| c.number))
                }
            }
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
    /// Its file records another fault, so the file's name does not make it known.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) changed: bool,
}

fn path_as_text<S: serde::Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(out)
}

impl Finding {
    pub(crate) fn new(seen: Seen, case: Case, file: Option<PathBuf>) -> Finding {
        Finding { seen, length: case.length(), case, file, known: false, changed: false }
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
