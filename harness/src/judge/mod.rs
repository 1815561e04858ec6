//! Runs a case on a subject, and rules on what it did.
//!
//! [`Lockstep`] compares every result and counter with the oracle's. A [`Session`] knows which keys
//! a filter should hold, and tells the laws that suit one with its own hashing. [`Counted`] asks the same of keys that
//! come from a counter, and are too many to list.

mod beta;
mod chance;
mod confirmation;
mod counted;
mod evidence;
mod expected;
mod laws;
mod lockstep;
mod model;
mod rate;
mod refusal;
mod session;
mod symptom;
mod table;
mod threads;

pub(crate) use confirmation::{MOST_FRESH_FILTERS, confirm_on_fresh_keys};
pub(crate) use counted::{Counted, Timing};
pub(crate) use evidence::{Change, Evidence};
pub(crate) use expected::Expected;
pub(crate) use laws::{Demand, Demands};
pub(crate) use lockstep::Lockstep;
pub(crate) use model::Model;
pub use rate::Rate;
pub(crate) use rate::{LEAST_CAPACITY, LEAST_SAMPLE, rated_load, tolerance};
pub(crate) use session::{End, Play, Session};
pub(crate) use symptom::Symptom;
pub(crate) use threads::Overlap;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::spec::{Case, Key, Kind, Laws, Op, Role, Verb};
use crate::subject::{Driver, Stop, Subject};

pub(crate) trait Judge {
    fn judge(&mut self, case: &Case) -> Result<Ruling>;

    /// How many ops it has run and judged.
    fn ops(&self) -> u64;

    fn driver(&mut self) -> &mut dyn Driver;
}

/// The judge of a case that is run once, from its file.
pub(crate) fn judge_for<'a>(
    subject: &'a Subject,
    case: &Case,
    deadline: Deadline,
) -> Box<dyn Judge + 'a> {
    if case.is_bulk() {
        Box::new(Counted::new(subject, deadline))
    } else if case.is_black_box() {
        let mut held = Session::new(subject);
        (held.size_is_named, held.deadline) = (true, Some(deadline));
        Box::new(held)
    } else {
        Box::new(Lockstep::thorough(subject).until(deadline))
    }
}

#[must_use = "a failure must not be dropped"]
pub(crate) enum Ruling {
    Pass,
    /// The subject does not take this size or policy.
    Declined,
    /// A case runs on past a lost key, so it can fail in several ways. They are in their order.
    Fail(Vec<Failure>),
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// Ends with the op that failed. With no ops, building the filter failed.
    pub case: Case,
    /// The ops that the filter refused, counted from 1.
    pub refused: Vec<u64>,
    pub class: Class,
    pub detail: Detail,
}

/// The minimiser keeps to a failure's class: see [`Class::may_become`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Class {
    Divergence(Symptom),
    /// With the least ordinary op in the case.
    Loss(Role),
    /// A held key is absent while threads run, and no key is seen to be gone afterwards.
    BrieflyAbsent {
        of_its_own_add: bool,
    },
    LoadRefused,
    FalsePositives,
    EarlyRefusal,
    /// With the signature of the message.
    Halt(Kind, String),
    /// The counters of a filter with its own hashing differ from the oracle's.
    Counters,
    /// With the op that gave the answer or the count.
    WrongAnswer(Verb),
    Residue,
    WrongCount(Verb),
}

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Divergence(Evidence),
    Rate(Rate),
    Message(String),
    /// With the number of the lookup in which a thread missed a key.
    Miss(String, u64),
}

impl Class {
    pub fn kind(&self) -> Kind {
        match self {
            Class::Divergence(_) | Class::Counters => Kind::Divergence,
            Class::WrongAnswer(_) => Kind::WrongAnswer,
            Class::Residue => Kind::Residue,
            Class::WrongCount(_) => Kind::WrongCount,
            Class::Loss(Role::AbsentRemove) => Kind::AbsentRemove,
            Class::Loss(_) | Class::BrieflyAbsent { .. } => Kind::LostKey,
            Class::LoadRefused => Kind::LoadRefused,
            Class::FalsePositives => Kind::FalsePositives,
            Class::EarlyRefusal => Kind::EarlyRefusal,
            Class::Halt(kind, _) => *kind,
        }
    }

