//! Reads many case files, and writes files without harming those that are there.

use crate::case::{CaseFile, Key, case_files};
use crate::error::{Error, Result};
use crate::record::Evidence;
use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A case, and where it came from.
pub(crate) struct Stored {
    pub path: PathBuf,
    pub file: CaseFile,
}

impl Stored {
    /// The file's name without its extension.
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub fn evidence(&self) -> Option<&Evidence> {
        self.file.seen.as_ref()?.evidence.as_ref()
    }

    /// Empty unless it was recorded on a filter that supplied its probes.
    pub fn own_probes(&self) -> &[(Key, Vec<usize>)] {
        self.evidence().map_or(&[], |evidence| &evidence.own_probes)
    }
}

/// The cases in these files and folders, and what is wrong with each file that is not one.
pub(crate) fn read_all(paths: &[PathBuf]) -> (Vec<Stored>, Vec<Error>) {
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    // A file that is named twice, or through a link, must not pass for a spare copy of itself.
    let mut seen = BTreeSet::new();
    let is_new = |path: &PathBuf| path.canonicalize().map_or(true, |real| seen.insert(real));
    for path in case_files(paths).filter(is_new) {
        match CaseFile::read_verified(&path) {
            Ok(file) => cases.push(Stored { path, file }),
            Err(error) => errors.push(error),
        }
    }
    (cases, errors)
}

/// Whether something with other content has this name.
pub(super) fn is_taken(path: &Path, content: &[u8]) -> bool {
    path.symlink_metadata().is_ok() && !std::fs::read(path).is_ok_and(|there| there == content)
}

/// Writes a file whole or not at all. Without `force`, one that differs is left as it is.
pub(crate) fn write_file(path: &Path, content: &[u8], force: bool) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut draft = tempfile::Builder::new().prefix(".draft").make_in(folder, create)?;
        draft.write_all(content)?;
        if force { draft.persist(path) } else { draft.persist_noclobber(path) }?;
        Ok(())
    };
    match write() {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists && path.is_file() => {
            if is_taken(path, content) { Err(taken(path)) } else { Ok(()) }
        }
        written => written.map_err(|cause| Error::file(path, cause)),
    }
}

/// Writes named files into a folder. If one of them is refused, none is written.
pub(crate) fn write_all(folder: &Path, files: &[(String, Vec<u8>)], force: bool) -> Result<()> {
    let files = || files.iter().map(|(name, content)| (folder.join(name), content));
    match files().find(|(path, content)| !force && is_taken(path, content)) {
        Some((path, _)) => Err(taken(&path)),
        None => files().try_for_each(|(path, content)| write_file(&path, content, force)),
    }
}

fn taken(path: &Path) -> Error {
    Error::file(path, "it exists with other content; --force overwrites it")
}
