//! A replay as JUnit XML, which CI servers show as a list of tests.

use crate::record::{Report, Verdict};
use crate::replay::{Replayed, Status};
use crate::show::plain;
use minijinja::{Environment, context};
use serde::Serialize;
use std::collections::BTreeSet;

const TEMPLATE: &str = include_str!("../../templates/junit.xml.jinja");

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

pub(crate) fn junit(report: &Report, files: &[Replayed]) -> String {
    let known = report.findings.iter().filter(|finding| finding.known);
    let known: BTreeSet<_> = known.filter_map(|finding| finding.file()).collect();
    let test_case = |Replayed { path, status, .. }: &Replayed| {
        let name = path.to_string_lossy();
        match status {
            Status::Passed => TestCase::new(&name, "", "", ""),
            Status::Failed(finding) if known.contains(path.as_path()) => {
                TestCase::new(&name, "skipped", "a known failure", &finding.to_string())
            }
            Status::Failed(finding) => {
                TestCase::new(&name, "failure", finding.summary(), &finding.to_string())
            }
            Status::Skipped(reason) => TestCase::new(&name, "skipped", reason, ""),
            Status::Unreadable(error) => TestCase::new(&name, "error", &error.to_string(), ""),
        }
    };
    let mut cases: Vec<_> = files.iter().map(test_case).collect();
    let notes = text(&report.notes.join("\n"));
    // A server would show a run of nothing but skips as a success.
    if report.verdict == Verdict::Inconclusive && cases.iter().all(|case| case.element != "error") {
        cases.push(TestCase::new("verdict", "error", "inconclusive", &notes));
    }
    let values = context! { subject => text(&report.subject), cases, notes };
    Environment::new()
        .render_named_str("junit.xml", TEMPLATE, values)
        .expect("the template is ours")
}
