//! One finding as text: what happened, the case, and the evidence.

use super::{BAD, BOLD, UNSURE, paint, wrap};
use crate::judge::{Change, Evidence};
use crate::spec::{Case, Kind, Outcome, Part, Step, Verb, parts};
use crate::store::{Finding, Reproduced};
use crate::text::{counted, is_hidden, plain, thousands};
use bloomcheck_oracle::{Policy, contract};
use std::fmt::{self, Display, Formatter};

/// A longer case shows this many steps from each end.
const STEPS_SHOWN: usize = 10;
const COUNTERS_SHOWN: usize = 12;

impl Finding {
    /// What runs its file again: a command line, or a line of Rust if the subject is a Rust type.
    pub(crate) fn replay_command(&self, subject_args: &[String]) -> Option<String> {
        let file = self.file()?.to_str().filter(|file| *file != "-")?;
        let is_exact = self.kind() == Kind::Divergence
            && self.case.is_black_box()
            && self.seen.evidence.is_none();
        if subject_args.is_empty() && (is_exact || self.case.uses(Verb::Transfer)) {
            let exact = if is_exact { ".exact()" } else { "" };
            return Some(format!(
                "bloomcheck::Diff::new(){exact}.replay::<A, B>({file:?}).unwrap().assert_pass();"
            ));
        } else if subject_args.is_empty() {
            return Some(format!("bloomcheck::replay::<YourFilter>({file:?});"));
        }
        let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
        let words = ["bloomcheck", "replay", &file]
            .into_iter()
            .chain(subject_args.iter().map(String::as_str));
        Some(words.map(shell_word).collect::<Vec<_>>().join(" "))
    }
}

/// One word for a POSIX shell, in characters that can be shown on one line and pasted.
fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-./:@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    } else if !word.contains(is_hidden) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let escaped = word.bytes().map(|byte| match byte {
        b' ' | b'.' | b'/' | b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' => {
            char::from(byte).to_string()
        }
        _ => format!("\\{byte:03o}"),
    });
    format!("\"$(printf '{}')\"", escaped.collect::<String>())
}

/// What happened, the case, and the evidence. With `{:#}` it has colour.
impl Display for Finding {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let seen = &self.seen;
        let label = match self.known {
            true => paint(f, UNSURE, format_args!("{} (known)", seen.label())),
            false => paint(f, BAD, seen.label()),
        };
        writeln!(f, "{label}: {}", paint(f, BOLD, plain(&seen.summary).replace('\n', "\n    ")))?;
        writeln!(f, "  {}, {}", setup(&self.case), counted(self.length, "op"))?;
        if self.case.uses(Verb::Parallel) { threads(f, &self.case) } else { steps(f, self) }?;
        if let Some(seen) = &seen.evidence {
            if let Some(last) = self.case.last_op().and_then(|op| op.key()) {
                let noun = if self.case.is_black_box() { "key" } else { "item" };
                writeln!(f, "  {noun} {} {}", last.brief(), positions(&seen.probes))?;
            }
            evidence(f, seen)?;
        }
        match seen.reproduced {
            None => {}
            Some(Reproduced { of: 0, .. }) => {
                writeln!(f, "  seen in the search, and not replayed before the run ended")?
            }
            Some(Reproduced { times: 0, of }) => {
                writeln!(f, "  seen in the search, and reproduced in 0 of {of} replays")?
            }
            Some(Reproduced { times, of }) => {
                writeln!(f, "  reproduced in {times} of {of} replays")?
            }
        }
        if let Some(check) = seen.needs() {
            writeln!(
                f,
                "  a build without {} may pass this, with the fault still there",
                check.words()
            )?;
        }
        if let Some(advice) = &seen.advice {
            writeln!(f, "{}", wrap("  ", &plain(advice)))?;
        }
        Ok(())
    }
}

pub(crate) fn setup(case: &Case) -> String {
    let mut text = case.setup.size.to_string();
    if case.setup.policy != Policy::CONTRACT {
        text += &format!(" {}", policy(case.setup.policy));
    }
    text += &case.setup.keys.map(|keys| format!(" keys={keys}")).unwrap_or_default();
    text + &case.setup.seed.map(|seed| format!(" seed={seed}")).unwrap_or_default()
}

pub(crate) fn policy(policy: Policy) -> String {
    let Policy { bits, overflow, repeats, removal, .. } = policy;
    format!("bits={bits} overflow={overflow:?} repeats={repeats:?} removal={removal:?}")
        .to_lowercase()
}

