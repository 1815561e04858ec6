//! Reports as text for people. `{:#}` adds colour.

mod finding;
mod measured;
mod scope;
mod table;

pub(crate) use finding::{policy, positions, setup};
pub(crate) use measured::Details;

use crate::store::{Report, Verdict};
use crate::text::{counted, one_line, plain, thousands};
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

/// A paragraph, in lines that fit a terminal.
fn wrap(lead: &str, text: &str) -> String {
    let whole_words =
        Options::new(100).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, whole_words.initial_indent(lead).subsequent_indent("  "))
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

/// The verdict, each finding, and then what was tried. With `{:#}` it has colour.
impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let verdict = paint(f, self.verdict.style(), self.verdict.to_string().to_uppercase());
        writeln!(f, "{verdict}  {}", paint(f, BOLD, one_line(&self.subject)))?;
        let known = self.findings.iter().filter(|finding| finding.known).count();
        let found = match (self.findings.len() as u64, known) {
            (0, _) => "no findings".to_owned(),
            (all, 0) => counted(all, "finding"),
            (all, known) => format!("{} ({known} known)", counted(all, "finding")),
        };
        write!(
            f,
            "{found} in {} of {}",
            counted(self.ops_checked, "op"),
            self.states.map_or(counted(self.cases, "case"), |states| counted(states, "state"))
        )?;
        if self.failures.same > 0 {
            write!(f, " ({} of the same faults)", counted(self.failures.same, "more failure"))?;
        }
        if self.skipped > 0 {
            write!(f, ", {} skipped", thousands(self.skipped))?;
        }
        match self.command.as_str() {
            "check" | "audit" | "diff" | "measure" | "corpus generate" => {
                writeln!(f, ", seed {}", self.seed)?
            }
            _ => writeln!(f)?,
        }
        for lacking in &self.lacking {
            writeln!(f, "{}", wrap("no pass: ", &plain(lacking)))?;
        }
        findings(f, self)?;
        if !self.findings.is_empty() {
            writeln!(f)?;
        }
        measured::tables(f, self)?;
        scope::scope(f, self)?;
        match &self.profile {
            Some(profile) => writeln!(f, "{}", wrap("profile: ", &profile.to_string())),
            None => Ok(()),
        }
    }
}

fn findings(f: &mut Formatter, report: &Report) -> fmt::Result {
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.known, finding.kind(), finding.length));
    let (full, brief) = findings.split_at(findings.len().min(FINDINGS_IN_FULL));
    for finding in full {
        writeln!(f)?;
        Display::fmt(finding, f)?;
        if let Some(command) = finding.replay_command(&report.replay_args) {
            writeln!(f, "  replay: {command}")?;
        }
    }
    if !brief.is_empty() {
        writeln!(f)?;
    }
    for finding in brief {
        let file = finding.file().map(|file| file.to_string_lossy()).unwrap_or_default();
        let known = if finding.known { " (known)" } else { "" };
        writeln!(f, "also{known}: {}: {}", one_line(&file), one_line(&finding.seen.summary))?;
    }
    Ok(())
}
