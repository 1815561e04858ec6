//! Fair use of several filters at once, and of ops that replace a whole filter.

use super::{Contents, Holdings};
use crate::spec::{Effect, Op, Outcome, Rules, Verb};

impl Holdings {
    /// The number of the filter in use.
    pub fn number(&self) -> u8 {
        self.number
    }

    /// The filters that have been made and are not in use, with their numbers.
    pub fn others(&self) -> impl Iterator<Item = (u8, &Contents)> {
        self.others.iter().map(|(number, filter)| (*number, filter))
    }

    /// The filter with this number, if it has been made.
    pub fn numbered(&self, number: u8) -> Option<&Contents> {
        let filter =
            if number == self.number { Some(&self.filter) } else { self.others.get(&number) };
        filter.filter(|filter| filter.scale > 0)
    }

    /// Whether the filter in use can be given the op at all.
    #[inline]
    pub(super) fn is_possible(&self, op: &Op) -> bool {
        let is_alone = || self.others.is_empty() && self.number == 0 && self.filter.scale == 1;
        match op.verb() {
            verb if self.filter.scale == 0 => matches!(verb, Verb::Use | Verb::New),
            Verb::Add | Verb::Remove | Verb::Has => true,
            verb if self.filter.is_damaged() => {
                verb.is_spelt_in_keys() && verb.row().effect == Effect::Reads
            }
            // These leave the process, or may end it, and other filters would be left behind.
            Verb::Restart | Verb::Transfer | Verb::Damage | Verb::Parallel => is_alone(),
            _ => true,
        }
    }

    /// For an op that replaces the filter, when no result is on its way.
    pub(super) fn may_replace(&self, op: &Op, rules: &Rules) -> bool {
        let Op::Numbered(verb, number) = *op else { return true };
        let other = self.numbered(number).filter(|other| other.scale == self.filter.scale);
        match verb {
            Verb::Use => number != self.number,
            Verb::New => true,
            Verb::Copy => other.is_some() && number != self.number,
            Verb::Union => other.is_some_and(|other| {
                let new_keys = other.held().filter(|(key, _)| self.copies(key) == 0).count();
                self.filter.load + new_keys <= rules.most_keys
                    && other.held().all(|(key, copies)| copies <= self.room_for(key, rules))
            }),
            _ => other.is_some(),
        }
    }

    pub(super) fn replace(&mut self, op: &Op, outcome: Outcome) {
        match *op {
            Op::Numbered(Verb::Use, number) if number != self.number => {
                let next = self.others.remove(&number).unwrap_or(Contents::empty(0));
                let last = std::mem::replace(&mut self.filter, next);
                self.others.extend((last.scale > 0).then_some((self.number, last)));
                self.number = number;
            }
            Op::Numbered(Verb::New, scale) => {
                self.filter = Contents::empty(if outcome == Outcome::Refused { 0 } else { scale });
            }
            Op::Damage(_) => self.filter = Contents::empty(self.filter.scale),
            // A refused intersection may have dropped the keys that it was going to.
            Op::Numbered(Verb::Union, _) if outcome == Outcome::Refused => {}
            Op::Numbered(verb, number) => match (verb, self.others.get(&number)) {
                (Verb::Copy, Some(other)) => self.filter = other.clone(),
                (Verb::Union, Some(other)) => self.filter.unite(other),
                (Verb::Intersect, Some(other)) => self.filter.intersect(other),
                (Verb::Intersect, None) => self.filter.intersect(&self.filter.clone()),
                // A library may double every count in a union with itself, or may do nothing.
                _ => self.filter.past.is_unclear |= verb == Verb::Union,
            },
            _ => {}
        }
    }
}
