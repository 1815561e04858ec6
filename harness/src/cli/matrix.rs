//! `bloomcheck matrix`.

use super::args::SearchArgs;
use super::check::BoundsArgs;
use super::{Exit, output};
use crate::case::FORMAT;
use crate::error::Result;
use crate::record::{Report, Verdict};
use crate::run::Settings;
use crate::show::{BAD, BOLD, GOOD, case_in_a_line, counted};
use crate::subject::builtins;
use serde_json::json;

/// Check every built-in counting filter: the correct ones must agree, the faulty ones be caught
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
        let mut check = crate::Check::new();
        check.settings = Settings { out: self.search.out.clone(), ..self.search.settings() };
        check.bounds = self.bounds.bounds();
        check.bounds.validate()?;
        let (counting, black_boxes): (Vec<_>, Vec<_>) =
            builtins::all().into_iter().partition(|b| b.counting);
        let width = counting.iter().map(|builtin| builtin.entry.name.len()).max().unwrap_or(0);
        let (mut reports, mut surprises) = (Vec::new(), Vec::new());
        self.say(format!("{BOLD}{:width$}  verdict  ops  shortest case{BOLD:#}\n", "filter"))?;
        for builtin in &counting {
            let report = check.run_on(&builtin.local())?;
            let expected =
                if builtin.entry.fault.is_some() { Verdict::Fail } else { Verdict::Pass };
            self.say(row(&report, report.verdict == expected, width))?;
            surprises.extend((report.verdict != expected).then_some(report.verdict));
            reports.push(report);
        }
        let verdict = match surprises.first() {
            None => Verdict::Pass,
            Some(Verdict::Inconclusive) => Verdict::Inconclusive,
            Some(_) => Verdict::Fail,
        };
        let faulty = counting.iter().filter(|builtin| builtin.entry.fault.is_some()).count();
        self.say(match surprises.len() {
            0 => format!("\n{GOOD}All {} correct filters agree with the oracle, and all {faulty} faulty ones are caught.{GOOD:#}\n", counting.len() - faulty),
            count => format!("\n{BAD}{} not as expected.{BAD:#}\n", counted(count as u64, "verdict")),
        })?;
        self.say(format!(
            "The other {} built-ins are black boxes, for `bloomcheck audit`.\n",
            black_boxes.len()
        ))?;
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
        (Verdict::Pass, true) => "agrees",
        (Verdict::Fail, true) => "caught",
        (Verdict::Pass, false) => "MISSED",
        (Verdict::Fail, false) => "DIFFERS",
        _ => "UNTESTED",
    };
    let cases = report
        .findings
        .iter()
        .map(|finding| format!("{:>3}  {}", finding.length, case_in_a_line(&finding.case)));
    let cases = match cases.collect::<Vec<_>>().join(&format!("\n{:1$}", "", width + 11)) {
        none if none.is_empty() => format!("     none in {}", counted(report.ops_checked, "op")),
        cases => cases,
    };
    format!("{:width$}  {style}{word:7}{style:#}  {cases}\n", report.subject)
}
