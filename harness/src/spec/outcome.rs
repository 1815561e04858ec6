//! The result of one op.

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use strum::VariantArray;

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

    pub fn of_optional(went_through: bool) -> Outcome {
        if went_through { Outcome::Done } else { Outcome::Refused }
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
