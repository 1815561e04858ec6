//! `bloomcheck matrix`.

use super::args::{BudgetArgs, SEARCH};
use super::check::BoundsArgs;
use super::signals::stop_in_order_on_a_signal;
use super::{Exit, output};
use crate::deadline::interrupted;
use crate::engine::Settings;
use crate::error::Result;
use crate::render::show::{BAD, BOLD, GOOD};
use crate::store::FORMAT;
use crate::store::{Report, Verdict};
use crate::subject::Limits;
use crate::subject::builtins;
use crate::text::counted;
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

/// The smallest filters show every built-in fault, so a black box gets only the start of an audit.
const AUDIT_CASES: u64 = 100;
/// The built-ins that hang or eat memory do so at once, and waiting longer shows nothing more.
const LIMITS: Limits = Limits { time: Duration::from_millis(200), memory_mib: 64 };

/// Does bloomcheck pass its correct built-ins, and catch its faulty ones?
#[derive(clap::Args)]
#[command(
    mut_arg("cases", |arg| arg.help(format!("How many cases each built-in gets; a black box gets at most {AUDIT_CASES}"))),
    mut_arg("time", |arg| arg.help("How long each built-in gets, or until --cases is reached")),
    after_help = "--max-m, --max-k, --max-ops, --m and --k are for the built-ins that run beside the oracle."
)]
pub(super) struct Matrix {
    /// Print the results as one line of JSON
    #[arg(long)]
    json: bool,
    /// Save the findings in this folder [default: they are not saved]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Picks the cases
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = SEARCH)]
    seed: u64,
    #[command(flatten, next_help_heading = SEARCH)]
    budget: BudgetArgs,
    #[command(flatten)]
    bounds: BoundsArgs,
}

impl Matrix {
    pub fn run(self) -> Result<Exit> {
        stop_in_order_on_a_signal();
        let settings =
            Settings { seed: self.seed, out: self.out.clone(), ..self.budget.settings() };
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
            self.say(format!("{BOLD}{title:width$}  verdict    ops  shortest case{BOLD:#}\n"));
            for builtin in group.iter().take_while(|_| !interrupted()) {
                let subject = builtin.subject(LIMITS)?;
                let report =
                    if builtin.counting { check.run_on(&subject) } else { audit.run_on(&subject) }?;
                let expected =
                    if builtin.entry.fault.is_some() { Verdict::Fail } else { Verdict::Pass };
                self.say(row(&report, report.verdict == expected, width));
                surprises.extend((report.verdict != expected).then_some(report.verdict));
                reports.push(report);
            }
            self.say("\n".into());
        }
        let verdict = match surprises.first() {
            _ if interrupted() => Verdict::Inconclusive,
            None => Verdict::Pass,
            Some(Verdict::Inconclusive) => Verdict::Inconclusive,
            Some(_) => Verdict::Fail,
        };
        let faulty = all.iter().filter(|builtin| builtin.entry.fault.is_some()).count();
        let correct = all.len() - faulty;
        self.say(match surprises.len() {
            _ if interrupted() => "The run was interrupted.\n".into(),
            0 => format!("{GOOD}All {correct} correct filters pass, and all {faulty} faulty ones are caught.{GOOD:#}\n"),
            count => format!("{BAD}{} not as expected.{BAD:#}\n", counted(count as u64, "verdict")),
        });
        if self.json {
            output::print_json(&json!({"format": FORMAT, "verdict": verdict, "reports": reports}));
        }
        Ok(verdict.into())
    }

    fn say(&self, text: String) {
        if !self.json {
            output::print(text);
        }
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
