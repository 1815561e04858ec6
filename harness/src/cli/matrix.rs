//! `bloomcheck matrix`.

use super::args::SearchArgs;
use super::check::BoundsArgs;
use super::{Exit, output};
use crate::engine::Settings;
use crate::error::Result;
use crate::render::show::{BAD, BOLD, GOOD};
use crate::store::FORMAT;
use crate::store::{Report, Verdict};
use crate::subject::Limits;
use crate::subject::builtins;
use crate::text::counted;
use serde_json::json;
use std::time::Duration;

/// The smallest filters show every built-in fault, so a black box gets only the start of an audit.
const AUDIT_CASES: u64 = 100;
/// The built-ins that hang or eat memory do so at once, and waiting longer shows nothing more.
const LIMITS: Limits = Limits { time: Duration::from_millis(200), memory_mib: 64 };

/// Run the built-ins that `list` shows: the correct ones must pass, and the faulty ones be caught
#[derive(clap::Args)]
pub(super) struct Matrix {
    /// Print the results as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    bounds: BoundsArgs,
}

impl Matrix {
    pub fn run(self) -> Result<Exit> {
        let settings = Settings { out: self.search.out.clone(), ..self.search.settings() };
        let cases = Some(settings.cases.unwrap_or(u64::MAX).min(AUDIT_CASES));
        let audit = crate::Audit {
            settings: Settings { cases, ..settings.clone() },
            ..crate::Audit::new()
        };
        let check = crate::Check { settings, bounds: self.bounds.bounds() }.fail_fast();
        check.bounds.validate()?;
        let all = builtins::listed(false);
        let width = all.iter().map(|builtin| builtin.entry.name.len()).max().unwrap_or(0);
        let (mut reports, mut surprises) = (Vec::new(), Vec::new());
        for group in all.chunk_by(|a, b| a.counting == b.counting) {
            let title = if group[0].counting { "beside the oracle" } else { "as a black box" };
            self.say(format!("{BOLD}{title:width$}  verdict    ops  shortest case{BOLD:#}\n"))?;
            for builtin in group {
                let subject = builtin.subject(LIMITS)?;
                let report =
                    if builtin.counting { check.run_on(&subject) } else { audit.run_on(&subject) }?;
                let expected =
                    if builtin.entry.fault.is_some() { Verdict::Fail } else { Verdict::Pass };
                self.say(row(&report, report.verdict == expected, width))?;
                surprises.extend((report.verdict != expected).then_some(report.verdict));
                reports.push(report);
            }
            self.say("\n".into())?;
        }
        let verdict = match surprises.first() {
            None => Verdict::Pass,
            Some(Verdict::Inconclusive) => Verdict::Inconclusive,
            Some(_) => Verdict::Fail,
        };
        let faulty = all.iter().filter(|builtin| builtin.entry.fault.is_some()).count();
        let correct = all.len() - faulty;
        self.say(match surprises.len() {
            0 => format!("{GOOD}All {correct} correct filters pass, and all {faulty} faulty ones are caught.{GOOD:#}\n"),
            count => format!("{BAD}{} not as expected.{BAD:#}\n", counted(count as u64, "verdict")),
        })?;
        if self.json {
            output::print_json(&json!({"format": FORMAT, "verdict": verdict, "reports": reports}))?;
        }
        Ok(verdict.into())
    }

    fn say(&self, text: String) -> Result<()> {
        if self.json { Ok(()) } else { output::print(text) }
    }
}

fn row(report: &Report, as_expected: bool, width: usize) -> String {
    let style = if as_expected { GOOD } else { BAD };
    let word = match (report.verdict, as_expected) {
        (Verdict::Pass, true) if report.command == "audit" => "passes",
        (Verdict::Pass, true) => "agrees",
        (Verdict::Fail, true) => "caught",
        (Verdict::Pass, false) => "MISSED",
        (Verdict::Fail, false) => "DIFFERS",
        _ => "UNTESTED",
    };
    let cases = report
        .findings
        .iter()
        .map(|finding| format!("{:>5}  {}", finding.length, finding.case.in_a_line()));
    let cases = match cases.collect::<Vec<_>>().join(&format!("\n{:1$}", "", width + 11)) {
        none if none.is_empty() => format!("       none in {}", counted(report.ops_checked, "op")),
        cases => cases,
    };
    format!("{:width$}  {style}{word:7}{style:#}  {cases}\n", report.subject)
}
