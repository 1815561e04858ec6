//! Runs a case on a subject, and rules on what it did.
//!
//! [`Lockstep`] compares every result and counter with the oracle's. [`Held`] knows only which keys
//! a filter should hold, so it suits one with its own hashing.

mod held;
mod ledger;
mod lockstep;
mod model;
mod sample;
mod symptom;
mod table;

pub(crate) use held::{End, Held, Loss};
pub(crate) use ledger::Trigger;
pub(crate) use lockstep::Lockstep;
pub(crate) use model::Model;
pub(crate) use sample::{LEAST_SAMPLE, rated_load};
pub(crate) use symptom::Symptom;

use crate::case::Case;
use crate::error::Result;
use crate::record::{Evidence, Kind, Rate};
use crate::subject::{Halt, Pace, Stop};

pub(crate) trait Judge {
    fn judge(&mut self, case: &Case) -> Result<Ruling>;

    /// How many ops it has run and judged.
    fn ops(&self) -> u64;

    fn set_pace(&mut self, pace: Pace);
}

pub(crate) enum Ruling {
    Pass,
    /// The subject does not take this size or policy.
    Declined,
    Fail(Box<Failure>),
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// Ends with the op that failed. With no ops, building the filter failed.
    pub case: Case,
    pub class: Class,
    pub detail: Detail,
}

/// Failures of one class count as one fault, and the minimiser never leaves the class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Class {
    Divergence(Symptom),
    /// With the least ordinary op in the case.
    Loss(Trigger),
    FalsePositives,
    /// With the signature of the message.
    Halt(Kind, String),
}

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Divergence(Evidence),
    Loss(Loss),
    Rate(Rate),
    Halt(Halt),
}

impl Class {
    /// Each run of such a case costs a process, and a wait.
    pub fn is_costly(&self) -> bool {
        matches!(self, Class::Halt(Kind::Hang | Kind::Memory, _))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Class::Divergence(_) => Kind::Divergence,
            Class::Loss(Trigger::AbsentRemove) => Kind::AbsentRemove,
            Class::Loss(_) => Kind::LostKey,
            Class::FalsePositives => Kind::FalsePositives,
            Class::Halt(kind, _) => *kind,
        }
    }
}

impl Ruling {
    pub fn failure(self) -> Option<Failure> {
        match self {
            Ruling::Fail(failure) => Some(*failure),
            _ => None,
        }
    }
}

impl Failure {
    /// The subject stopped in `case`, having answered this many of its ops.
    fn of_stop(stop: Stop, case: &Case, answered: u64) -> Result<Failure> {
        let (halt, case) = match stop {
            Stop::Halt(halt) => (halt, case.prefix(answered + 1)),
            Stop::Untraced(halt) => (halt, case.clone()),
            Stop::Error(error) => return Err(error),
        };
        Ok(Failure {
            case,
            class: Class::Halt(halt.kind, halt.signature()),
            detail: Detail::Halt(halt),
        })
    }
}
