//! Coverage-guided fuzzing: a fuzzer's bytes, as a source of cases.

#[cfg(feature = "fuzz")]
mod parsers;
#[cfg(feature = "fuzz")]
mod target;

#[cfg(feature = "fuzz")]
pub use parsers::fuzz_parsers;
#[cfg(feature = "fuzz")]
pub use target::{Fuzz, FuzzInput};

use super::audit::{Prepared, Summary};
use super::check::may_have_its_own_hashing;
use crate::engine::{self, Job, Need, Piece, Scope, Settings, Wave};
use crate::error::Result;
use crate::generate::Program;
use crate::generate::contract::Layout;
use crate::judge::{Failure, Judge, Lockstep, Ruling, Session};
use crate::spec::Size;
use crate::store::KnownFailures;
use crate::store::Report;
use crate::subject::Subject;
use crate::triage::plainest_divergence;
use std::path::Path;

/// What a target makes of its bytes.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    /// A case for the oracle to judge.
    Check(Layout),
    /// A program for a filter with its own hashing, at the one size that is named if there is one.
    Audit(Option<Size>),
}

/// Runs a target's inputs.
pub(crate) enum Inputs {
    Cases(Layout),
    Programs(Box<Prepared>, Option<Size>),
}

impl Inputs {
    pub fn new(reading: Reading, subject: &Subject) -> Result<Inputs> {
        Ok(match reading {
            Reading::Check(layout) => Inputs::Cases(layout),
            Reading::Audit(only) => {
                Inputs::Programs(Prepared::new(subject, only, None)?.into(), only)
            }
        })
    }

    /// With how many ops were judged.
    pub fn run(&self, bytes: &[u8], subject: &Subject) -> Result<(Ruling, u64)> {
        match self {
            Inputs::Cases(layout) => {
                let mut judge = Lockstep::new(subject);
                Ok((judge.judge(&layout.decode(bytes))?, judge.ops()))
            }
            Inputs::Programs(prepared, only) => {
                let (mut session, mut program) =
                    (Session::new(subject), Program::from_bytes(bytes, &subject.hello));
                program.setup.size = only.unwrap_or(program.setup.size);
                let ruling =
                    prepared.referee().rule_on(&program, &mut session, &mut Summary::default())?;
                Ok((
                    if matches!(&ruling, Ruling::Fail(all) if all.is_empty()) {
                        Ruling::Pass
                    } else {
                        ruling
                    },
                    session.ops(),
                ))
            }
        }
    }
}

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
    let sizes = failures.iter().take(1).map(|failure| failure.case.setup.size).collect();
    engine::run(&mut Input { subject, failures, sizes }, subject, &settings)
}

struct Input<'a> {
    subject: &'a Subject,
    failures: &'a [Failure],
    sizes: Vec<Size>,
}

impl Job for Input<'_> {
    const COMMAND: &'static str = "fuzz";
    type Learnt = ();

    fn next_wave(&mut self, _: u64) -> Option<Wave> {
        Some(Wave { cases: 1, piece: 1, scope: Scope::Shared })
    }

    fn run(&self, piece: &mut Piece, (): &mut ()) -> Result<()> {
        while piece.next().is_some() {
            let ruling = Ruling::Fail(self.failures.into());
            piece.record(match self.failures[0].case.is_black_box() {
                true => ruling,
                false => plainest_divergence(&mut Lockstep::new(self.subject), ruling)?,
            });
        }
        Ok(())
    }

    fn sizes(&self) -> &[Size] {
        &self.sizes
    }

    /// An input that has failed can only be a finding or no verdict.
    fn conclude(&mut self, report: &mut Report, _: &KnownFailures) -> Vec<Need> {
        if may_have_its_own_hashing(self.subject, report) {
            let note = "If the filter has its own hashing, this is no fault: use `Fuzz::audit`.";
            report.notes.push(note.into());
        }
        Vec::new()
    }
}
