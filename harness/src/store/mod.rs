//! Cases, findings and results, and the files that keep them.

mod case_file;
mod files;
mod finding;
mod known;
mod profile;
mod report;
mod row;
mod stored;
mod subject_args;

pub(crate) use case_file::{CaseFile, FORMAT, parse_json};
pub(crate) use files::{
    Draft, case_files, check_file, check_folder, files_in, is_json, is_stream, read_text,
    start_of_file, write_all, write_file, write_streamed,
};
pub use finding::Finding;
pub(crate) use finding::{Reproduced, Seen};
pub(crate) use known::{KnownFailures, names_file};
pub use profile::{Damaged, Profile, WhenFull};
pub(crate) use report::{Fate, Judged, Lines, OUT_OF_REACH, REACHED, Tried};
pub use report::{Report, Verdict};
pub(crate) use row::{Bits, Loaded, Nanoseconds, Row, Standing};
pub(crate) use stored::{Stored, read_all, read_each};
pub(crate) use subject_args::without_commands;
