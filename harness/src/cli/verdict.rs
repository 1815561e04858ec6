//! Runs a job for a command that gives a verdict, and shows its progress and its result.

use super::output;
use crate::engine::{Progress, Settings};
use crate::error::Result;
use crate::render::show::Details;
use crate::render::view::{Content, Destination};
use crate::store::Report;
use crate::text::{counted, one_line};
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::ProgressBar;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub(super) const HEADING: &str = "Result";

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub(super) struct VerdictArgs {
    /// Findings that do not fail the run, one on each line: a kind, kind/cause, or a file's name
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also print the measured rates, how each law was judged, and the ops in each scenario
    #[arg(long, short, conflicts_with = "json")]
    verbose: bool,
    /// Also write the result as a page to step through, index.html in this folder
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().map(Destination::new))]
    html: Option<Destination>,
}

/// Takes `--verbose` out of the help of a command that always prints all that it has.
pub(super) fn has_no_details(verbose: clap::Arg) -> clap::Arg {
    verbose.hide(true)
}

impl VerdictArgs {
    /// Runs a job with these settings and the known failures. Once there is a result, an output
    /// that fails keeps it from no other.
    pub fn run(
        &self,
        settings: Settings,
        job: impl FnOnce(Settings) -> Result<Report>,
    ) -> Result<Report> {
        self.run_after(&[], settings, job)
    }

    /// The same for a command that has had earlier runs, which its page shows too.
    pub fn run_after(
        &self,
        earlier: &[Report],
        settings: Settings,
        job: impl FnOnce(Settings) -> Result<Report>,
    ) -> Result<Report> {
        let progress = settings.progress.clone();
        let report = with_progress(&progress, || {
            job(Settings { known_failures: self.known_failures.clone(), ..settings })
        })?;
        match self.json {
            true => output::print_json(&report),
            false if self.verbose => output::print(format_args!("{report:#}{}", Details(&report))),
            false => output::print(format_args!("{report:#}")),
        }
        if let Some(folder) = &self.html {
            let runs = Vec::from_iter(earlier.iter().chain([&report]).map(|it| it.clone().into()));
            match folder.write(Content::Runs(&runs, &[])) {
                Ok(path) => output::note(format!("Wrote {}", one_line(&path.to_string_lossy()))),
                Err(error) => output::not_written(&error),
            }
        }
        Ok(report)
    }
}

/// While `work` runs, prints each finding as it is confirmed, and on a terminal a line of progress.
fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (running, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let line = ProgressBar::new_spinner();
            while done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                let news = std::mem::take(&mut *progress.news.lock().expect("no thread panics"));
                for finding in news {
                    line.suspend(|| output::note(format_args!("found {}", one_line(&finding))));
                }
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
