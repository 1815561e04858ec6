//! Folds a test's calls into few lines.

use super::Language;
use crate::spec::{Key, Op, Outcome, Takes};
use serde::Serialize;

/// Fewer calls than this read better one below the other.
const LEAST_LIST: usize = 3;
const LEAST_RANGE: usize = 6;
const LIST_WIDTH: usize = 64;

/// One op of a case, and the function that the test runs it with.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub function: &'static str,
    pub op: &'a Op,
    pub times: u32,
}

/// One call, or a loop of them.
#[derive(Default, Serialize)]
pub(super) struct Line {
    pub function: &'static str,
    times: u32,
    /// The literal of the one key.
    key: Option<String>,
    /// Rows of literals: the keys of a loop or of a merge.
    rows: Vec<String>,
    range: Option<Range>,
    /// Rows of the numbers of saved bytes.
    bytes: Vec<String>,
    /// For each thread, rows of literals: a key after `+`, `-` or `?`.
    threads: Vec<Vec<String>>,
    /// What the call must return, if the oracle judges it.
    expected: Option<bool>,
}

/// The keys that are `prefix` and a number from `start` up to, but without, `end`.
#[derive(Serialize)]
struct Range {
    prefix: String,
    start: u32,
    end: u32,
}

impl Line {
    pub fn judged(op: &Op, times: u32, key: String, result: Outcome) -> Line {
        let expected =
            (result != Outcome::Added).then_some(matches!(result, Outcome::Yes | Outcome::Removed));
        Line { function: op.verb().name(), times, key: Some(key), expected, ..Line::default() }
    }

    fn of(Call { function, op, times }: Call, language: Language) -> Line {
        let key = op
            .keys()
            .first()
            .filter(|_| op.verb().row().takes == Takes::Key)
            .map(|key| language.string(key));
        let rows = if key.is_none() { rows(op.keys().iter(), language) } else { Vec::new() };
        let saved = if let Op::Load(snapshot) = op { &snapshot.bytes[..] } else { &[] };
        let bytes = saved
            .chunks(20)
            .map(|row| row.iter().map(u8::to_string).collect::<Vec<_>>().join(", "));
        Line { function, times, key, rows, bytes: bytes.collect(), ..Line::default() }
    }

    fn of_threads(calls: &[Call], language: Language) -> Line {
        let signed = |call: &Call| {
            let sign = ["+", "-", "?"][call.op.verb() as usize];
            Key::Text(format!("{sign}{}", call.op.keys()[0]).into())
        };
        let threads = calls.split(|call| call.op.key().is_none()).skip(1);
        let threads = threads
            .map(|calls| rows(calls.iter().map(signed).collect::<Vec<_>>().iter(), language));
        Line { function: "parallel", times: 1, threads: threads.collect(), ..Line::default() }
    }
}

pub(super) fn count_repeats<'a>(calls: &[Call<'a>]) -> Vec<Call<'a>> {
    let repeats =
        calls.chunk_by(|a, b| (a.function, a.op) == (b.function, b.op) && a.function != "parallel");
    repeats.map(|same| Call { times: same.len() as u32, ..same[0] }).collect()
}

pub(super) fn fold(calls: &[Call], language: Language) -> Vec<Line> {
    let single = |call: &Call| call.times == 1 && call.op.key().is_some();
    let mut lines = Vec::new();
    let is_alike = |a: &Call, b: &Call| {
        a.function == b.function && (a.function == "parallel" || single(a) && single(b))
    };
    for alike in calls.chunk_by(is_alike) {
        if alike[0].function == "parallel" {
            lines.push(Line::of_threads(alike, language));
            continue;
        } else if alike[0].function == "join" {
            continue;
        }
        let looped = || Line { function: alike[0].function, times: 1, ..Line::default() };
        let runs: Vec<_> = alike.chunk_by(counts_on).collect();
        for runs in runs.chunk_by(|a, b| a.len() < LEAST_RANGE && b.len() < LEAST_RANGE) {
            let calls = runs.concat();
            if let Some((prefix, start)) = numbered(&calls[0])
                && runs[0].len() >= LEAST_RANGE
            {
                let range = Range { prefix, start, end: start + calls.len() as u32 };
                lines.push(Line { range: Some(range), ..looped() });
            } else if calls.len() >= LEAST_LIST {
                let keys = calls.iter().flat_map(|call| call.op.keys());
                lines.push(Line { rows: rows(keys, language), ..looped() });
            } else {
                lines.extend(calls.iter().map(|&call| Line::of(call, language)));
            }
        }
    }
    lines
}

/// A key such as `user:17`, whose prefix means nothing special in any language's format string.
fn numbered(call: &Call) -> Option<(String, u32)> {
    let text = call.op.key()?.to_string();
    let prefix = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let plain = prefix.chars().all(|c| c.is_ascii_alphanumeric() || "-_:/.".contains(c));
    let number = text[prefix.len()..].parse().ok().filter(|&number| number < 1 << 30)?;
    (plain && format!("{prefix}{number}") == text).then(|| (prefix.into(), number))
}

fn counts_on(a: &Call, b: &Call) -> bool {
    numbered(a).is_some_and(|(prefix, number)| numbered(b) == Some((prefix, number + 1)))
}

fn rows<'a>(keys: impl Iterator<Item = &'a Key>, language: Language) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for literal in keys.map(|key| language.string(key)) {
        match rows.last_mut() {
            Some(row) if row.len() + literal.len() < LIST_WIDTH => *row += &format!(", {literal}"),
            _ => rows.push(literal),
        }
    }
    rows
}
