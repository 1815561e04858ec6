//! Results go to standard output, and progress and errors to standard error.

use crate::engine::{Progress, Settings};
use crate::error::{Error, Result};
use crate::render::show::BAD;
use crate::render::view::{Content, Destination};
use crate::store::Report;
use crate::text::{counted, plain};
use clap::ArgMatches;
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::ProgressBar;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Verdict")]
pub(super) struct VerdictArgs {
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    /// Findings that do not fail the run, one on each line: a kind, kind/cause, or a file's name
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Also write the result as a page to step through, index.html in this folder
    #[arg(long, value_name = "DIR", value_parser = destination())]
    html: Option<Destination>,
}

impl VerdictArgs {
    pub fn is_given(&self) -> bool {
        self.json || self.known_failures.is_some() || self.html.is_some()
    }

    /// Runs a job with these settings and the known failures, and shows its progress and its result.
    pub fn run(
        &self,
        settings: Settings,
        job: impl FnOnce(Settings) -> Result<Report>,
    ) -> Result<Report> {
        let progress = settings.progress.clone();
        let report = with_progress(&progress, || {
            job(Settings { known_failures: self.known_failures.clone(), ..settings })
        })?;
        if self.json { print_json(&report) } else { print(format_args!("{report:#}")) }?;
        if let Some(folder) = &self.html {
            let path = folder.write(Content::Runs(&[report.clone().into()], &[]))?;
            anstream::eprintln!("Wrote {}", plain(&path.to_string_lossy()));
        }
        Ok(report)
    }
}

pub(super) fn destination() -> impl TypedValueParser<Value = Destination> {
    PathBufValueParser::new().try_map(Destination::new)
}

/// However a command that writes a page ends, the page of an earlier run does not stand for it.
pub(super) fn with_no_stale_page<T>(
    matches: &ArgMatches,
    command: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let levels = std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1));
    let mut values = levels.flat_map(|level| level.ids().map(|id| level.try_get_one(id.as_str())));
    let Some::<&Destination>(folder) = values.find_map(|value| value.ok()?) else {
        return command();
    };
    folder
        .write(Content::Nothing("The run has not ended. It is still going, or it was killed."))?;
    command().inspect_err(|error| {
        // If this fails too, the page still says that there is no verdict.
        _ = folder.write(Content::Nothing(&crate::text::without_folders(&error.to_string())));
    })
}

/// Colour is taken out unless it goes to a terminal that wants it.
pub(super) fn print(text: impl Display) -> Result<()> {
    match anstream::stdout().write_all(text.to_string().as_bytes()) {
        // A reader such as `head` has seen enough.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::file("standard output", cause))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string(value).expect("results are plain JSON");
    // JSON allows this one control character, which the colour filter would take out.
    print(json.replace('\u{7f}', "\\u007f") + "\n")
}

pub(super) fn complain(error: &Error) {
    anstream::eprintln!("{BAD}error{BAD:#}: {}", plain(&error.to_string()));
}

/// Shows a line of progress while `work` runs, if that takes a while and there is a terminal.
fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (running, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let line = ProgressBar::new_spinner();
            while done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                let counts = [
                    (&progress.cases, "case"),
                    (&progress.ops, "op"),
                    (&progress.findings, "finding"),
                ];
                let counts =
                    counts.map(|(count, noun)| counted(count.load(Relaxed), noun)).join(", ");
                line.set_message(format!("{counts}, {} s", line.elapsed().as_secs()));
                line.tick();
            }
            line.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
