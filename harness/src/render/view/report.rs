//! The data of a report page.

use super::exhibit::Showcase;
use super::html;
use super::inputs::{Exhibit, Run};
use super::trace::{FEWEST_FRAMES, MOST_FRAMES};
use crate::error::Error;
use crate::store::Verdict;
use crate::text::{one_line, plain};
use serde_json::{Value, json};
use std::time::{SystemTime, UNIX_EPOCH};

/// The cases of one page share these, so that many long ones do not make it large.
const FRAMES_IN_ALL: u64 = 2000;

/// What a page has to show.
pub(crate) enum Content<'a> {
    /// With the files that could not be read.
    Runs(&'a [Run], &'a [Error]),
    /// Why the command has no result.
    Nothing(&'a str),
}

/// The whole of `index.html`, as this command line writes it now.
pub(super) fn page(content: Content, command: &str) -> String {
    let (runs, unreadable, problem) = match content {
        Content::Runs(runs, unreadable) => (runs, unreadable, None),
        Content::Nothing(reason) => (&[][..], &[][..], Some(plain(reason))),
    };
    let cases = runs.iter().map(|run| run.exhibits.len() as u64).sum::<u64>();
    let frames = (FRAMES_IN_ALL / cases.max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES);
    html::report(&json!({
        "version": env!("CARGO_PKG_VERSION"),
        "command": command,
        "written": seconds(SystemTime::now()),
        "problem": problem,
        "runs": runs.iter().map(|one| run(one, frames)).collect::<Vec<_>>(),
        "unreadable": unreadable.iter().map(|error| plain(&error.to_string())).collect::<Vec<_>>(),
    }))
}

/// Words as a shell would take them, for people to read.
pub(super) fn command_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut is_a_url = false;
    let shown = |word: &str| {
        is_a_url |= word.contains("://") || word.starts_with("--redis=");
        let shown = one_line(&if is_a_url { without_a_password(word) } else { word.into() });
        is_a_url = word == "--redis";
        shlex::try_quote(&shown).map_or(shown.clone(), String::from)
    };
    let words: Vec<_> = words.into_iter().collect();
    words.iter().map(AsRef::as_ref).map(shown).collect::<Vec<_>>().join(" ")
}

/// A page is shared. A URL that is mistyped may have its password before an `@`, or after a `?`.
fn without_a_password(url: &str) -> String {
    let is_scheme = |text: &str| !text.contains([':', '@']);
    let start = url.find("://").filter(|&end| is_scheme(&url[..end])).map_or(0, |end| end + 3);
    let (scheme, rest) = url.split_at(start);
    match (rest.contains(['?', '#']), rest.rsplit_once('@')) {
        (true, _) => format!("{scheme}…"),
        (false, Some((_, host))) => format!("{scheme}…@{host}"),
        (false, None) => url.into(),
    }
}

fn seconds(time: SystemTime) -> Option<u64> {
    Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs())
}

fn run(run: &Run, frames: u64) -> Value {
    let order = |shown: &&Exhibit| match shown {
        Exhibit::Finding { finding, .. } => (finding.known.into(), finding.length),
        Exhibit::Abridged(brief) => (brief.known.into(), brief.length),
        Exhibit::Case { .. } => (2, 0),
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
        }
        result
    });
    // A result holds no time, so that the same run always gives the same bytes.
    let source = run.source.as_ref().map(|file| {
        let changed = file.metadata().and_then(|about| about.modified()).ok().and_then(seconds);
        json!({"file": one_line(&file.to_string_lossy()), "changed": changed})
    });
    let showcase = Showcase::new(&run.args, frames);
    json!({
        "subject": run.subject.as_deref().map(one_line),
        "part": run.part.as_deref().map(one_line),
        "source": source,
        "verdict": verdict.or(has_finding.then_some(Verdict::Fail)),
        "result": result,
        "exhibits": exhibits.iter().map(|shown| showcase.show(shown)).collect::<Vec<_>>(),
    })
}

/// Any string in a stored result may be a user's.
pub(super) fn plain_json(value: Value) -> Value {
    match value {
        Value::String(text) => plain(&text).into(),
        Value::Array(values) => values.into_iter().map(plain_json).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (name, plain_json(value))).collect()
        }
        other => other,
    }
}
