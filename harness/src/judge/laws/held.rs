//! A key that is held is never reported absent.

use super::{Breach, Event};
use crate::judge::{Class, Detail};
use crate::spec::{Key, Op, Outcome, Role};

#[derive(Default)]
pub(in crate::judge) struct HeldKeys {
    least_ordinary: Role,
    /// The first lookup that missed a held key, outside threads.
    pub loss: Option<Breach>,
    /// Whether this one is lost for good is not known until the threads have ended.
    pub missed_by_a_thread: Option<Missed>,
}

pub(in crate::judge) struct Missed {
    pub key: Key,
    /// The thread had added the key itself.
    is_its_own: bool,
    lookup: u64,
}

impl HeldKeys {
    #[inline]
    pub fn see(&mut self, event: &Event) {
        self.least_ordinary = self.least_ordinary.max(event.role);
        let (Op::Has(key), Outcome::No) = (event.op, event.outcome) else { return };
        if self.loss.is_some() || event.holdings.copies(key) == 0 {
            return;
        }
        match event.holdings.thread_owns(key) {
            None => {
                let message = format!("held key {} is reported absent", key.brief());
                self.loss =
                    Some(Breach::new(event.number, Class::Loss(self.least_ordinary), message));
            }
            // A key that was there before the threads tells more, since it is still held after them.
            Some(is_its_own) => {
                if self
                    .missed_by_a_thread
                    .as_ref()
                    .is_none_or(|earlier| earlier.is_its_own && !is_its_own)
                {
                    self.missed_by_a_thread =
                        Some(Missed { key: key.clone(), is_its_own, lookup: event.number });
                }
            }
        }
    }
}

impl Missed {
    /// For a key that is not seen to be gone after the threads.
    pub fn breach(self, number: u64) -> Breach {
        let name = self.key.brief();
        let message = match self.is_its_own {
            true => format!("a thread does not find key {name}, which it has added"),
            false => {
                format!("held key {name} is absent for a moment while threads run, and then back")
            }
        };
        let class = Class::BrieflyAbsent { of_its_own_add: self.is_its_own };
        Breach { number, class, detail: Detail::Miss(message, self.lookup) }
    }
}
