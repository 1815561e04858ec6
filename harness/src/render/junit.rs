//! A replay as JUnit XML, which CI servers show as a list of tests.

use crate::error::{Error, Result};
use crate::jobs::replay::Status;
use crate::store::{Report, Verdict, is_json, start_of_file, write_file};
use crate::text::plain;
use minijinja::{Environment, Value, context};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::PathBuf;

const TEMPLATE: &str = include_str!("../../templates/junit.xml.jinja");
/// The second line of every report. Other tools write JUnit XML too, and some are configured in it.
const MARK: &str = "<!-- Written by bloomcheck, which replaces this file at its next run. -->";
/// Enough for the first three lines, with a subject's name in them.
const START_BYTES: u64 = 8192;

#[derive(Serialize)]
struct TestCase {
    name: String,
    /// `failure`, `error` or `skipped`. Empty for a pass.
    element: &'static str,
    message: String,
    detail: String,
}

impl TestCase {
    fn new(name: &str, element: &'static str, message: &str, detail: &str) -> TestCase {
        TestCase { name: text(name), element, message: text(message), detail: text(detail) }
    }
}

/// Without the characters that XML cannot hold in any form.
fn text(text: &str) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Where a report is to be written.
#[derive(Clone)]
pub(crate) struct JunitFile(PathBuf);

impl JunitFile {
    pub fn new(path: PathBuf) -> JunitFile {
        JunitFile(path)
    }

    pub fn write(&self, report: &Report, files: &[(PathBuf, Status)]) -> Result<()> {
        self.replace(&report.subject, &test_cases(report, files), &report.notes.join("\n"))
    }

    /// Writes a report of one error, for a run that has no result.
    pub fn write_no_verdict(&self, reason: &str) -> Result<()> {
        let first_line = reason.lines().next().unwrap_or_default();
        self.replace("bloomcheck", &[TestCase::new("verdict", "error", first_line, reason)], "")
    }

    fn replace(&self, subject: &str, cases: &[TestCase], notes: &str) -> Result<()> {
        let path = &self.0;
        // A slip with a glob can put a case's name here.
        if is_json(path) {
            return Err(Error::file(path, "this is the name of a case, not of a JUnit report"));
        }
        if start_of_file(path, START_BYTES)?.is_some_and(|start| !may_replace(&start)) {
            return Err(Error::file(path, "--junit replaces only a report that bloomcheck wrote"));
        }
        let values = context! { mark => Value::from_safe_string(MARK.into()), subject => text(subject), cases, notes => text(notes) };
        let xml = Environment::new().render_named_str("junit.xml", TEMPLATE, values);
        write_file(path, xml.expect("the template is ours").as_bytes(), true)
    }
}

/// Whether a file that starts like this is empty, or a report of ours.
fn may_replace(start: &str) -> bool {
    /// A stored report from before the mark is known by this line, with its values left out. Other
    /// tools give a suite a time.
    const UNMARKED_SUITE: &str = "  <testsuite name= tests= failures= errors= skipped=>";
    let without_values = |line: &str| line.split('"').step_by(2).collect::<String>();
    match Vec::from_iter(start.lines().take(3))[..] {
        [] | [_, MARK, ..] => true,
        [_, "<testsuites>", suite] => without_values(suite) == UNMARKED_SUITE,
        _ => false,
    }
}

fn test_cases(report: &Report, files: &[(PathBuf, Status)]) -> Vec<TestCase> {
    let new: BTreeSet<_> =
        report.findings.iter().filter(|f| !f.known).filter_map(|f| f.file()).collect();
    let test_case = |(path, status): &(PathBuf, Status)| {
        let name = path.to_string_lossy();
        match status {
            Status::Passed => TestCase::new(&name, "", "", ""),
            Status::Failed(findings) => {
                let detail: String = findings.iter().map(ToString::to_string).collect();
                match new.contains(path.as_path()) {
                    true => TestCase::new(&name, "failure", findings[0].summary(), &detail),
                    false => TestCase::new(&name, "skipped", "a known failure", &detail),
                }
            }
            Status::Skipped(reason) => TestCase::new(&name, "skipped", reason, ""),
            Status::Unreadable(error) => TestCase::new(&name, "error", &error.to_string(), ""),
        }
    };
    let mut cases: Vec<_> = files.iter().map(test_case).collect();
    // A server would show a run of nothing but passes and skips as a success.
    let is_red = cases.iter().any(|case| ["error", "failure"].contains(&case.element));
    if report.verdict != Verdict::Pass && !is_red {
        let verdict = report.verdict.to_string();
        cases.push(TestCase::new("verdict", "error", &verdict, &report.notes.join("\n")));
    }
    cases
}
