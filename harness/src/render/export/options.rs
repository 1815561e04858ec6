//! What the user asks of an export.

use super::Language;
use crate::spec::Hello;

pub(crate) struct Options {
    pub language: Language,
    pub glue: Glue,
    /// Plain calls, with no test framework.
    pub program: bool,
    pub counters: bool,
    pub seconds: u64,
    /// Without one, the lowest cap that a finding has passed.
    pub memory_mib: Option<u64>,
}

/// The code between the tests and the library.
pub(crate) enum Glue {
    Placeholder,
    /// The user's source, which defines `Subject`.
    Given(String),
    /// An adapter's class `Filter`, written for a class that is bound by name, and what it offers.
    Bound(String, Box<Hello>),
}

impl Glue {
    /// What the filter offers, if that is known.
    pub fn hello(&self) -> Option<&Hello> {
        if let Glue::Bound(_, hello) = self { Some(hello) } else { None }
    }
}
