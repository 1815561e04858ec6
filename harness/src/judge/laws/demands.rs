//! What the laws ask of each op of a case, worked out with no filter. An exported test checks that.

use super::twin::Question;
use super::{Answers, Event, counts};
use crate::spec::{Holdings, Key, Op, Outcome, Role, Setup};

/// What an op must answer, besides that a held key is found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Demand {
    /// A number from the first to the second.
    Between(u64, u64),
    /// The remove does not say absent.
    NotAbsent,
    /// The key is absent, if it was at its last lookup.
    AsBefore,
}

pub(crate) struct Demands {
    setup: Setup,
    items_are_hashed: bool,
    answers: Answers,
}

impl Demands {
    pub fn new(setup: Setup, items_are_hashed: bool) -> Demands {
        Demands { setup, items_are_hashed, answers: Answers::default() }
    }

    /// For each op in turn, once `holdings` has recorded it. The laws are told the worst answer,
    /// and there is a demand wherever they object to that.
    pub fn of(&mut self, op: &Op, role: Role, holdings: &Holdings) -> Option<Demand> {
        let event = |outcome| Event {
            number: 0,
            op,
            outcome,
            role,
            numbers: &[],
            holdings,
            setup: &self.setup,
            items_are_hashed: self.items_are_hashed,
        };
        match op {
            Op::Has(key) if holdings.copies(key) == 0 => {
                let breach = self.answers.see(&event(Outcome::Yes));
                self.answers.see(&event(Outcome::No));
                breach.map(|_| Demand::AsBefore)
            }
            Op::Remove(_) => self.answers.see(&event(Outcome::Absent)).map(|_| Demand::NotAbsent),
            Op::Has(_) => None,
            _ => {
                self.answers.see(&event(Outcome::Done));
                let (least, most) = counts::allowed(&event(Outcome::Done))?.into_inner();
                (least > 0 || most < u64::MAX).then_some(Demand::Between(least, most))
            }
        }
    }

    /// At the end of the case, the keys that may be reported present only if a twin does so too.
    pub fn of_a_twin(mut self, holdings: &Holdings) -> Vec<Key> {
        let asked = self.answers.take_present(holdings.number());
        let is_due = Question::about(asked.clone(), holdings.filter(), &self.setup).is_some();
        asked.into_iter().filter(|_| is_due).map(|(key, _)| key).collect()
    }
}
