//! One op on many keys that come from a counter, so that neither a case nor a pipe has to hold them.

use super::{Key, Verb};
use serde::de::{Error, SeqAccess};
use std::fmt;

/// The most keys in a filter that is measured, and in one bulk op.
pub(crate) const MAX_BULK: u64 = 1 << 40;
/// Every language's numbers are exact up to here.
const MAX_NUMBER: u64 = 1 << 53;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bulk {
    /// An add, a remove, a has or a build.
    pub verb: Verb,
    pub first: u64,
    pub count: u64,
}

impl Bulk {
    pub fn keys(self) -> impl Iterator<Item = Key> {
        (self.first..self.end()).map(Key::hashed)
    }

    pub fn end(self) -> u64 {
        self.first + self.count
    }

    /// Reads what follows the op's name in a JSON array.
    pub(super) fn read<'de, A: SeqAccess<'de>>(rest: &mut A) -> Result<Bulk, A::Error> {
        match (rest.next_element()?, rest.next_element()?, rest.next_element()?) {
            (
                Some(verb @ (Verb::Add | Verb::Remove | Verb::Has | Verb::Build)),
                Some(first @ ..MAX_NUMBER),
                Some(count @ 1..=MAX_BULK),
            ) => Ok(Bulk { verb, first, count }),
            _ => Err(A::Error::custom(
                "`bulk` takes add, remove, has or build, a first number below 2^53, and a count from 1 to 2^40",
            )),
        }
    }
}

impl fmt::Display for Bulk {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let count = crate::text::counted(self.count, "key");
        write!(f, "{} x {count}, numbered from {}", self.verb.name(), self.first)
    }
}
