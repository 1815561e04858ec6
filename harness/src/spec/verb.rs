//! The table of ops. Parsing, the protocol, fair use, generation and diagnosis all read it.

use super::{Cause, Outcome};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

/// An op without its keys. Earlier is simpler and more ordinary, to the minimiser and the diagnosis.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub(crate) enum Verb {
    Add,
    Remove,
    Has,
    Reload,
    Compact,
    Merge,
    Len,
    Counters,
    Positions,
    Clear,
    Build,
    Bytes,
    Count,
    AddMany,
    /// Saves the filter, and loads it into a new one in the same process.
    Save,
    /// The same, into another process.
    Restart,
    /// The same, into the other side of a pair.
    Transfer,
    /// Begins from bytes that were saved earlier.
    Load,
    /// Later ops go to the filter with this number.
    Use,
    /// Replaces the filter in use with an empty one, whose size is this many times the case's.
    New,
    /// These three take the number of another filter.
    Union,
    Intersect,
    Copy,
    /// Saves the filter, damages the bytes, and loads them.
    Damage,
    /// Each of these begins a thread, and `Join` waits for them all. A file nests their ops instead.
    Parallel,
    Join,
    Bulk,
    /// Which of the library's lines have run. It is never part of a case.
    Coverage,
}

pub(crate) struct Row {
    pub takes: Takes,
    pub gives: Gives,
    pub effect: Effect,
    /// What a loss is put down to, if it does not happen without this op.
    pub cause: Cause,
    /// The ops that a hello must declare for the subject to be sent this one.
    pub needs: &'static [Verb],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Takes {
    Nothing,
    Key,
    Keys,
    Number,
    /// How to damage a file, and where.
    Damage,
    /// Saved bytes, and the keys that they hold.
    Snapshot,
    Threads,
    /// Keys by their numbers.
    Range,
    /// It is no op of a case.
    NoCase,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gives {
    OneOf(&'static [Outcome]),
    Number,
    Numbers,
}

/// What an op does to the held keys, unless it is refused.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Adds,
    Removes,
    Clears,
    /// They stay, though the filter may rebuild itself.
    Keeps,
    Reads,
    /// It changes the filter in use, or all that it holds. The next op waits for its result.
    Replaces,
}

impl Verb {
    pub const ALL: &[Verb] = Verb::VARIANTS;

