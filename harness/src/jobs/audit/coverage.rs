//! Which places of a library's code have run, as an adapter with the `coverage` op tells it.

use crate::error::Result;
use crate::generate::Dictionary;
use crate::judge::{Judge, Session};
use crate::spec::Verb;
use crate::store::{Lines, Report};
use crate::subject::{Coverage, Stop};
use crate::text::{counted, plain, thousands, without_folders};
use foldhash::HashSet;
use serde_json::Value;
use std::collections::BTreeMap;

/// A note lists this many stretches of lines. The JSON has them all.
const STRETCHES_SHOWN: usize = 40;

/// A line is `FILE:LINE`. Any other place, such as a branch, is whatever string the adapter has for it.
pub(crate) type Places = HashSet<String>;

/// Does the work, and returns the places that ran meanwhile. Without the op there are none.
pub(crate) fn record<T>(
    session: &mut Session,
    work: impl FnOnce(&mut Session) -> Result<T>,
) -> Result<(T, Places)> {
    ask(session, Coverage::Start)?;
    let done = work(session)?;
    Ok((done, strings(ask(session, Coverage::Stop)?).collect()))
}

/// A process that halts here has only lost its record.
fn ask(session: &mut Session, request: Coverage) -> Result<Vec<Value>> {
    match session.hello.has(Verb::Coverage).then(|| session.driver().coverage(request)) {
        Some(Err(Stop::Error(error))) => Err(error),
        Some(Ok(list)) => Ok(list),
        _ => Ok(Vec::new()),
    }
}

fn strings(list: Vec<Value>) -> impl Iterator<Item = String> {
    list.into_iter()
        .map(|place| if let Value::String(text) = place { text } else { place.to_string() })
}

pub(crate) fn all_lines(session: &mut Session) -> Result<Vec<String>> {
    ask(session, Coverage::Lines).map(|lines| strings(lines).collect())
}

pub(super) fn constants(session: &mut Session) -> Result<Dictionary> {
    let mut dictionary = Dictionary::default();
    for constant in ask(session, Coverage::Constants)? {
        constant.as_u64().into_iter().for_each(|number| dictionary.add_number(number));
        constant.as_str().into_iter().for_each(|word| dictionary.add_word(word.as_bytes()));
    }
    Ok(dictionary)
}

/// Lists the lines that have not run, in those files of which some line has. `cases` says by which cases.
pub(crate) fn describe(lines: &[String], ran: &Places, cases: &str, report: &mut Report) {
    let mut files = BTreeMap::<&str, BTreeMap<u32, bool>>::new();
    for line in lines {
        if let Some((file, Ok(number))) =
            line.rsplit_once(':').map(|(file, number)| (file, number.parse()))
        {
            files.entry(file).or_default().insert(number, ran.contains(line));
        }
    }
    files.retain(|_, lines| lines.values().any(|has_run| *has_run));
    let all: usize = files.values().map(BTreeMap::len).sum();
    let (mut summary, mut stretches) = (Lines { all: all as u64, ..Lines::default() }, Vec::new());
    for (file, lines) in files {
        let (file, lines) = (without_folders(file), Vec::from_iter(lines));
        let never_ran = lines.chunk_by(|a, b| a.1 == b.1).filter(|stretch| !stretch[0].1);
        for (stretch, place) in never_ran.zip(0..) {
            let name = if place == 0 { format!("{file} ") } else { String::new() };
            stretches.push(match stretch {
                [(first, _), .., (last, _)] => format!("{name}{first}-{last}"),
                _ => format!("{name}{}", stretch[0].0),
            });
            summary
                .never_ran
                .entry(file.clone())
                .or_default()
                .extend(stretch.iter().map(|(number, _)| number));
        }
    }
    if all == 0 {
        return;
    }
    let missed = summary.never_ran.values().map(Vec::len).sum::<usize>();
    let more = if stretches.len() > STRETCHES_SHOWN { ", and more" } else { "" };
    stretches.truncate(STRETCHES_SHOWN);
    let never = if missed > 0 {
        format!(" These never did: {}{more}.", plain(&stretches.join(", ")))
    } else {
        String::new()
    };
    report.notes.push(format!(
        "In {cases}, {} of {} ran.{never}",
        thousands((all - missed) as u64),
        counted(all as u64, "line")
    ));
    report.lines = Some(summary);
}
