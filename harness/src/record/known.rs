//! The list of findings that a project knows of, and does not want to fail on yet.

use super::Finding;
use crate::case::read_text;
use crate::error::Result;
use std::path::Path;

/// Each entry is a kind, a `kind/cause`, or a case file's name.
#[derive(Default)]
pub(crate) struct KnownFailures(Vec<String>);

impl KnownFailures {
    /// One entry on each line. `#` starts a comment.
    pub fn read(path: Option<&Path>) -> Result<KnownFailures> {
        let text = path.map(read_text).transpose()?.unwrap_or_default();
        let entries = text.lines().map(|line| line.split('#').next().unwrap_or("").trim());
        Ok(KnownFailures(entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect()))
    }

    pub fn lists(&self, finding: &Finding) -> bool {
        self.0.iter().any(|entry| matches(entry, finding))
    }

    /// The entries that match none of these findings.
    pub fn unmatched<'a>(&'a self, findings: &'a [Finding]) -> impl Iterator<Item = &'a str> {
        let entries = self.0.iter().map(String::as_str);
        entries.filter(|entry| !findings.iter().any(|finding| matches(entry, finding)))
    }

    /// For a search: what to say of the entries that it did not come across.
    pub fn notes(&self, findings: &[Finding]) -> Vec<String> {
        let note =
            |entry| format!("{entry} is listed as a known failure, and was not found in this run.");
        self.unmatched(findings).map(note).collect()
    }
}

fn matches(entry: &str, finding: &Finding) -> bool {
    entry == finding.seen.kind.to_string()
        || entry == finding.seen.label()
        || finding.file().is_some_and(|file| names_file(entry, file))
}

/// An entry may leave out `.json`, and any leading folders.
pub(crate) fn names_file(entry: &str, file: &Path) -> bool {
    let entry = entry.trim_start_matches("./");
    file.ends_with(entry) || file.with_extension("").ends_with(entry)
}
