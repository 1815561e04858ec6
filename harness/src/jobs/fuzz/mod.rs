//! Coverage-guided fuzzing: a fuzzer's bytes, as a source of cases.

#[cfg(feature = "fuzz")]
mod feedback;
#[cfg(feature = "fuzz")]
mod known;
#[cfg(feature = "fuzz")]
mod literals;
#[cfg(feature = "fuzz")]
mod parsers;
#[cfg(feature = "fuzz")]
mod source;
#[cfg(feature = "fuzz")]
mod target;

#[cfg(feature = "fuzz")]
pub use {
    feedback::Feedback,
    parsers::fuzz_parsers,
    target::{Fuzz, FuzzInput},
};

use super::audit::{LargeSample, Prepared, Summary};
use super::check::may_have_its_own_hashing;
use crate::deadline::Deadline;
use crate::engine::{self, Job, Need, Piece, Scope, Settings, Wave};
use crate::error::Result;
use crate::generate::Program;
use crate::generate::contract::Layout;
use crate::judge::{Failure, Judge, Lockstep, Ruling, Session};
use crate::spec::{Case, Feature, OracleRules, Size};
use crate::store::{KnownFailures, Report};
use crate::subject::Subject;
use crate::triage::plainest_divergence;
use bloomcheck_oracle::Policy;

/// What a target makes of its bytes.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    /// A case for the oracle to judge.
    Check(Layout),
    /// A program for a filter with its own hashing.
    Audit {
        /// The one size that is named.
        only: Option<Size>,
        /// What the oracle follows, in place of the policy that the profile finds.
        policy: Option<Policy>,
    },
}

/// Runs a target's inputs.
pub(crate) enum Inputs {
    Cases(Layout),
    Programs(Box<Prepared>, Option<Size>),
}

/// What came of one input.
#[cfg_attr(not(feature = "fuzz"), allow(dead_code))]
pub(crate) struct Ran {
    pub ruling: Ruling,
    pub ops: u64,
    pub program: Option<Program>,
    /// The ops that a program was played as.
    pub case: Option<Case>,
}

impl Inputs {
    /// A filter with its own hashing is profiled first, and the report has what that has found.
    pub fn new(
        reading: Reading,
        subject: &Subject,
        settings: &Settings,
    ) -> Result<(Inputs, Report)> {
        Ok(match reading {
            Reading::Check(layout) => (Inputs::Cases(layout), Report::default()),
            Reading::Audit { only, policy } => {
                let (prepared, report) =
                    Prepared::new(subject, settings, only, policy.map(OracleRules::of))?;
                (
                    Inputs::Programs(prepared.into(), only),
                    Report { command: Input::COMMAND.into(), ..report },
                )
            }
        })
    }

    /// A program leaves out whatever is to be avoided.
    pub fn run(&self, bytes: &[u8], subject: &Subject, avoided: Vec<Feature>) -> Result<Ran> {
        let (prepared, only) = match self {
            Inputs::Programs(prepared, only) => (prepared, only),
            Inputs::Cases(layout) => {
                let mut judge = Lockstep::new(subject);
                let ruling = judge.judge(&layout.decode(bytes))?;
                return Ok(Ran { ruling, ops: judge.ops(), program: None, case: None });
            }
        };
        let mut program = Program::from_bytes(bytes, &subject.hello);
        if program.is_the_large_sample() && only.is_none() {
            let mut sample = LargeSample::new(subject, None, Deadline::after(None));
            let ruling = sample.take(program.seed as u32)?;
            return Ok(Ran { ruling, ops: sample.ops(), program: None, case: None });
        }
        program.setup.size = only.unwrap_or(program.setup.size);
        let mut session = Session::new(subject);
        (session.avoided, session.size_is_named) = (avoided, only.is_some());
        let ruling =
            match prepared.referee().rule_on(&program, &mut session, &mut Summary::default())? {
                Ruling::Fail(none) if none.is_empty() => Ruling::Pass,
                ruling => ruling,
            };
        Ok(Ran {
            ruling,
            ops: session.ops(),
            program: Some(program),
            case: Some(session.into_case()),
        })
    }

    /// The sizes that a failing case may be moved to.
    #[cfg(feature = "fuzz")]
    fn sizes(&self) -> &[Size] {
        match self {
            Inputs::Programs(prepared, _) => prepared.sizes.round(),
            Inputs::Cases(_) => &[],
        }
    }
}

/// Minimises an input's failures at their own size or one of these, and saves each that happens again.
pub(crate) fn pursue(
    failures: &[Failure],
    program: Option<&Program>,
    sizes: &[Size],
    subject: &Subject,
    settings: &Settings,
) -> Result<Report> {
    let settings = Settings { cases: Some(1), ..settings.clone() };
    engine::run(&mut Input { subject, failures, program, sizes }, subject, &settings)
}

struct Input<'a> {
    subject: &'a Subject,
    failures: &'a [Failure],
    program: Option<&'a Program>,
    sizes: &'a [Size],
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
            let ruling = match self.failures[0].case.is_black_box() {
                true => ruling,
                false => plainest_divergence(&mut Lockstep::new(self.subject), ruling)?,
            };
            piece.record_played(ruling, self.program.cloned());
        }
        Ok(())
    }

    fn sizes(&self) -> &[Size] {
        self.sizes
    }

    /// An input that has failed passes only if its findings are all known.
    fn conclude(&mut self, report: &mut Report, _: &KnownFailures) -> Vec<Need> {
        if may_have_its_own_hashing(self.subject, report) {
            let note = "If the filter has its own hashing, this is no fault: use `Fuzz::audit`.";
            report.notes.push(note.into());
        }
        vec![Need::new(!report.findings.is_empty(), "An input failed, and gave no finding.")]
    }
}
