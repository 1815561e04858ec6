//! The data of one finding or case, as the report and the lab both show it.

use super::names::Names;
use super::plain_json::rate_json;
use super::run::{Exhibit, Fate};
use super::running::{self, Running};
use super::score::score;
use super::trace::{self, Beside, Board, Trace};
use crate::judge::Evidence;
use crate::render::show;
use crate::spec::{Case, Kind, Op};
use crate::store::{Finding, Seen};
use crate::subject::Subject;
use crate::text::{is_hidden, one_line, plain};
use serde_json::{Value, json};
use std::path::Path;

/// A case that is longer as JSON is left in its file.
const CASE_BYTES: usize = 2000;

/// What the exhibits of one subject share.
pub(super) struct Showcase<'a> {
    args: &'a [String],
    builtin: Option<Subject>,
}

impl<'a> Showcase<'a> {
    pub fn new(args: &'a [String]) -> Showcase<'a> {
        Showcase { args, builtin: running::named_by(args).map(|builtin| builtin.local()) }
    }

    /// Its step-through gets about so many frames. With none, it has no step-through.
    pub fn show(&self, exhibit: &Exhibit, frames: Option<u64>) -> Value {
        match exhibit {
            Exhibit::Finding { finding, about } => self.finding(finding, about.as_deref(), frames),
            Exhibit::Abridged(brief) => {
                let mut shown = what_was_seen(&brief.seen, brief.known);
                shown["file"] = json!(brief.file.as_deref().map(file_name));
                shown["case"] = json!({"setup": one_line(&brief.size), "length": brief.length});
                shown
            }
            Exhibit::Case { case, about, file, fate } => {
                let (label, reason) = match fate {
                    Fate::NotRun => ("not run", None),
                    Fate::Passed => ("passed", None),
                    Fate::Skipped(reason) => ("skipped", Some(plain(reason))),
                };
                let builtin = self.builtin.as_ref().filter(|_| matches!(fate, Fate::Passed));
                json!({
                    "label": label,
                    "about": about.as_deref().map(one_line),
                    "summary": reason,
                    "file": file_name(file),
                    "case": self.case(case, None, builtin, &Names::of(&case.keys()), frames),
                })
            }
        }
    }

    fn finding(&self, found: &Finding, about: Option<&str>, frames: Option<u64>) -> Value {
        let Finding { seen, case, .. } = found;
        let names = Names::of(&case.keys());
        let culprit = seen.lost_at.and_then(|op| case.ops().nth(op.checked_sub(1)? as usize));
        let mut shown = what_was_seen(seen, found.known);
        shown["summary"] =
            names.retell(&seen.summary, case.last_op().into_iter().chain(culprit)).into();
        shown["changed"] = found.changed.into();
        shown["about"] = about.map(one_line).into();
        shown["file"] = found.file().map(file_name).into();
        shown["replay"] = found.replay_command(self.args).into();
        shown["case"] = self.case(case, Some(seen), self.builtin.as_ref(), &names, frames);
        // A case that the oracle judges has these in its step-through.
        shown["evidence"] =
            json!(seen.evidence.as_ref().filter(|_| case.is_black_box()).map(counters));
        shown
    }

    fn case(
        &self,
        case: &Case,
        seen: Option<&Seen>,
        builtin: Option<&Subject>,
        names: &Names,
        frames: Option<u64>,
    ) -> Value {
        let (setup, length) = (show::setup(case), calls(case));
        let Some(frames) = frames else {
            return json!({"setup": setup, "length": length, "past_the_limit": true});
        };
        let text = serde_json::to_string(case).expect("a case is plain JSON");
        let score = score(case, seen, names);
        let timeline = || trace::timeline(case, seen, names, frames);
        let trace = || Showcase::board(case, seen, builtin, names, frames).unwrap_or_else(timeline);
        json!({
            "setup": setup,
            "length": length,
            "json": (text.len() <= CASE_BYTES).then(|| with_visible_controls(&text)),
            "trace": score.is_none().then(trace),
            "score": score,
        })
    }

    fn board(
        case: &Case,
        seen: Option<&Seen>,
        builtin: Option<&Subject>,
        names: &Names,
        frames: u64,
    ) -> Option<Trace> {
        if case.is_black_box() {
            return None;
        }
        let evidence = seen.and_then(|seen| seen.evidence.as_ref());
        // A file may have been edited since it was recorded.
        let evidence = evidence.filter(|evidence| (1..=case.length()).contains(&evidence.op));
        let live = builtin.filter(|builtin| builtin.hello.objection(case).is_none());
        let live = live.and_then(|builtin| Running::open(builtin, &case.setup));
        let beside = match (live, evidence) {
            (Some(filter), _) => Beside::Live(filter),
            (None, Some(evidence)) => Beside::Recorded(evidence),
            // A subject that crashed or hung left no counters, and its hashing may be its own.
            (None, None) if seen.is_some() => return None,
            (None, None) => Beside::Nobody,
        };
        let (parts_at, describe) = (evidence.map(|evidence| evidence.op), &|op: &_| names.op(op));
        Board { case, evidence, parts_at, describe, frames }.trace(beside)
    }
}

/// How many ops the filter gets. A bulk op counts once for each of its keys.
fn calls(case: &Case) -> u64 {
    let each = |op: &Op| if let Op::Bulk(bulk) = op { bulk.count } else { 1 };
    let of_steps = case.steps.iter().map(|step| each(&step.op).saturating_mul(step.times.into()));
    of_steps.fold(0, u64::saturating_add)
}

fn counters(evidence: &Evidence) -> Value {
    let mut counters = evidence.counters.clone();
    counters.sort_by_key(|change| change.index);
    json!({"counters": counters, "expected": evidence.expected.json(), "actual": evidence.actual.json()})
}

fn what_was_seen(seen: &Seen, known: bool) -> Value {
    json!({
        "finding": true,
        "known": known,
        "lesser": seen.kind > Kind::Divergence,
        "needs": seen.needs().map(|check| check.words()),
        "label": seen.label(),
        "summary": plain(&seen.summary),
        "advice": seen.advice.as_deref().map(plain),
        "lost_at": seen.lost_at,
        "reproduced": seen.reproduced,
        "rate": seen.rate.as_ref().map(rate_json),
    })
}

fn file_name(file: &Path) -> String {
    one_line(&file.to_string_lossy())
}

/// The same JSON.
fn with_visible_controls(json: &str) -> String {
    let escape = |c: char| if is_hidden(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    json.chars().map(escape).collect()
}
