//! One fault, and the case that shows it.

use crate::judge::{Class, Detail, Evidence, Rate, Symptom};
use crate::spec::{BuildCheck, Case, Cause, Key, Kind, Op, Role};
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
    /// The lookup in which a thread missed the key, if it was not seen to be gone afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed_at: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
    /// The key was absent while threads ran, and back afterwards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub momentary: bool,
    /// Present only if some replays passed, or the case has threads. What was seen and never
    /// happened again has no `times`, and has no replays either if the run ended first.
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
            missed_at: if let Detail::Miss(_, op) = failure.detail { Some(op) } else { None },
            rate: if let Detail::Rate(rate) = &failure.detail { Some(rate.clone()) } else { None },
            momentary: failure.class == Class::BrieflyAbsent { of_its_own_add: false },
            reproduced: None,
        }
    }

    /// What a build must have for this to show.
    pub fn needs(&self) -> Option<BuildCheck> {
        Halt::of_kind(self.kind, self.summary.clone()).needs()
    }

    /// How many replays must pass before the fault counts as gone.
    pub fn replays_needed(&self) -> u32 {
        let Some(Reproduced { times, of }) = self.reproduced else { return 1 };
        let least = if self.cause == Some(Cause::Race) { LEAST_REPLAYS_OF_A_RACE } else { 1 };
        (REPLAYS_FOR_EACH_FAILURE * u64::from(of.max(1)) / u64::from(times.max(1)))
            .clamp(least, MOST_REPLAYS) as u32
    }

    /// Whether this record of a fault in `case` is also one of the fault that `now` shows.
    pub fn covers(&self, case: &Case, now: &Finding) -> bool {
        let symptom = |seen: &Seen, case: &Case| {
            seen.evidence.as_ref().map(|evidence| Symptom::of(&case.prefix(evidence.op), evidence))
        };
        let keys = |case: &Case| case.last_op().map_or(&[][..], Op::keys).to_vec();
        (self.kind, self.cause) == (now.seen.kind, now.seen.cause)
            && match (self.kind, self.rate.as_ref().zip(now.seen.rate.as_ref())) {
                (_, Some((then, now))) => !now.is_far_worse_than(then),
                (Kind::Divergence, _) => symptom(self, case)
                    .is_none_or(|then| symptom(&now.seen, &now.case) == Some(then)),
                (Kind::Crash, _) => {
                    let signature =
                        Halt::crash(now.seen.summary.clone()).signature(&keys(&now.case));
                    Halt::crash(self.summary.clone()).is_still(&keys(case), &signature)
                }
                // These causes do not say what the loss needs, so the lost key must be of the same sort.
                _ if matches!(self.cause, Some(Cause::Add | Cause::Unknown)) => {
                    let oddities = |case: &Case| case.last_op()?.key().map(Key::oddities);
                    self.reproduced.is_some() || oddities(case) == oddities(&now.case)
                }
                _ => now.seen.momentary || !self.momentary,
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
    /// A stored case has failed, so no other file's name makes it known.
    #[serde(skip)]
    pub(crate) is_replayed: bool,
}

fn path_as_text<S: serde::Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(out)
}

impl Finding {
    pub(crate) fn new(seen: Seen, case: Case, file: Option<PathBuf>) -> Finding {
        Finding {
            seen,
            length: case.length(),
            case,
            file,
            known: false,
            changed: false,
            is_replayed: false,
        }
    }

    /// Its label, the first line of its summary, and its file.
    pub(crate) fn headline(&self) -> String {
        let file = self.file().map(|file| format!(" ({})", file.display())).unwrap_or_default();
        format!("{}: {}{file}", self.seen.label(), self.summary().lines().next().unwrap_or(""))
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
