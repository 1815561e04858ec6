//! The list of findings that a project knows of, and does not want to fail on yet.

use super::{CaseFile, Finding, read_text};
use crate::error::{Error, Result};
use crate::spec::Kind;
use std::path::{Path, PathBuf};

/// The entry that excuses cases which the subject cannot run. A file's name may follow it after a slash.
const SKIPPED: &str = "skipped";

#[derive(Default)]
pub(crate) struct KnownFailures(Vec<Entry>);

struct Entry {
    /// A kind, a `kind/cause`, or a case file's name.
    text: String,
    /// The finding in the file of that name. A search may come to show its fault by another case.
    recorded: Option<CaseFile>,
}

impl KnownFailures {
    /// A file that the list names is looked for in the current folder, beside the list, and among the `findings`.
    pub fn read(path: Option<&Path>, findings: Option<&Path>) -> Result<KnownFailures> {
        let Some(path) = path else { return Ok(KnownFailures::default()) };
        let mut known =
            KnownFailures::parse(&read_text(path)?).map_err(|cause| Error::file(path, cause))?;
        let folders = [Some(Path::new(".")), path.parent(), findings];
        for Entry { text, recorded } in &mut known.0 {
            let name = format!("{}.json", text.strip_suffix(".json").unwrap_or(text));
            let files = folders.iter().flatten().map(|folder| folder.join(&name));
            *recorded = files
                .filter(|file: &PathBuf| file.is_file())
                .find_map(|file| CaseFile::read(&file).ok());
        }
        Ok(known)
    }

    /// One entry on each line. `#` starts a comment.
    fn parse(text: &str) -> Result<KnownFailures, String> {
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or("").trim()).zip(1..);
        let entry = |(entry, line): (&str, u64)| match Path::new(entry).file_name() {
            Some(_) => Ok(Entry { text: entry.to_owned(), recorded: None }),
            None => {
                Err(format!("line {line}: {entry:?} is no kind, kind/cause or name of a case file"))
            }
        };
        let entries = lines.filter(|(entry, _)| !entry.is_empty()).map(entry);
        entries.collect::<Result<_, _>>().map(KnownFailures)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lists(&self, finding: &Finding) -> bool {
        self.0.iter().any(|entry| entry.matches(finding))
    }

    /// Whether every finding of this kind is known, whatever its cause or case.
    pub fn lists_all(&self, kind: Kind) -> bool {
        self.0.iter().any(|entry| entry.text == kind.to_string())
    }

    /// Whether a replay may pass although the subject cannot run this file.
    pub fn allows_skipping(&self, file: &Path) -> bool {
        let mut skips = self.0.iter().filter_map(Entry::skipped_file);
        skips.any(|name| name.is_empty() || names_file(name, file))
    }

    /// The entries that match none of these findings.
    pub fn unmatched<'a>(&'a self, findings: &'a [Finding]) -> impl Iterator<Item = &'a str> {
        let is_unmatched = |entry: &&Entry| {
            entry.skipped_file().is_none() && !findings.iter().any(|found| entry.matches(found))
        };
        self.0.iter().filter(is_unmatched).map(|entry| entry.text.as_str())
    }
}

impl Entry {
    /// `None` unless it is about skipped cases. The name is empty if it is about all of them.
    fn skipped_file(&self) -> Option<&str> {
        let (kind, name) = self.text.split_once('/').unwrap_or((&self.text, ""));
        (kind == SKIPPED).then_some(name)
    }

    fn matches(&self, finding: &Finding) -> bool {
        let Entry { text, recorded } = self;
        let is_of_its_file = match recorded {
            Some(CaseFile { seen: Some(seen), case, .. }) if !finding.is_replayed => {
                seen.covers(case, finding)
            }
            _ => !finding.changed && finding.file().is_some_and(|file| names_file(text, file)),
        };
        *text == finding.seen.kind.to_string()
            || *text == finding.seen.label()
            || text == "lost-key/race/momentary" && finding.seen.momentary
            || is_of_its_file
    }
}

/// An entry may leave out `.json`, and any leading folders.
pub(crate) fn names_file(entry: &str, file: &Path) -> bool {
    let entry = entry.trim_start_matches("./");
    file.ends_with(entry) || file.with_extension("").ends_with(entry)
}

#[cfg(test)]
mod tests;
