//! Turns a fuzzer's files into case files.

use super::suite::answered;
use super::write_file;
use crate::case::Case;
use crate::error::{Error, Result};
use crate::fuzz::{Layout, pursue};
use crate::judge::{Judge, Lockstep, Ruling};
use crate::record::{Finding, content_name};
use crate::subject::Subject;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// No input spells more ops after this many bytes.
const MOST_BYTES: u64 = 4 << 20;

/// The files that these paths name, without hidden ones. A path that cannot be read stays.
pub(crate) fn inputs(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let entries =
        paths.iter().flat_map(|path| {
            WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(
                |e| e.depth() == 0 || !e.file_name().as_encoded_bytes().starts_with(b"."),
            )
        });
    entries.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| entry.into_path()),
        Err(error) => error.path().map(Path::to_owned),
    })
}

pub(crate) fn decode(path: &Path, layout: Layout) -> Result<Case> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Err(Error::file(path, "it is a case file, not a fuzzer's input; use corpus merge"));
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|f| f.take(MOST_BYTES).read_to_end(&mut bytes));
    read.map(|_| layout.decode(&bytes)).map_err(|cause| Error::file(path, cause))
}

/// Saves the case whole, with the oracle's answer.
pub(crate) fn save_whole(case: &Case, folder: &Path) -> Result<PathBuf> {
    let file = answered(case, "A fuzzer's input");
    let path = folder.join(content_name("input", &file));
    write_file(&path, file.to_text().as_bytes(), false).map(|()| path)
}

/// Saves the least form of the case. The inner error says why there is none.
pub(crate) fn save_failure(
    case: &Case,
    subject: &Subject,
    folder: &Path,
) -> Result<Result<Finding, &'static str>> {
    Ok(match Lockstep::thorough(subject).judge(case)? {
        Ruling::Pass => Err("the subject passes it"),
        Ruling::Declined => Err("the subject declined its size or policy"),
        Ruling::Fail(failure) => {
            pursue(subject, *failure, Some(folder))?.ok_or("it failed once, and not again")
        }
    })
}
