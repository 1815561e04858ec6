//! Coverage-guided fuzzing: a fuzzer's bytes, as a source of cases.

#[cfg(feature = "fuzz")]
mod parsers;
#[cfg(feature = "fuzz")]
mod target;

#[cfg(feature = "fuzz")]
pub use parsers::fuzz_parsers;
#[cfg(feature = "fuzz")]
pub use target::{Fuzz, FuzzInput};

use crate::engine::{self, Job, Need, Piece, Scope, Settings, Wave};
use crate::error::Result;
use crate::judge::{Failure, Lockstep, Ruling};
use crate::store::Report;
use crate::subject::Subject;
use crate::triage::plainest_divergence;
use std::path::Path;

/// Minimises an input's failures, and saves each that happens again.
pub(crate) fn pursue(
    subject: &Subject,
    failures: &[Failure],
    folder: Option<&Path>,
) -> Result<Report> {
    let settings = Settings {
        jobs: Some(1),
        cases: Some(1),
        out: folder.map(Path::to_owned),
        ..Settings::default()
    };
    engine::run(&mut Input { subject, failures }, subject, &settings)
}

struct Input<'a> {
    subject: &'a Subject,
    failures: &'a [Failure],
}

impl Job for Input<'_> {
    const COMMAND: &'static str = "fuzz";
    type Learnt = ();

    fn next_wave(&mut self, _: u64) -> Option<Wave> {
        Some(Wave { cases: 1, piece: 1, scope: Scope::Shared })
    }

    fn run(&self, piece: &mut Piece, (): &mut ()) -> Result<()> {
        piece.record(plainest_divergence(
            &mut Lockstep::new(self.subject),
            Ruling::Fail(self.failures.into()),
        )?);
        Ok(())
    }

    /// An input that has failed can only be a finding or no verdict.
    fn conclude(&mut self, _: &mut Report) -> Vec<Need> {
        Vec::new()
    }
}
