//! The remove of a held key does not say absent, and an op that should leave a filter as it is
//! makes no absent key present.

use super::{Breach, Event};
use crate::judge::Class;
use crate::spec::{Effect, Key, Op, Outcome, Role, Verb};
use foldhash::HashSet;

/// Of the keys that a filter has reported absent, and of those that it has reported present, this many are remembered.
const REMEMBERED: usize = 2048;

/// For each filter by its number, what it has said of keys that it does not hold.
#[derive(Default)]
pub(in crate::judge) struct Answers(Vec<Said>);

/// Since the filter last changed.
#[derive(Clone, Default)]
struct Said {
    /// Each with the number of its lookup.
    present: Vec<(Key, u64)>,
    absent: Vec<Key>,
    /// Those that were absent before the last op that must leave them so, and that op.
    absent_before: HashSet<Key>,
    across: Option<Op>,
}

impl Answers {
    #[inline]
    fn of(&mut self, filter: u8) -> &mut Said {
        if self.0.len() <= usize::from(filter) {
            self.0.resize_with(usize::from(filter) + 1, Said::default);
        }
        &mut self.0[usize::from(filter)]
    }

    /// The false positives that this filter has given since it last changed.
    pub fn take_present(&mut self, filter: u8) -> Vec<(Key, u64)> {
        std::mem::take(&mut self.of(filter).present)
    }

    #[inline]
    pub fn see(&mut self, event: &Event) -> Option<Breach> {
        let (verb, filter, steady) =
            (event.op.verb(), event.holdings.number(), event.setup.laws.answers);
        match (event.op, verb.row().effect) {
            (Op::Has(key), _) => return self.of(filter).look_up(key, event),
            (_, Effect::Reads) if verb != Verb::Parallel => {}
            (Op::Numbered(Verb::Copy, original), _) if steady.contains(verb) => {
                *self.of(filter) = Said { present: Vec::new(), ..self.of(*original).clone() };
                self.of(filter).go_across(event.op);
            }
            (_, Effect::Keeps) | (Op::Numbered(Verb::Use, _), _) if steady.contains(verb) => {
                self.of(filter).go_across(event.op);
            }
            _ => self.of(filter).forget(),
        }
        let says_absent = event.role == Role::Remove && event.outcome == Outcome::Absent;
        (says_absent && steady.contains(Verb::Remove) && event.is_exactly_known()).then(|| {
            let message =
                format!("the remove of held key {} answers \"absent\"", event.op.keys()[0].brief());
            Breach::new(event.number, Class::WrongAnswer(Verb::Remove), message)
        })
    }
}

impl Said {
    #[inline]
    fn forget(&mut self) {
        self.present.clear();
        self.absent.clear();
        if self.across.take().is_some() {
            self.absent_before.clear();
        }
    }

    fn go_across(&mut self, op: &Op) {
        self.absent_before.extend(self.absent.drain(..));
        self.across = Some(op.clone());
    }

    #[inline]
    fn look_up(&mut self, key: &Key, event: &Event) -> Option<Breach> {
        if event.outcome == Outcome::No {
            self.absent.extend((self.absent.len() < REMEMBERED).then(|| key.clone()));
            return None;
        } else if event.holdings.copies(key) > 0 {
            return None;
        }
        self.present.extend((self.present.len() < REMEMBERED).then(|| (key.clone(), event.number)));
        let across = self.across.as_ref().filter(|_| self.absent_before.contains(key))?;
        let since = match across.verb() {
            Verb::Use => "only other filters have been changed".into(),
            _ => format!("nothing has happened but `{across}`"),
        };
        let message = format!(
            "key {} was reported absent and is now reported present, though {since}",
            key.brief()
        );
        Some(Breach::new(event.number, Class::WrongAnswer(Verb::Has), message))
    }
}