    /// Whether it breaks a law that a fault which loses keys may well break too.
    pub fn is_lesser(&self) -> bool {
        *self >= Class::Counters
    }

    /// Whether a shorter case with the other class shows the same fault. A false positive that
    /// stays when the removes are taken out was never their residue.
    pub fn may_become(&self, other: &Class) -> bool {
        self == other || (self, other) == (&Class::Residue, &Class::WrongAnswer(Verb::Has))
    }

    pub fn is_halt(&self) -> bool {
        matches!(self, Class::Halt(..))
    }

    pub fn is_loss(&self) -> bool {
        matches!(self, Class::Loss(_))
    }

    /// Whether it is about a filter's average, which one unlucky filter does not show.
    pub fn is_statistical(&self) -> bool {
        matches!(self, Class::FalsePositives | Class::EarlyRefusal)
    }
}

impl Ruling {
    pub fn failures(self) -> Vec<Failure> {
        if let Ruling::Fail(failures) = self { failures } else { Vec::new() }
    }

    pub fn map_failures(self, change: impl FnMut(Failure) -> Result<Failure>) -> Result<Ruling> {
        let Ruling::Fail(failures) = self else { return Ok(self) };
        failures.into_iter().map(change).collect::<Result<_>>().map(Ruling::Fail)
    }

    pub fn find(self, wanted: impl Fn(&Class) -> bool) -> Option<Failure> {
        self.failures().into_iter().find(|failure| wanted(&failure.class))
    }
}

impl Failure {
    /// The subject stopped in `case`, having answered this many of its ops.
    fn of_stop(stop: Stop, case: &Case, answered: u64, refused: Vec<u64>) -> Result<Failure> {
        let (halt, case) = match stop {
            Stop::Halt(halt) => (halt, case.prefix(answered + 1)),
            Stop::Untraced(halt) => (halt, case.clone()),
            Stop::Error(error) => return Err(error),
        };
        let class = Class::Halt(halt.kind, halt.signature(case.last_op().map_or(&[], Op::keys)));
        Ok(Failure { case, refused, class, detail: Detail::Message(halt.message) })
    }

    /// The same, with only the laws that it breaks. So its file asks no more of a filter than it must.
    pub fn with_its_own_laws(mut self) -> Failure {
        let laws = &mut self.case.setup.laws;
        let none = Laws { counts_to: laws.counts_to, ..Laws::default() };
        *laws = match self.class {
            Class::FalsePositives => Laws { tolerance: laws.tolerance, ..none },
            Class::Counters => Laws { oracle: laws.oracle, ..none },
            Class::WrongAnswer(Verb::Remove) => Laws { answers: laws.answers, ..none },
            Class::WrongAnswer(_) => Laws { answers: laws.answers, twin: laws.twin, ..none },
            Class::Residue => Laws { residue: laws.residue, twin: laws.twin, ..none },
            Class::WrongCount(Verb::Len) => Laws { len: laws.len, ..none },
            Class::WrongCount(_) => Laws { count: laws.count, ..none },
            _ => Laws::default(),
        };
        self
    }

    /// Whether a key went missing in a case that has threads.
    pub fn may_be_a_race(&self) -> bool {
        self.class.kind() == Kind::LostKey && self.case.uses(Verb::Parallel)
    }

    /// The key of a loss.
    pub fn lost_key(&self) -> &Key {
        self.case.last_op().and_then(Op::key).expect("a loss ends with a has")
    }

    /// What the subject did, in a few words.
    pub fn summary(&self) -> String {
        match &self.detail {
            Detail::Divergence(evidence) if self.class == Class::Counters => {
                let op = self.case.last_op().expect("a divergence has an op");
                match evidence.wrong().next() {
                    Some((Change { index, expected, .. }, actual)) => {
                        format!(
                            "after `{op}`, counter {index} is {actual}, where the oracle has {expected}"
                        )
                    }
                    None => format!(
                        "`{op}` gives {}, where the oracle's counters give {}",
                        evidence.actual.json(),
                        evidence.expected.json()
                    ),
                }
            }
            Detail::Divergence(evidence) => {
                Symptom::of(&self.case, evidence).describe(evidence, self.case.setup.policy)
            }
            Detail::Rate(rate) => rate.excess(),
            Detail::Message(message) | Detail::Miss(message, _) => message.clone(),
        }
    }
}
