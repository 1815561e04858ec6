//! Copies cases into one folder, each once.

use crate::error::{Error, Result};
use crate::spec::Case;
use crate::store::{Stored, is_taken, read_all, read_text, write_file};
use foldhash::HashSet;
use std::path::Path;

/// Equal for two spellings of the same ops on the same filter.
fn identity(stored: &Stored) -> String {
    let case = &stored.file.case;
    serde_json::to_string(&Case::new(case.setup, case.steps.clone())).expect("a case is plain JSON")
}

/// Copies the cases that the folder does not have yet, and returns how many that was.
pub(crate) fn merge(cases: &[Stored], folder: &Path) -> Result<u64> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
    let mut there: HashSet<_> = read_all(&[folder.into()]).0.iter().map(identity).collect();
    let mut copied = 0;
    for stored in cases.iter().filter(|stored| there.insert(identity(stored))) {
        copy(stored, folder)?;
        copied += 1;
    }
    Ok(copied)
}

/// Keeps the file's bytes, and its name unless another file has that.
pub(crate) fn copy(stored: &Stored, folder: &Path) -> Result<()> {
    let is_stdin = stored.path == Path::new("-");
    let text = if is_stdin { stored.file.to_text() } else { read_text(&stored.path)? };
    // A folder's hidden files are not read.
    let name = if is_stdin { "case".into() } else { stored.name() };
    let name = name.trim_start_matches('.');
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let names = std::iter::once(name.into()).chain(numbered);
    let mut paths = names.map(|name| folder.join(name + ".json"));
    let free = paths.find(|path| !is_taken(path, text.as_bytes())).expect("the numbers never end");
    write_file(&free, text.as_bytes(), false)
}
