//! Finds and reads files, and writes them whole or not at all.

use crate::error::{Error, Result};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// The files that these paths name. A folder stands for the `wanted` files in it and below it, in
/// order of name, without hidden ones. A path that cannot be read stays, for its reader to report.
pub(crate) fn files_in(
    paths: &[PathBuf],
    wanted: fn(&Path) -> bool,
) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = move |path| {
        WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    };
    paths.iter().flat_map(walk).filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => (entry.depth() == 0 || wanted(entry.path())).then(|| entry.into_path()),
        Err(error) => error.path().map(Path::to_owned),
    })
}

pub(crate) fn case_files(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    files_in(paths, is_json)
}

pub(crate) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Reads a file of at most 256 MiB, or standard input for `-`.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let failed = |cause| Error::file(path, cause);
    let too_large = || Error::file(path, "the file is past the limit of 256 MiB");
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(standard_input().map_err(failed)?)
    } else if std::fs::metadata(path).map_err(failed)?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    } else {
        Box::new(std::fs::File::open(path).map_err(failed)?)
    };
    match std::io::read_to_string(source.take(MAX_FILE_BYTES + 1)) {
        Ok(text) if text.len() as u64 > MAX_FILE_BYTES => Err(too_large()),
        Ok(text) if !text.contains('\0') => {
            Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
        }
        Err(cause) if cause.kind() != ErrorKind::InvalidData => Err(failed(cause)),
        _ => Err(Error::file(path, "it is not UTF-8 text, but perhaps UTF-16; save it as UTF-8")),
    }
}

/// It is kept, since `report` reads a case once to see what it is, and once to replay it.
fn standard_input() -> std::io::Result<&'static [u8]> {
    static KEPT: OnceLock<Vec<u8>> = OnceLock::new();
    let mut bytes = Vec::new();
    if KEPT.get().is_none() {
        std::io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    Ok(KEPT.get_or_init(|| bytes))
}

/// A file that is written but not yet named. It vanishes if it is dropped.
pub(crate) struct Draft(NamedTempFile);

impl Draft {
    pub fn write(folder: &Path, content: &[u8]) -> Result<Draft> {
        let write = || {
            std::fs::create_dir_all(folder)?;
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".draft").make_in(folder, create)?;
            file.write_all(content).map(|()| Draft(file))
        };
        write().map_err(|cause| Error::file(folder, cause))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Gives it its name. Unless it may `replace` one, a file that has the name is left as it is.
    pub fn keep(self, path: &Path, replace: bool) -> Result<()> {
        match if replace { self.0.persist(path) } else { self.0.persist_noclobber(path) } {
            Err(failed) if replace || failed.error.kind() != ErrorKind::AlreadyExists => {
                Err(Error::file(path, failed.error))
            }
            _ => Ok(()),
        }
    }
}

/// Whether something with other content has this name.
pub(crate) fn is_taken(path: &Path, content: &[u8]) -> bool {
    path.symlink_metadata().is_ok() && !std::fs::read(path).is_ok_and(|there| there == content)
}

/// Without `force`, a file with other content is refused.
pub(crate) fn write_file(path: &Path, content: &[u8], force: bool) -> Result<()> {
    write_all(Path::new(""), &[(path, content)], force)
}

/// Writes named files into a folder. If one of them is refused, none is written.
pub(crate) fn write_all(
    folder: &Path,
    files: &[(impl AsRef<Path>, impl AsRef<[u8]>)],
    force: bool,
) -> Result<()> {
    let files = || files.iter().map(|(name, content)| (folder.join(name), content.as_ref()));
    if let Some((path, _)) = files().find(|(path, content)| !force && is_taken(path, content)) {
        return Err(Error::file(path, "it exists with other content; --force overwrites it"));
    }
    files().try_for_each(|(path, content)| {
        Draft::write(path.parent().unwrap_or(&path), content)?.keep(&path, force)
    })
}
