//! Coverage-guided fuzzing: a fuzzer's bytes, as a source of cases.

mod layout;
#[cfg(feature = "fuzz")]
mod parsers;
#[cfg(feature = "fuzz")]
mod target;

pub(crate) use layout::Layout;
#[cfg(feature = "fuzz")]
pub use parsers::fuzz_parsers;
#[cfg(feature = "fuzz")]
pub use target::{Fuzz, FuzzInput};

use crate::check::least_form;
use crate::error::Result;
use crate::judge::{Failure, Lockstep};
use crate::record::{Finding, confirm};
use crate::subject::Subject;
use std::path::Path;

/// Minimises an input's failure and saves it. `None` if it does not happen again.
pub(crate) fn pursue(
    subject: &Subject,
    failure: Failure,
    folder: Option<&Path>,
) -> Result<Option<Finding>> {
    let failure = Lockstep::new(subject).plainest(failure)?;
    let least = least_form(subject, failure.clone())?;
    let judge = &mut Lockstep::thorough(subject);
    confirm(subject, judge, &[&least, &failure], &|_, seen| seen, folder)
}
