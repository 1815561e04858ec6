//! Copies cases into one folder, each once. Several runs may do so at the same time.

use crate::error::{Error, Result};
use crate::spec::Case;
use crate::store::{CaseFile, Draft, Stored, case_files, is_stream, read_text};
use foldhash::{HashMap, HashSet};
use std::path::Path;
use xxhash_rust::xxh3::xxh3_128;

/// Two cases for which this is equal count as one.
type Identity = fn(&CaseFile) -> String;

/// Copies the cases whose filter and ops the folder does not have yet, in any spelling. Returns how
/// many that was.
pub(crate) fn merge(cases: &[Stored], folder: &Path) -> Result<u64> {
    copy_new(cases, folder, |CaseFile { case, .. }| {
        let bare = Case::new(case.setup, case.steps.clone());
        serde_json::to_string(&bare).expect("a case is plain JSON")
    })
}

/// Copies every case but those that the folder has already, with all that they record.
pub(crate) fn copy_all(cases: &[Stored], folder: &Path) -> Result<()> {
    copy_new(cases, folder, CaseFile::to_text).map(drop)
}

fn copy_new(cases: &[Stored], folder: &Path, identity: Identity) -> Result<u64> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
    let hash = |file: &CaseFile| xxh3_128(identity(file).as_bytes());
    let hash_of_file = |path: &Path| {
        let file = (!is_stream(path)).then(|| CaseFile::read_verified(path).ok())??;
        Some(hash(&file))
    };
    let mut there: HashSet<_> =
        case_files(&[folder.into()]).filter_map(|path| hash_of_file(&path)).collect();
    // How many numbers have been tried after each name, so that none is tried twice.
    let mut tried = HashMap::<String, u64>::default();
    let mut copied = 0;
    for stored in cases {
        let wanted = hash(&stored.file);
        if !there.insert(wanted) {
            continue;
        }
        let (name, text) = name_and_text(stored)?;
        let number = tried.entry(name.clone()).or_default();
        let mut draft = Draft::write(folder, text.as_bytes())?;
        loop {
            *number += 1;
            let suffix = if *number == 1 { String::new() } else { format!("-{number}") };
            let path = folder.join(format!("{name}{suffix}.json"));
            match draft.keep_if_free(&path)? {
                None => copied += 1,
                // Another run has just put this same case there.
                Some(_) if hash_of_file(&path) == Some(wanted) => {}
                Some(unnamed) => {
                    draft = unnamed;
                    continue;
                }
            }
            break;
        }
    }
    Ok(copied)
}

/// A file keeps its name and its bytes. A stream has no name, and cannot be read again.
fn name_and_text(stored: &Stored) -> Result<(String, String)> {
    const UNNAMED: &str = "case";
    if is_stream(&stored.path) {
        return Ok((UNNAMED.into(), stored.file.to_text()));
    }
    // A folder's hidden files are not read, so a copy must not be one.
    let name = stored.name();
    let name = Some(name.trim_start_matches('.')).filter(|name| !name.is_empty());
    Ok((name.unwrap_or(UNNAMED).into(), read_text(&stored.path)?))
}
