//! Findings and reports, and the files that keep them.

mod confirm;
mod finding;
mod known;
mod measured;
mod report;
mod store;

pub(crate) use confirm::confirm;
pub use finding::{Cause, Finding, Kind};
pub(crate) use finding::{Change, Evidence, Reproduced, Seen};
pub(crate) use known::{KnownFailures, names_file};
pub(crate) use measured::{Profile, Rate, Tried, WhenFull};
pub use report::{Report, Verdict};
pub(crate) use store::{Draft, content_name};
