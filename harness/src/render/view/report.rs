//! The data of a report page.

use super::html;
use super::inputs::{Exhibit, Fate, Run};
use super::running::{self, Running};
use super::trace::{self, Beside, Board, FEWEST_FRAMES, MOST_FRAMES, Trace};
use crate::error::Error;
use crate::render::show::{self};
use crate::spec::Case;
use crate::store::{Finding, Seen, Verdict};
use crate::subject::Subject;
use crate::text::{one_line, plain};
use serde_json::{Value, json};

/// The cases of one page share these, so that many long ones do not make it large.
const FRAMES_IN_ALL: u64 = 2000;
/// A case that is longer as JSON is left in its file.
const CASE_BYTES: usize = 2000;

/// The whole of `index.html`.
pub(crate) fn page(runs: &[Run], unreadable: &[Error]) -> String {
    let cases = runs.iter().map(|run| run.exhibits.len() as u64).sum::<u64>();
    let frames = (FRAMES_IN_ALL / cases.max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES);
    html::report(&json!({
        "version": env!("CARGO_PKG_VERSION"),
        "runs": runs.iter().map(|one| run(one, frames)).collect::<Vec<_>>(),
        "unreadable": unreadable.iter().map(|error| plain(&error.to_string())).collect::<Vec<_>>(),
    }))
}

fn run(run: &Run, frames: u64) -> Value {
    let builtin = running::named_by(&run.args).map(|builtin| builtin.local());
    let mut exhibits: Vec<_> = run.exhibits.iter().collect();
    exhibits.sort_by_key(|shown| shown.finding().map_or((2, 0), |f| (f.known.into(), f.length)));
    let passed = |shown: &&Exhibit| matches!(shown, Exhibit::Case { fate: Fate::Passed, .. });
    let verdict = match &run.report {
        Some(report) => Some(report.verdict),
        None if exhibits.iter().any(|shown| shown.finding().is_some()) => Some(Verdict::Fail),
        None => exhibits.iter().all(passed).then_some(Verdict::Pass),
    };
    let result = run.report.as_ref().map(|report| {
        let mut result = json!(report);
        // JavaScript would round a large number.
        result["seed"] = report.seed.to_string().into();
        result["notes"] = report.notes.iter().map(|note| plain(note)).collect();
        result
    });
    let exhibit = |shown: &&Exhibit| match shown {
        Exhibit::Finding(found) => finding(found, &run.args, builtin.as_ref(), frames),
        Exhibit::Case { case, file, fate } => {
            let (label, summary) = match fate {
                Fate::NotRun => ("case", "not run on any subject".into()),
                Fate::Passed => ("passed", "nothing went wrong".into()),
                Fate::Skipped(reason) => ("skipped", plain(reason)),
            };
            let builtin = builtin.as_ref().filter(|_| matches!(fate, Fate::Passed));
            json!({
                "label": label,
                "summary": summary,
                "file": one_line(&file.to_string_lossy()),
                "case": about(case, None, builtin, frames),
            })
        }
    };
    json!({
        "subject": run.subject.as_deref().map(one_line),
        "verdict": verdict,
        "result": result,
        "exhibits": exhibits.iter().map(exhibit).collect::<Vec<_>>(),
    })
}

fn finding(found: &Finding, args: &[String], builtin: Option<&Subject>, frames: u64) -> Value {
    let seen = &found.seen;
    json!({
        "finding": true,
        "known": found.known,
        "label": seen.label(),
        "summary": plain(&seen.summary),
        "advice": seen.advice.as_deref().map(plain),
        "reproduced": seen.reproduced,
        "rate": seen.rate,
        "file": found.file().map(|file| one_line(&file.to_string_lossy())),
        "replay": found.replay_command(args),
        "case": about(&found.case, Some(seen), builtin, frames),
    })
}

fn about(case: &Case, seen: Option<&Seen>, builtin: Option<&Subject>, frames: u64) -> Value {
    let text = serde_json::to_string(case).expect("a case is plain JSON");
    let trace = counters(case, seen, builtin, frames);
    json!({
        "setup": show::setup(case),
        "json": (text.len() <= CASE_BYTES).then_some(text),
        "trace": trace.unwrap_or_else(|| trace::timeline(case, seen, frames)),
    })
}

fn counters(
    case: &Case,
    seen: Option<&Seen>,
    builtin: Option<&Subject>,
    frames: u64,
) -> Option<Trace> {
    if case.is_black_box() {
        return None;
    }
    let evidence = seen.and_then(|seen| seen.evidence.as_ref());
    // A file may have been edited since it was recorded.
    let evidence = evidence.filter(|evidence| (1..=case.length()).contains(&evidence.op));
    let live = builtin.filter(|builtin| builtin.hello.objection(case).is_none());
    let beside = match (live.and_then(|builtin| Running::open(builtin, &case.setup)), evidence) {
        (Some(filter), _) => Beside::Live(filter),
        (None, Some(evidence)) => Beside::Recorded(evidence),
        // A subject that crashed or hung left no counters, and its hashing may be its own.
        (None, None) if seen.is_some() => return None,
        (None, None) => Beside::Nobody,
    };
    Board { case, evidence, words: &Default::default(), frames }.trace(beside)
}
