//! Keeps the page or the JUnit report of an earlier run from standing for this one.

use crate::error::{Error, Result};
use crate::render::junit::JunitFile;
use crate::render::view::{Content, Destination};
use crate::text::without_folders;
use clap::ArgMatches;

const NOT_ENDED: &str = "The run has not ended. It is still going, or it was killed.";

/// Replaces each report before the command starts, which also shows that it can be written. If the
/// command then ends in an error, the reports say so.
pub(super) fn with_no_stale_report<T>(
    matches: &ArgMatches,
    command: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let (page, junit) = (value::<Destination>(matches), value::<JunitFile>(matches));
    let say_no_verdict = |reason: &str| {
        let page = page.map(|page| page.write(Content::Nothing(reason))).transpose();
        let junit = junit.map(|junit| junit.write_no_verdict(reason)).transpose();
        page.and(junit)
    };
    say_no_verdict(NOT_ENDED).and_then(|_| command()).inspect_err(|error| {
        // If this fails too, the reports still say that the run has not ended.
        _ = say_no_verdict(&without_folders(&fit_to_share(error)));
    })
}

/// The value of the flag that has this type, in whichever command was given.
fn value<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> Option<&T> {
    let levels = std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1));
    let mut values = levels.flat_map(|level| level.ids().map(|id| level.try_get_one(id.as_str())));
    values.find_map(|value| value.ok()?)
}

/// Reports are shared. An adapter's error may quote its program, its answer and its log, and any of
/// those may hold a secret or a private path.
fn fit_to_share(error: &Error) -> String {
    let Error::Subject(message) = error else { return error.to_string() };
    let first_line = message.lines().next().unwrap_or_default();
    let unquoted = match (first_line.split_once('"'), first_line.rsplit_once('"')) {
        (Some((before, _)), Some((_, after))) => format!("{before}…{after}"),
        _ => first_line.into(),
    };
    match unquoted == *message {
        true => unquoted,
        false => format!("{unquoted}\nThe whole error was printed to standard error."),
    }
}
