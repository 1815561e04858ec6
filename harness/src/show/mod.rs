//! Reports as text for people. `{:#}` adds colour.

mod finding;
mod measured;

pub(crate) use measured::excess;

pub(crate) use finding::{policy, positions, setup};

use crate::case::{Case, Key, Op};
use crate::record::{Report, Verdict};
use anstyle::{AnsiColor, Style};
use std::fmt::{self, Display, Formatter};
use textwrap::{Options, WordSplitter};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();

/// A replay of a whole corpus can fail hundreds of times.
const FINDINGS_IN_FULL: usize = 10;

/// `text` in `style`, if the formatter is asked for colour.
pub(crate) fn paint(f: &Formatter, style: Style, text: impl Display) -> String {
    if f.alternate() { format!("{style}{text}{style:#}") } else { text.to_string() }
}

/// Users' text, made safe for a terminal. Line breaks stay.
pub(crate) fn plain(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let safe = |c: char| match c != '\n' && c.is_control() || reorders(c) {
        true => c.escape_default().to_string(),
        false => c.into(),
    };
    text.chars().map(safe).collect()
}

/// The same, on one line.
pub(crate) fn one_line(text: &str) -> String {
    plain(text).replace('\n', "\\n")
}

/// A paragraph, in lines that fit a terminal.
fn wrap(lead: &str, text: &str) -> String {
    let whole_words =
        Options::new(100).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, whole_words.initial_indent(lead).subsequent_indent("  "))
}

/// `1,234,567`.
pub(crate) fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 op`, `1,000 ops`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// An item as it is, and text in quotes. Long text is cut.
pub(crate) fn key(key: &Key) -> String {
    match key {
        Key::Item(item) => item.to_string(),
        Key::Text(text) => match text.char_indices().nth(40) {
            None => format!("{text:?}"),
            Some((cut, _)) => format!("{:?}... ({} bytes)", &text[..cut], text.len()),
        },
    }
}

/// `add 7`, `reload`, `merge [1, 2]`.
pub(crate) fn op(op: &Op) -> String {
    let keys: Vec<_> = op.keys().iter().take(6).map(key).collect();
    let (verb, keys) = (op.verb().name(), keys.join(", "));
    match op {
        Op::Merge(all) if all.len() > 6 => format!("{verb} [{keys} and {} more]", all.len() - 6),
        Op::Merge(_) => format!("{verb} [{keys}]"),
        Op::Reload | Op::Compact => verb.to_owned(),
        _ => format!("{verb} {keys}"),
    }
}

/// `m=2 k=1: add 0 x15, remove 0`.
pub(crate) fn case_in_a_line(case: &Case) -> String {
    let step = |step: &crate::case::Step| match step.times {
        1 => op(&step.op),
        times => format!("{} x{times}", op(&step.op)),
    };
    let mut room = 60;
    let fits = |step: &String| {
        room -= step.len() as isize + 2;
        room > 0
    };
    let steps: Vec<_> = case.steps.iter().map(step).take_while(fits).collect();
    format!(
        "{}: {}{}",
        case.setup.size,
        steps.join(", "),
        if case.steps.len() > steps.len() { ", ..." } else { "" }
    )
}

impl Verdict {
    pub(crate) fn style(self) -> Style {
        match self {
            Verdict::Pass => GOOD,
            Verdict::Fail => BAD,
            Verdict::Inconclusive => UNSURE,
        }
    }
}

/// `pass`, `fail` or `inconclusive`.
impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// The verdict, the notes, then each finding. With `{:#}` it has colour.
impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let verdict = paint(f, self.verdict.style(), self.verdict.to_string().to_uppercase());
        writeln!(f, "{verdict}  {}", paint(f, BOLD, one_line(&self.subject)))?;
        let known = self.findings.iter().filter(|finding| finding.known).count();
        let findings = match (self.findings.len() as u64, known) {
            (0, _) => "no findings".to_owned(),
            (all, 0) => counted(all, "finding"),
            (all, known) => format!("{} ({known} known)", counted(all, "finding")),
        };
        write!(
            f,
            "{findings} in {} of {}",
            counted(self.ops_checked, "op"),
            self.states.map_or(counted(self.cases, "case"), |states| counted(states, "state"))
        )?;
        if self.skipped > 0 {
            write!(f, ", {} skipped", thousands(self.skipped))?;
        }
        match self.command.as_str() {
            "check" | "audit" => writeln!(f, ", seed {}", self.seed)?,
            _ => writeln!(f)?,
        }
        measured::measurements(f, self)?;
        for note in &self.notes {
            writeln!(f, "{}", wrap("note: ", &plain(note)))?;
        }
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| (finding.known, finding.length));
        let (full, brief) = findings.split_at(findings.len().min(FINDINGS_IN_FULL));
        for finding in brief {
            let file = finding.file().map(|file| file.to_string_lossy()).unwrap_or_default();
            let known = if finding.known { " (known)" } else { "" };
            writeln!(f, "also{known}: {}: {}", one_line(&file), one_line(&finding.seen.summary))?;
        }
        for finding in full {
            writeln!(f)?;
            Display::fmt(finding, f)?;
            if let Some(command) = finding.replay_command(&self.subject_args) {
                writeln!(f, "  replay: {}", one_line(&command))?;
            }
        }
        Ok(())
    }
}