    #[rustfmt::skip]
    #[inline(always)]
    pub const fn row(self) -> Row {
        use {Effect::*, Gives::OneOf, Outcome::*, Verb as V};
        const DONE: Gives = OneOf(&[Done]);
        const MAY_REFUSE: Gives = OneOf(&[Done, Refused]);
        let (takes, gives, effect, cause, needs): (_, _, _, _, &[Verb]) = match self {
            V::Add       => (Takes::Key,      OneOf(&[Added, Refused]), Adds,  Cause::Add,         &[]),
            V::Remove    => (Takes::Key,      OneOf(&[Removed, Absent, Unsaid]), Removes, Cause::Unknown, &[]),
            V::Has       => (Takes::Key,      OneOf(&[Yes, No]), Reads,    Cause::Unknown,     &[]),
            V::Reload    => (Takes::Nothing,  DONE,              Keeps,    Cause::Reload,      &[V::Reload]),
            V::Compact   => (Takes::Nothing,  DONE,              Keeps,    Cause::Compact,     &[V::Compact]),
            V::Merge     => (Takes::Keys,     MAY_REFUSE,        Adds,     Cause::Merge,       &[V::Merge]),
            V::Len       => (Takes::Nothing,  Gives::Number,     Reads,    Cause::Unknown,     &[V::Len]),
            V::Counters  => (Takes::Nothing,  Gives::Numbers,    Reads,    Cause::Unknown,     &[V::Counters]),
            V::Positions => (Takes::Key,      Gives::Numbers,    Reads,    Cause::Unknown,     &[V::Positions]),
            V::Clear     => (Takes::Nothing,  DONE,              Clears,   Cause::Clear,       &[V::Clear]),
            V::Build     => (Takes::Keys,     MAY_REFUSE,        Adds,     Cause::Build,       &[]),
            V::Bytes     => (Takes::Nothing,  Gives::Number,     Reads,    Cause::Unknown,     &[V::Bytes]),
            V::Count     => (Takes::Key,      Gives::Number,     Reads,    Cause::Unknown,     &[V::Count]),
            V::AddMany   => (Takes::Keys,     MAY_REFUSE,        Adds,     Cause::AddMany,     &[V::AddMany]),
            V::Save      => (Takes::Nothing,  MAY_REFUSE,        Keeps,    Cause::Reload,      &[V::Save]),
            V::Restart   => (Takes::Nothing,  MAY_REFUSE,        Keeps,    Cause::Restart,     &[V::Save]),
            V::Transfer  => (Takes::Nothing,  MAY_REFUSE,        Keeps,    Cause::Transfer,    &[]),
            V::Load      => (Takes::Snapshot, MAY_REFUSE,        Adds,     Cause::Transfer,    &[V::Save]),
            V::Use       => (Takes::Number,   DONE,              Replaces, Cause::OtherFilter, &[V::Use]),
            V::New       => (Takes::Number,   MAY_REFUSE,        Replaces, Cause::OtherFilter, &[V::Use]),
            V::Copy      => (Takes::Number,   DONE,              Replaces, Cause::Copy,        &[V::Use, V::Copy]),
            V::Union     => (Takes::Number,   MAY_REFUSE,        Replaces, Cause::Merge,       &[V::Use, V::Union]),
            V::Intersect => (Takes::Number,   MAY_REFUSE,        Replaces, Cause::Intersect,   &[V::Use, V::Intersect]),
            V::Damage    => (Takes::Damage,   MAY_REFUSE,        Replaces, Cause::DamagedFile, &[V::Save]),
            V::Parallel  => (Takes::Threads,  DONE,              Reads,    Cause::Race,        &[V::Parallel]),
            V::Join      => (Takes::Threads,  DONE,              Reads,    Cause::Race,        &[V::Parallel]),
            V::Bulk      => (Takes::Range,    Gives::Numbers,    Reads,    Cause::Unknown,     &[V::Bulk]),
            V::Coverage  => (Takes::NoCase,   Gives::Numbers,    Reads,    Cause::Unknown,     &[V::Coverage]),
        };
        Row { takes, gives, effect, cause, needs }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether its keys are all that it takes.
    pub fn is_spelt_in_keys(self) -> bool {
        matches!(self.row().takes, Takes::Nothing | Takes::Key | Takes::Keys)
    }

    /// Whether a subject must declare it. The oracle has no answer for such an op.
    pub fn is_optional(self) -> bool {
        self > Verb::Has
    }

    /// Whether it is an optional op that may come at any point of a case.
    pub fn fits_anywhere(self) -> bool {
        self.is_optional() && self.is_spelt_in_keys() && self != Verb::Build
    }

    /// Whether it is such an op, and does more than read.
    pub fn changes_the_filter(self) -> bool {
        self.fits_anywhere() && self.row().effect != Effect::Reads
    }

    /// Whether it is about several filters at once.
    pub fn takes_a_filter(self) -> bool {
        self.row().takes == Takes::Number
    }

    /// Whether a filter reads saved bytes in it, which it must accept.
    pub fn loads(self) -> bool {
        (Verb::Save..=Verb::Load).contains(&self)
    }
}

/// A set of verbs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Verb>", into = "Vec<Verb>")]
pub(crate) struct Verbs(u32);

impl Verbs {
    pub fn contains(self, verb: Verb) -> bool {
        self.0 >> verb as u32 & 1 == 1
    }

    pub fn set(&mut self, verb: Verb, is_in: bool) {
        self.0 = self.0 & !(1 << verb as u32) | u32::from(is_in) << verb as u32;
    }

    pub fn with(self, more: Verbs) -> Verbs {
        Verbs(self.0 | more.0)
    }

    pub fn without(self, verbs: &[Verb]) -> Verbs {
        Verbs(self.0 & !Verbs::from_iter(verbs.iter().copied()).0)
    }

    pub fn includes(self, other: Verbs) -> bool {
        self.with(other) == self
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Verb> + Clone {
        Verb::ALL.iter().copied().filter(move |&verb| self.contains(verb))
    }
}

impl FromIterator<Verb> for Verbs {
    fn from_iter<I: IntoIterator<Item = Verb>>(verbs: I) -> Verbs {
        Verbs(verbs.into_iter().fold(0, |bits, verb| bits | 1 << verb as u32))
    }
}

impl From<Vec<Verb>> for Verbs {
    fn from(verbs: Vec<Verb>) -> Verbs {
        verbs.into_iter().collect()
    }
}

impl From<Verbs> for Vec<Verb> {
    fn from(verbs: Verbs) -> Vec<Verb> {
        verbs.iter().collect()
    }
}
