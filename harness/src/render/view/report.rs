//! The data of a report page.

use super::command_line::command_line;
use super::exhibit::Showcase;
use super::html;
use super::plain_json::{plain_json, rate_json};
use super::run::{Exhibit, Run};
use super::scoreboard::Scoreboard;
use super::trace::{FEWEST_FRAMES, MOST_FRAMES};
use crate::error::Error;
use crate::store::Verdict;
use crate::text::{counted, one_line, plain, thousands};
use serde_json::{Value, json};
use std::time::{SystemTime, UNIX_EPOCH};

/// The cases of one page share these, so that many long ones do not make it large.
const FRAMES_IN_ALL: u64 = 2000;
/// A page steps through this many findings and cases, the findings first. It lists every further
/// finding, and only counts the further cases.
const MOST_STEP_THROUGHS: usize = 500;

/// How many more findings and cases may get a step-through, and how many frames each gets.
struct Room {
    findings: usize,
    cases: usize,
    frames: u64,
}

impl Room {
    fn for_all(runs: &[Run]) -> Room {
        let all = || runs.iter().flat_map(|run| &run.exhibits);
        let findings =
            all().filter(|shown| shown.finding().is_some()).count().min(MOST_STEP_THROUGHS);
        let frames =
            (FRAMES_IN_ALL / all().count().max(1) as u64).clamp(FEWEST_FRAMES, MOST_FRAMES);
        Room { findings, cases: MOST_STEP_THROUGHS - findings, frames }
    }

    /// The frames for this one, if there is room for it.
    fn take(&mut self, shown: &Exhibit) -> Option<u64> {
        let left = match shown {
            Exhibit::Finding { .. } => &mut self.findings,
            Exhibit::Case { .. } => &mut self.cases,
            Exhibit::Abridged(_) => return None,
        };
        *left = left.checked_sub(1)?;
        Some(self.frames)
    }
}

/// What to tell the user, if these runs pass a page's limit.
pub(crate) fn left_out(runs: &[Run]) -> Option<String> {
    let all = runs.iter().flat_map(|run| &run.exhibits);
    let count = all.filter(|shown| !matches!(shown, Exhibit::Abridged(_))).count();
    (count > MOST_STEP_THROUGHS).then(|| {
        format!(
            "A page steps through {} of these {}, findings first. To see another, report on its file alone.",
            thousands(MOST_STEP_THROUGHS as u64),
            counted(count as u64, "case")
        )
    })
}

/// What a page has to show.
pub(crate) enum Content<'a> {
    /// With the files that could not be read.
    Runs(&'a [Run], &'a [Error]),
    /// The same, as the rows of a scoreboard.
    Scoreboard(&'a Scoreboard, &'a [Run], &'a [Error]),
    /// Why the command has no result.
    Nothing(&'a str),
}

/// The whole of `index.html`, as this command line writes it now.
pub(super) fn page(content: Content, command: &str) -> String {
    let (runs, unreadable, scoreboard, problem) = match content {
        Content::Runs(runs, unreadable) => (runs, unreadable, None, None),
        Content::Scoreboard(board, runs, unreadable) => {
            (runs, unreadable, Some(board.to_json(runs)), None)
        }
        Content::Nothing(reason) => (&[][..], &[][..], None, Some(plain(reason))),
    };
    let mut room = Room::for_all(runs);
    html::report(&json!({
        "version": env!("CARGO_PKG_VERSION"),
        "command": command,
        "written": seconds(SystemTime::now()),
        "problem": problem,
        "scoreboard": scoreboard,
        "limit": left_out(runs),
        "runs": runs.iter().map(|one| run(one, &mut room)).collect::<Vec<_>>(),
        "unreadable": unreadable.iter().map(|error| plain(&error.to_string())).collect::<Vec<_>>(),
    }))
}

fn seconds(time: SystemTime) -> Option<u64> {
    Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs())
}

fn run(run: &Run, room: &mut Room) -> Value {
    // New findings come before known ones, and each of those from the most harmful.
    let order = |shown: &&Exhibit| match shown {
        Exhibit::Finding { finding, .. } => {
            (finding.known.into(), Some(finding.kind()), finding.length)
        }
        Exhibit::Abridged(brief) => (brief.known.into(), Some(brief.seen.kind), brief.length),
        Exhibit::Case { .. } => (2, None, 0),
    };
    let mut exhibits: Vec<_> = run.exhibits.iter().collect();
    exhibits.sort_by_key(order);
    let has_finding = exhibits.iter().any(|shown| !matches!(shown, Exhibit::Case { .. }));
    let verdict = run.report.as_ref().map(|report| report.verdict);
    let result = run.report.as_ref().map(|report| {
        let mut result = plain_json(json!(report));
        // JavaScript would round a large number.
        result["seed"] = report.seed.to_string().into();
        result["subject_args"] = command_line(&run.args).into();
        for (index, row) in report.rows.iter().enumerate() {
            result["rows"][index]["capacity"] = row.setup.size.capacity().into();
            if let Some(rate) = &row.rate {
                result["rows"][index]["rate"] = rate_json(rate);
            }
        }
        for (index, rate) in report.rates.iter().enumerate() {
            result["rates"][index] = rate_json(rate);
        }
        result
    });
    // A result holds no time, so that the same run always gives the same bytes.
    let source = run.source.as_ref().map(|file| {
        let changed = file.metadata().and_then(|about| about.modified()).ok().and_then(seconds);
        json!({"file": one_line(&file.to_string_lossy()), "changed": changed})
    });
    let showcase = Showcase::new(&run.args);
    let listed = exhibits.iter().filter_map(|shown| match (shown, room.take(shown)) {
        (Exhibit::Case { .. }, None) => None,
        (_, frames) => Some(showcase.show(shown, frames)),
    });
    let listed = Vec::from_iter(listed);
    json!({
        "subject": run.subject.as_deref().map(one_line),
        "part": run.part.as_deref().map(one_line),
        "source": source,
        "verdict": verdict.or(has_finding.then_some(Verdict::Fail)),
        "result": result,
        "exhibits": listed,
        "unlisted": exhibits.len() - listed.len(),
    })
}
