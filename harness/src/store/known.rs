//! The list of findings that a project knows of, and does not want to fail on yet.

use super::{Finding, read_text};
use crate::error::{Error, Result};
use crate::spec::Kind;
use std::path::Path;

/// Each entry is a kind, a `kind/cause`, or a case file's name.
#[derive(Default)]
pub(crate) struct KnownFailures(Vec<String>);

impl KnownFailures {
    pub fn read(path: Option<&Path>) -> Result<KnownFailures> {
        let Some(path) = path else { return Ok(KnownFailures::default()) };
        KnownFailures::parse(&read_text(path)?).map_err(|cause| Error::file(path, cause))
    }

    /// One entry on each line. `#` starts a comment.
    fn parse(text: &str) -> Result<KnownFailures, String> {
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or("").trim()).zip(1..);
        let entry = |(entry, line): (&str, u64)| match Path::new(entry).file_name() {
            Some(_) => Ok(entry.to_owned()),
            None => {
                Err(format!("line {line}: {entry:?} is no kind, kind/cause or name of a case file"))
            }
        };
        lines
            .filter(|(entry, _)| !entry.is_empty())
            .map(entry)
            .collect::<Result<_, _>>()
            .map(KnownFailures)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lists(&self, finding: &Finding) -> bool {
        self.0.iter().any(|entry| matches(entry, finding))
    }

    /// Whether every finding of this kind is known, whatever its cause or case.
    pub fn lists_all(&self, kind: Kind) -> bool {
        self.0.contains(&kind.to_string())
    }

    /// The entries that match none of these findings.
    pub fn unmatched<'a>(&'a self, findings: &'a [Finding]) -> impl Iterator<Item = &'a str> {
        let entries = self.0.iter().map(String::as_str);
        entries.filter(|entry| !findings.iter().any(|finding| matches(entry, finding)))
    }
}

fn matches(entry: &str, finding: &Finding) -> bool {
    entry == finding.seen.kind.to_string()
        || entry == finding.seen.label()
        || entry == "lost-key/race/momentary" && finding.seen.momentary
        || !finding.changed && finding.file().is_some_and(|file| names_file(entry, file))
}

/// An entry may leave out `.json`, and any leading folders.
pub(crate) fn names_file(entry: &str, file: &Path) -> bool {
    let entry = entry.trim_start_matches("./");
    file.ends_with(entry) || file.with_extension("").ends_with(entry)
}

#[cfg(test)]
mod tests;
