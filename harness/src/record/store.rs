//! Writes case files whole or not at all, under names that come from their content.

use crate::case::CaseFile;
use crate::error::{Error, Result};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// `PREFIX-HASH.json`. The same case on the same subject has the same name in every run.
pub(crate) fn content_name(prefix: &str, file: &CaseFile) -> String {
    let content = serde_json::to_vec(&(&file.case, &file.subject)).expect("a case is plain JSON");
    format!("{prefix}-{:012x}.json", xxhash_rust::xxh3::xxh3_64(&content) >> 16)
}

/// A file that is written but not yet named. It vanishes if it is dropped.
pub(crate) struct Draft(NamedTempFile);

impl Draft {
    pub fn write(folder: &Path, text: &str) -> Result<Draft> {
        let write = || {
            std::fs::create_dir_all(folder)?;
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".draft").make_in(folder, create)?;
            file.write_all(text.as_bytes())?;
            Ok(Draft(file))
        };
        write().map_err(|cause: std::io::Error| Error::file(folder, cause))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Gives it its name. A file that has the name already is left as it is.
    pub fn keep(self, path: PathBuf) -> Result<PathBuf> {
        match self.0.persist_noclobber(&path) {
            Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => {
                Err(Error::file(&path, failed.error))
            }
            _ => Ok(path),
        }
    }
}
