//! Finds the `--json` results in a file: one, those of `matrix`, or any that a script has gathered.

use super::run::{Abridged, Exhibit, Run};
use crate::spec::Case;
use crate::store::{CaseFile, Finding, Report, Seen, is_json, parse_json};
use serde::de::IgnoredAny;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Empty if the text holds none, and so may be a case.
pub(super) fn read(text: &str, path: &Path) -> Result<Vec<Run>, String> {
    let fields = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text);
    if !fields.is_ok_and(|fields| !fields.contains_key("ops")) {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    gather(parse_json(text)?, None, &mut found);
    let run = |(part, result): (Option<String>, Value)| {
        let place = part.as_ref().map(|part| format!("{part}: ")).unwrap_or_default();
        let run = restore(result, path).map_err(|cause| place + &cause)?;
        Ok(Run { part, source: Some(path.into()), ..run })
    };
    found.into_iter().map(run).collect()
}

pub(super) fn are_in(text: &str) -> bool {
    let mut found = Vec::new();
    gather(serde_json::from_str(text).unwrap_or_default(), None, &mut found);
    !found.is_empty()
}

/// Each result, with the name of the field that holds it.
fn gather(value: Value, name: Option<&str>, found: &mut Vec<(Option<String>, Value)>) {
    match value {
        Value::Object(mut fields) if fields.contains_key("reports") => {
            gather(fields["reports"].take(), name, found);
        }
        Value::Object(fields) if !fields.contains_key("verdict") => {
            fields.into_iter().for_each(|(name, value)| gather(value, Some(&name), found));
        }
        Value::Object(_) => found.push((name.map(String::from), value)),
        Value::Array(values) => values.into_iter().for_each(|value| gather(value, name, found)),
        _ => {}
    }
}

fn restore(mut result: Value, path: &Path) -> Result<Run, String> {
    let abridged: Vec<_> = match result["findings"].as_array_mut() {
        Some(findings) => findings.extract_if(.., |found| found.get("case").is_none()).collect(),
        None => Vec::new(),
    };
    let mut report: Report = from_value(result)?;
    for finding in &mut report.findings {
        finding.file = locate(finding.file(), path);
    }
    let mut run = Run::from(report);
    for finding in abridged {
        let brief: Abridged = from_value(finding).map_err(|cause| format!("findings: {cause}"))?;
        let file = locate(brief.file.as_deref(), path);
        run.exhibits.push(match file.as_deref().and_then(|file| record_of(&brief, file)) {
            None => Exhibit::Abridged(Box::new(brief)),
            Some((seen, case, args)) => {
                run.args = if run.args.is_empty() { args } else { run.args };
                Finding { known: brief.known, ..Finding::new(seen, case, file) }.into()
            }
        });
    }
    Ok(run)
}

fn from_value<T: serde::de::DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| error.to_string())
}

/// A result names its files from the folder where it was made, which is this one or one above it.
fn locate(file: Option<&Path>, result: &Path) -> Option<PathBuf> {
    let file = file.filter(|file| is_json(file))?;
    let folders = [Path::new("")].into_iter().chain(result.ancestors().skip(1));
    folders.map(|folder| folder.join(file)).find(|path| path.is_file())
}

/// `None` unless the file still records this finding.
fn record_of(brief: &Abridged, file: &Path) -> Option<(Seen, Case, Vec<String>)> {
    let CaseFile { seen, case, subject_args, .. } = CaseFile::read(file).ok()?;
    let seen = seen.filter(|seen| seen.kind == brief.seen.kind && case.length() == brief.length)?;
    Some((seen, case, subject_args))
}
