//! A replay as JUnit XML, which CI servers show as a list of tests.

use crate::error::{Error, Result};
use crate::jobs::replay::Status;
use crate::store::{Report, Verdict, is_json, read_text};
use crate::text::plain;
use minijinja::{Environment, context};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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

/// Refuses a file that is neither empty nor an earlier report, since a slip with a glob can name a case.
pub(crate) fn may_replace(path: &Path) -> Result<()> {
    let is_report = |text: String| {
        text.trim().is_empty() || text.trim_start().starts_with('<') && text.contains("<testsuite")
    };
    match !is_json(path)
        && (!path.exists() || path.is_file() && read_text(path).is_ok_and(is_report))
    {
        true => Ok(()),
        false => Err(Error::file(
            path,
            "--junit replaces only an empty file or an XML report, and never writes a case's name",
        )),
    }
}

pub(crate) fn junit(report: &Report, files: &[(PathBuf, Status)]) -> String {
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
