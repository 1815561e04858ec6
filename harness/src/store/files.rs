//! Finds and reads files, and writes them whole or not at all.

use crate::error::{Error, Result};
use std::io::{BufReader, BufWriter, ErrorKind, Read, Write};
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

    /// Puts it in the place of a file that exists, with that file's permissions.
    fn replace(self, file: &Path) -> Result<()> {
        let permissions = file.metadata().map(|about| about.permissions());
        permissions
            .and_then(|permissions| std::fs::set_permissions(self.0.path(), permissions))
            .map_err(|cause| Error::file(file, cause))?;
        self.keep(file, true)
    }

    /// Gives it its name. Unless it may `replace` one, a file that has the name is left as it is.
    pub fn keep(self, path: &Path, replace: bool) -> Result<()> {
        match replace {
            true => {
                self.0.persist(path).map(drop).map_err(|failed| Error::file(path, failed.error))
            }
            false => self.keep_if_free(path).map(drop),
        }
    }

    /// Gives it its name, in one step that no other process can come between. If something has that
    /// name, the draft is handed back.
    pub fn keep_if_free(self, path: &Path) -> Result<Option<Draft>> {
        match self.0.persist_noclobber(path) {
            Ok(_) => Ok(None),
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => {
                Ok(Some(Draft(failed.file)))
            }
            Err(failed) => Err(Error::file(path, failed.error)),
        }
    }
}

/// Whether the path names a pipe, a device or an open descriptor, and no file of its own. Such a
/// thing can be read only once, and must never be replaced or deleted.
pub(crate) fn is_stream(path: &Path) -> bool {
    // These lead to a plain file if the shell has redirected the stream to one.
    let is_a_descriptor =
        ["/dev/stdin", "/dev/stdout", "/dev/stderr"].map(Path::new).contains(&path)
            || (path.starts_with("/dev") || path.starts_with("/proc"))
                && path.parent().is_some_and(|folder| folder.ends_with("fd"));
    path == Path::new("-")
        || is_a_descriptor
        || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Refuses a folder in which no file could be written, and leaves nothing behind. A command calls
/// this before its work.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    try_writing_in(folder).map_err(|cause| unwritable(folder, cause))
}

/// Refuses a path at which `write_file` could write nothing.
pub(crate) fn check_file(path: &Path) -> Result<()> {
    let file = existing_file(path)?.unwrap_or(path.into());
    try_writing_in(file.parent().unwrap_or(&file)).map_err(|cause| unwritable(path, cause))
}

fn unwritable(path: &Path, cause: std::io::Error) -> Error {
    Error::file(path, format!("it cannot be written: {cause}"))
}

/// If the folder is yet to be made, this tries the nearest one above it.
fn try_writing_in(folder: &Path) -> std::io::Result<()> {
    let is_missing = |path: &&Path| {
        path.symlink_metadata().is_err_and(|cause| cause.kind() == ErrorKind::NotFound)
    };
    let nearest = folder.ancestors().find(|path| !is_missing(path)).unwrap_or(Path::new("."));
    let create = |path: &Path| std::fs::File::create_new(path);
    tempfile::Builder::new().prefix(".draft").make_in(nearest, create).map(drop)
}

/// The plain file that is at this path, behind any links. Anything else that is there is refused.
fn existing_file(path: &Path) -> Result<Option<PathBuf>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    match path.canonicalize() {
        _ if is_stream(path) => Err(Error::file(path, "it is a device or a pipe, not a file")),
        Ok(file) if file.is_dir() => Err(Error::file(path, "it is a folder, not a file")),
        Ok(file) => Ok(Some(file)),
        Err(cause) => Err(Error::file(path, format!("the link leads nowhere: {cause}"))),
    }
}

/// The start of the file that `write_file` would replace, if there is one. It tells whose file that is.
pub(crate) fn start_of_file(path: &Path, bytes: u64) -> Result<Option<String>> {
    let Some(file) = existing_file(path)? else { return Ok(None) };
    let mut start = Vec::new();
    let read = std::fs::File::open(file).and_then(|file| file.take(bytes).read_to_end(&mut start));
    read.map_err(|cause| Error::file(path, cause))?;
    Ok(Some(String::from_utf8_lossy(&start).into()))
}

/// Without `force`, a file with other content is refused. A link stays, and its file is replaced.
pub(crate) fn write_file(path: &Path, content: &[u8], force: bool) -> Result<()> {
    write_streamed(path, force, |out| {
        out.write_all(content).map_err(|cause| Error::file(path, cause))
    })
}

/// The same, for content that is written bit by bit.
pub(crate) fn write_streamed(
    path: &Path,
    force: bool,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    check_file(path)?;
    write_one(path, force, write)
}

/// Writes named files into a folder. If one of them is refused, none is written.
pub(crate) fn write_all(
    folder: &Path,
    files: &[(impl AsRef<Path>, impl AsRef<[u8]>)],
    force: bool,
) -> Result<()> {
    let files = || files.iter().map(|(name, content)| (folder.join(name), content.as_ref()));
    for (path, content) in files() {
        if existing_file(&path)?.is_some() && !force {
            must_hold(&path, content)?;
        }
    }
    files().try_for_each(|(path, content)| {
        let failed = |cause| Error::file(&path, cause);
        write_one(&path, force, |out| out.write_all(content).map_err(failed))
    })
}

fn write_one(
    path: &Path,
    force: bool,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let (existing, failed) = (existing_file(path)?, |cause| Error::file(path, cause));
    let file = existing.as_deref().unwrap_or(path);
    let draft = Draft::write(file.parent().unwrap_or(file), &[])?;
    {
        let mut out = BufWriter::new(draft.0.as_file());
        write(&mut out)?;
        out.flush().map_err(failed)?;
    }
    match existing {
        Some(file) if force => draft.replace(&file),
        None if force => draft.keep(path, true),
        // The name may be taken by now, even if it was free.
        _ => match draft.keep_if_free(path)? {
            Some(draft) => must_hold(path, draft.0.reopen().map_err(failed)?),
            None => Ok(()),
        },
    }
}

fn must_hold(path: &Path, content: impl Read) -> Result<()> {
    let holds = |file| {
        let there = BufReader::new(file).bytes().map(Result::ok);
        there.eq(BufReader::new(content).bytes().map(Result::ok))
    };
    match std::fs::File::open(path).is_ok_and(holds) {
        true => Ok(()),
        false => Err(Error::file(path, "it exists with other content; --force overwrites it")),
    }
}
