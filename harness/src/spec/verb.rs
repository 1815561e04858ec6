//! The table of ops. Parsing, the protocol, fair use, generation and diagnosis all read it.

use super::Cause;
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use strum::{EnumString, IntoStaticStr, VariantArray};

/// An op without its keys. Earlier is simpler, to the minimiser. A new one goes last, since a
/// fuzzer's saved inputs name them by number.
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
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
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
    /// Saves the filter, and loads it into a new one in the same process.
    Save,
    /// The same, into another process.
    Restart,
    /// The same, into the other side of a pair.
    Transfer,
    /// Begins from bytes that were saved earlier.
    Load,
    /// Each of these begins a thread, and `Join` waits for them all. A file nests their ops instead.
    Parallel,
    Join,
    Bulk,
}

pub(crate) struct Row {
    pub takes: Takes,
    pub gives: Gives,
    pub effect: Effect,
    /// What a loss is put down to, if it does not happen without this op.
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Takes {
    Nothing,
    Key,
    Keys,
    /// Saved bytes, and the keys that they hold.
    Snapshot,
    Threads,
    /// Keys by their numbers.
    Range,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gives {
    OneOf(&'static [Outcome]),
    /// In a case, the op is run only to see that it answers.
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
}

impl Verb {
    pub const ALL: &[Verb] = Verb::VARIANTS;

    #[rustfmt::skip]
    #[inline(always)]
    pub const fn row(self) -> Row {
        use {Effect::*, Gives::*, Outcome::*, Takes::*};
        let (takes, gives, effect, cause) = match self {
            Verb::Add       => (Key,     OneOf(&[Added, Refused]),          Adds,    Cause::Add),
            Verb::Remove    => (Key,     OneOf(&[Removed, Absent, Unsaid]), Removes, Cause::Unknown),
            Verb::Has       => (Key,     OneOf(&[Yes, No]),                 Reads,   Cause::Unknown),
            Verb::Reload    => (Nothing, OneOf(&[Done]),                    Keeps,   Cause::Reload),
            Verb::Compact   => (Nothing, OneOf(&[Done]),                    Keeps,   Cause::Compact),
            Verb::Merge     => (Keys,    OneOf(&[Done, Refused]),           Adds,    Cause::Merge),
            Verb::Len       => (Nothing, Number,                            Reads,   Cause::Unknown),
            Verb::Counters  => (Nothing, Numbers,                           Reads,   Cause::Unknown),
            Verb::Positions => (Key,     Numbers,                           Reads,   Cause::Unknown),
            Verb::Clear     => (Nothing, OneOf(&[Done]),                    Clears,  Cause::Clear),
            Verb::Build     => (Keys,    OneOf(&[Done, Refused]),           Adds,    Cause::Build),
            Verb::Bytes     => (Nothing, Number,                            Reads,   Cause::Unknown),
            Verb::Save      => (Nothing, OneOf(&[Done, Refused]),           Keeps,   Cause::Reload),
            Verb::Restart   => (Nothing, OneOf(&[Done, Refused]),           Keeps,   Cause::Restart),
            Verb::Transfer  => (Nothing, OneOf(&[Done, Refused]),           Keeps,   Cause::Transfer),
            Verb::Load      => (Snapshot, OneOf(&[Done, Refused]),          Adds,    Cause::Transfer),
            Verb::Parallel  => (Threads, OneOf(&[Done]),                    Reads,   Cause::Race),
            Verb::Join      => (Threads, OneOf(&[Done]),                    Reads,   Cause::Race),
            Verb::Bulk      => (Range,   Numbers,                           Reads,   Cause::Unknown),
        };
        Row { takes, gives, effect, cause }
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

    /// Whether a filter reads saved bytes in it.
    pub fn loads(self) -> bool {
        (Verb::Save..=Verb::Load).contains(&self)
    }
}

/// A set of verbs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Verbs(u32);

impl Verbs {
    pub fn contains(self, verb: Verb) -> bool {
        self.0 >> verb as u32 & 1 == 1
    }

    pub fn set(&mut self, verb: Verb, is_in: bool) {
        self.0 = self.0 & !(1 << verb as u32) | u32::from(is_in) << verb as u32;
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

/// What a filter answered to one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub(crate) enum Outcome {
    Added,
    Refused,
    Removed,
    Absent,
    /// A remove, on a filter that does not say what came of it.
    Unsaid,
    Yes,
    No,
    /// An optional op went through.
    Done,
    /// A thread left out a remove, since its add was refused.
    Skipped,
}

impl Outcome {
    pub fn of_add(added: bool) -> Outcome {
        if added { Outcome::Added } else { Outcome::Refused }
    }

    pub fn of_remove(removed: Option<bool>) -> Outcome {
        removed.map_or(Outcome::Unsaid, |yes| if yes { Outcome::Removed } else { Outcome::Absent })
    }

    pub fn of_has(present: bool) -> Outcome {
        if present { Outcome::Yes } else { Outcome::No }
    }

    /// As it is written in JSON.
    pub fn json(self) -> &'static str {
        [
            "\"added\"",
            "\"refused\"",
            "\"removed\"",
            "\"absent\"",
            "null",
            "true",
            "false",
            "\"ok\"",
            "\"skipped\"",
        ][self as usize]
    }

    /// The result that is written as this string.
    pub fn of_word(word: &str) -> Option<Outcome> {
        let unquoted = |json: &'static str| json.strip_prefix('"')?.strip_suffix('"');
        Outcome::VARIANTS.iter().copied().find(|outcome| unquoted(outcome.json()) == Some(word))
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Outcome::Unsaid => out.serialize_unit(),
            Outcome::Yes | Outcome::No => out.serialize_bool(*self == Outcome::Yes),
            _ => out.serialize_str(self.json().trim_matches('"')),
        }
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
        let json = Value::deserialize(input)?.to_string();
        let outcome = Outcome::VARIANTS.iter().copied().find(|outcome| outcome.json() == json);
        outcome.ok_or_else(|| D::Error::custom(format!("{json} is not the result of an op")))
    }
}
