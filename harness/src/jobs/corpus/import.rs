//! Turns a fuzzer's files into case files.

use super::suite::answered;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::jobs::fuzz::{Inputs, pursue};
use crate::judge::{Judge, Lockstep, Ruling};
use crate::spec::Case;
use crate::store::{Finding, is_json, write_file};
use crate::subject::Subject;
use std::io::Read;
use std::path::{Path, PathBuf};

/// No input spells more ops after this many bytes.
const MOST_BYTES: u64 = 4 << 20;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    if is_json(path) {
        return Err(Error::file(path, "it is a case file, not a fuzzer's input; use corpus merge"));
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|f| f.take(MOST_BYTES).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Error::file(path, cause))
}

/// Saves the case whole, with the oracle's answer.
pub(crate) fn save_whole(case: &Case, folder: &Path) -> Result<PathBuf> {
    let file = answered(case, "A fuzzer's input");
    let path = folder.join(file.content_name("input"));
    write_file(&path, file.to_text().as_bytes(), false).map(|()| path)
}

/// Saves the least form of the input's case, at the input's size. The inner error says why there is none.
pub(crate) fn save_failure(
    bytes: &[u8],
    inputs: &Inputs,
    subject: &Subject,
    settings: &Settings,
) -> Result<Result<Finding, &'static str>> {
    let (ruling, program) = match inputs {
        Inputs::Cases(layout) => (Lockstep::thorough(subject).judge(&layout.decode(bytes))?, None),
        Inputs::Programs(..) => {
            inputs.run(bytes, subject, Vec::new()).map(|ran| (ran.ruling, ran.program))?
        }
    };
    Ok(match ruling {
        Ruling::Pass => Err("the subject passes it"),
        Ruling::Declined => Err("the subject declined its size or policy"),
        Ruling::Fail(failures) => {
            let report = pursue(
                &failures,
                program.as_ref(),
                &[failures[0].case.setup.size],
                subject,
                settings,
            )?;
            report.findings.into_iter().next().ok_or("it failed once, and not again")
        }
    })
}