fn steps(f: &mut Formatter, finding: &Finding) -> fmt::Result {
    let steps = &finding.case.steps;
    let width = finding.length.to_string().len()
        * if steps.iter().any(|step| step.times > 1) { 2 } else { 1 }
        + 1;
    let mut done = 0;
    for (index, step) in steps.iter().enumerate() {
        let (first, from_end) = (done + 1, steps.len() - index);
        done += u64::from(step.times);
        if index >= STEPS_SHOWN && from_end > STEPS_SHOWN {
            if index == STEPS_SHOWN {
                writeln!(
                    f,
                    "   {:>width$}  ({} more steps)",
                    "...",
                    thousands((steps.len() - 2 * STEPS_SHOWN) as u64)
                )?;
            }
            continue;
        }
        let numbers = if step.times == 1 { first.to_string() } else { format!("{first}-{done}") };
        write!(f, "   {numbers:>width$}  {step}")?;
        let within = |op: &&u64| (first..=done).contains(op);
        match finding.seen.refused.iter().filter(within).count() {
            0 => {}
            _ if step.times == 1 => write!(f, "  (refused)")?,
            count => write!(f, "  ({count} refused)")?,
        }
        if let Some(op) = finding.seen.lost_at.as_ref().filter(within) {
            write!(f, "  {}", paint(f, UNSURE, format_args!("<- op {op} loses the key")))?;
        }
        if let Some(what) = last_op(finding.seen.kind).filter(|_| from_end == 1) {
            write!(f, "  {}", paint(f, BAD, format_args!("<- op {done} {what}")))?;
        }
        writeln!(f)?;
    }
    if steps.is_empty() {
        writeln!(f, "    it happens while the filter is built")?;
    }
    Ok(())
}

/// Threads stand side by side, and no line of theirs is known to come before another's.
fn threads(f: &mut Formatter, case: &Case) -> fmt::Result {
    let brief = |steps: &[Step]| {
        let mut lines: Vec<_> = steps.iter().take(STEPS_SHOWN).map(Step::to_string).collect();
        lines
            .extend((steps.len() > STEPS_SHOWN).then(|| {
                format!("({} more steps)", thousands((steps.len() - STEPS_SHOWN) as u64))
            }));
        lines
    };
    let parts: Vec<_> = parts(&case.steps).collect();
    for stretch in parts.chunk_by(|a, b| matches!((a, b), (Part::Alone(_), Part::Alone(_)))) {
        let alone =
            |part: &Part| if let Part::Alone(step) = part { Some((*step).clone()) } else { None };
        let titled = |(steps, number): (&&[Step], u32)| {
            [vec![format!("thread {number}")], brief(steps)].concat()
        };
        let columns = match &stretch[0] {
            Part::Together(threads) => threads.iter().zip(1..).map(titled).collect(),
            Part::Alone(_) => vec![brief(&stretch.iter().filter_map(alone).collect::<Vec<_>>())],
        };
        let width = columns.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = columns
                .iter()
                .map(|column| format!("{:width$}", column.get(row).map_or("", String::as_str)));
            let indent = if columns.len() > 1 { "    | " } else { "    " };
            writeln!(f, "{indent}{}", cells.collect::<Vec<_>>().join(" | ").trim_end())?;
        }
    }
    Ok(())
}

fn last_op(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Divergence => "diverges",
        Kind::LostKey | Kind::AbsentRemove => "answers false",
        Kind::WrongAnswer | Kind::WrongCount => "answers wrongly",
        Kind::Residue => "finds the trace",
        Kind::Crash => "crashes",
        Kind::Hang => "hangs",
        Kind::Memory => "passes the cap",
        Kind::FalsePositives | Kind::EarlyRefusal | Kind::LoadRefused => return None,
    })
}

pub(crate) fn positions(probes: &[usize]) -> String {
    let list = |numbers: &[usize]| {
        let shown: Vec<_> = numbers.iter().take(20).map(usize::to_string).collect();
        shown.join(", ") + if numbers.len() > 20 { ", ..." } else { "" }
    };
    match contract::positions(probes)[..] {
        [one] if probes.len() == 1 => format!("has position {one}"),
        ref all if all.len() == probes.len() => format!("has positions {}", list(all)),
        ref all => format!("probes {}, so its positions are {}", list(probes), list(all)),
    }
}

fn evidence(f: &mut Formatter, evidence: &Evidence) -> fmt::Result {
    // If not all fit, the wrong ones come first.
    let mut shown: Vec<&Change> = evidence.counters.iter().collect();
    shown.sort_by_key(|change| change.actual.is_none_or(|actual| actual == change.expected));
    shown.truncate(COUNTERS_SHOWN);
    shown.sort_by_key(|change| change.index);
    let width = shown
        .iter()
        .map(|c| (c.index as u32).max(c.before).max(c.actual.unwrap_or(0)).to_string().len())
        .max();
    let width = width.unwrap_or(0).max(2) + 2;
    let row = |cell: &dyn Fn(&Change) -> String| {
        shown.iter().map(|change| cell(change)).collect::<String>()
    };
    let marked = |text: String, wrong: bool| if wrong { paint(f, BAD, text) } else { text };
    let actual = row(&|change| match change.actual {
        Some(actual) => marked(format!("{actual:>width$}"), actual != change.expected),
        None => format!("{:>width$}", "?"),
    });
    let wrong_result = evidence.actual != evidence.expected && evidence.actual != Outcome::Unsaid;
    let result = marked(evidence.actual.json().into(), wrong_result);
    writeln!(f, "    counter  {}", row(&|change| format!("{:>width$}", change.index)))?;
    writeln!(f, "    before   {}", row(&|change| format!("{:>width$}", change.before)))?;
    writeln!(
        f,
        "    expected {}   {}",
        row(&|change| format!("{:>width$}", change.expected)),
        evidence.expected.json()
    )?;
    writeln!(f, "    actual   {actual}   {result}")
}
