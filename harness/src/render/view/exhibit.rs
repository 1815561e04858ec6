//! The data of one finding or case, as the report and the lab both show it.

use super::inputs::{Exhibit, Fate};
use super::names::Names;
use super::running::{self, Running};
use super::score::score;
use super::trace::{self, Beside, Board, Trace};
use crate::render::show;
use crate::spec::Case;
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
    frames: u64,
}

impl<'a> Showcase<'a> {
    pub fn new(args: &'a [String], frames: u64) -> Showcase<'a> {
        Showcase { args, builtin: running::named_by(args).map(|builtin| builtin.local()), frames }
    }

    pub fn show(&self, exhibit: &Exhibit) -> Value {
        match exhibit {
            Exhibit::Finding { finding, about } => self.finding(finding, about.as_deref()),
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
                    "case": self.case(case, None, builtin, &Names::of(&case.keys())),
                })
            }
        }
    }

    fn finding(&self, found: &Finding, about: Option<&str>) -> Value {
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
        shown["case"] = self.case(case, Some(seen), self.builtin.as_ref(), &names);
        shown
    }

    fn case(
        &self,
        case: &Case,
        seen: Option<&Seen>,
        builtin: Option<&Subject>,
        names: &Names,
    ) -> Value {
        let text = serde_json::to_string(case).expect("a case is plain JSON");
        let score = score(case, seen, names);
        let timeline = || trace::timeline(case, seen, names, self.frames);
        let trace = || self.counters(case, seen, builtin, names).unwrap_or_else(timeline);
        json!({
            "setup": show::setup(case),
            "length": case.length(),
            "json": (text.len() <= CASE_BYTES).then(|| with_visible_controls(&text)),
            "trace": score.is_none().then(trace),
            "score": score,
        })
    }

    fn counters(
        &self,
        case: &Case,
        seen: Option<&Seen>,
        builtin: Option<&Subject>,
        names: &Names,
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
        Board { case, evidence, parts_at, describe, frames: self.frames }.trace(beside)
    }
}

fn what_was_seen(seen: &Seen, known: bool) -> Value {
    json!({
        "finding": true,
        "known": known,
        "label": seen.label(),
        "summary": plain(&seen.summary),
        "advice": seen.advice.as_deref().map(plain),
        "lost_at": seen.lost_at,
        "reproduced": seen.reproduced,
        "rate": super::report::plain_json(json!(seen.rate)),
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
