//! Ops and their results.

use super::{Key, MAX_OPS};
use serde::de::{Deserializer, Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Add(Key),
    Remove(Key),
    Has(Key),
    Reload,
    Compact,
    /// Merges in a second filter that holds these keys.
    Merge(Arc<[Key]>),
}

/// An op without its keys. The order is the minimiser's: earlier is simpler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Verb {
    Add,
    Remove,
    Has,
    Reload,
    Compact,
    Merge,
}

/// An op, run one or more times in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub op: Op,
    pub times: u32,
}

/// What a filter answered to one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outcome {
    Added,
    Refused,
    Removed,
    Absent,
    /// A remove, on a filter that does not say what came of it.
    Unsaid,
    Yes,
    No,
    /// A reload, a compaction or a merge went through.
    Done,
}

impl Verb {
    const ALL: [Verb; 6] =
        [Verb::Add, Verb::Remove, Verb::Has, Verb::Reload, Verb::Compact, Verb::Merge];

    pub fn name(self) -> &'static str {
        ["add", "remove", "has", "reload", "compact", "merge"][self as usize]
    }

    pub fn named(name: &str) -> Option<Verb> {
        Verb::ALL.into_iter().find(|verb| verb.name().eq_ignore_ascii_case(name))
    }
}

impl Op {
    pub fn verb(&self) -> Verb {
        match self {
            Op::Add(_) => Verb::Add,
            Op::Remove(_) => Verb::Remove,
            Op::Has(_) => Verb::Has,
            Op::Reload => Verb::Reload,
            Op::Compact => Verb::Compact,
            Op::Merge(_) => Verb::Merge,
        }
    }

    /// The key of an add, a remove or a has.
    pub fn key(&self) -> Option<&Key> {
        match self {
            Op::Add(key) | Op::Remove(key) | Op::Has(key) => Some(key),
            _ => None,
        }
    }

    pub fn keys(&self) -> &[Key] {
        match self {
            Op::Merge(keys) => keys,
            _ => self.key().map_or(&[], std::slice::from_ref),
        }
    }

    pub fn times(self, times: u32) -> Step {
        Step { op: self, times }
    }

    /// `None` if `rename` drops the op's one key. A merge stays, with the keys that are left.
    pub fn map_keys(&self, mut rename: impl FnMut(&Key) -> Option<Key>) -> Option<Op> {
        match self {
            Op::Add(key) => rename(key).map(Op::Add),
            Op::Remove(key) => rename(key).map(Op::Remove),
            Op::Has(key) => rename(key).map(Op::Has),
            Op::Merge(keys) => Some(Op::Merge(keys.iter().filter_map(rename).collect())),
            Op::Reload | Op::Compact => Some(self.clone()),
        }
    }

    /// Reads what follows the op's name in a JSON array.
    pub fn read_arguments<'de, A: SeqAccess<'de>>(
        verb: Verb,
        rest: &mut A,
    ) -> Result<Op, A::Error> {
        let missing = || A::Error::custom(format!("`{}` lacks its key", verb.name()));
        Ok(match verb {
            Verb::Add => Op::Add(rest.next_element()?.ok_or_else(missing)?),
            Verb::Remove => Op::Remove(rest.next_element()?.ok_or_else(missing)?),
            Verb::Has => Op::Has(rest.next_element()?.ok_or_else(missing)?),
            Verb::Merge => Op::Merge(rest.next_element::<Vec<Key>>()?.ok_or_else(missing)?.into()),
            Verb::Reload => Op::Reload,
            Verb::Compact => Op::Compact,
        })
    }

    /// The op as JSON, with keys as strings if asked.
    pub fn to_json(&self, as_text: bool) -> Vec<Value> {
        let json =
            |key: &Key| if as_text { key.to_string().into() } else { serde_json::json!(key) };
        let argument = match self {
            Op::Merge(keys) => Some(keys.iter().map(json).collect()),
            _ => self.key().map(json),
        };
        [self.verb().name().into()].into_iter().chain(argument).collect()
    }
}

/// Appends a step, joining it to the last one if they have the same op.
pub(crate) fn push_step(steps: &mut Vec<Step>, step: Step) {
    match steps.last_mut() {
        Some(last) if last.op == step.op => last.times += step.times,
        _ if step.times > 0 => steps.push(step),
        _ => {}
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Step, D::Error> {
        input.deserialize_seq(StepVisitor)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = Step;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"an op such as ["add", 7] or ["add", 7, 3]"#)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Step, A::Error> {
        let name: String =
            parts.next_element()?.ok_or_else(|| A::Error::custom("the op is empty"))?;
        let verb = Verb::named(&name).ok_or_else(|| {
            A::Error::custom(format!(
                "unknown op {name:?}; the ops are {}",
                Verb::ALL.map(Verb::name).join(", ")
            ))
        })?;
        let op = Op::read_arguments(verb, &mut parts)?;
        let count: Option<Value> =
            if op.keys().is_empty() { None } else { parts.next_element()? };
        let times = match count.as_ref().map_or(Some(1), Value::as_u64) {
            Some(times @ 1..=MAX_OPS) => times as u32,
            _ => {
                let count = count.unwrap_or_default();
                let cause = format!(
                    "the repeat count is {count}, but must be from 1 to the limit of {MAX_OPS} ops"
                );
                return Err(A::Error::custom(cause));
            }
        };
        match parts.next_element::<IgnoredAny>()? {
            None => Ok(op.times(times)),
            Some(_) => Err(A::Error::custom(format!("`{}` has too many elements", verb.name()))),
        }
    }
}

impl Outcome {
    pub fn of_remove(removed: Option<bool>) -> Outcome {
        removed.map_or(
            Outcome::Unsaid,
            |removed| if removed { Outcome::Removed } else { Outcome::Absent },
        )
    }

    pub fn of_has(present: bool) -> Outcome {
        if present { Outcome::Yes } else { Outcome::No }
    }

    /// As it is written in JSON.
    pub fn json(self) -> &'static str {
        ["\"added\"", "\"refused\"", "\"removed\"", "\"absent\"", "null", "true", "false", "\"ok\""]
            [self as usize]
    }

    /// The result that is written as this string.
    pub fn of_word(word: &str) -> Option<Outcome> {
        let words =
            [Outcome::Added, Outcome::Refused, Outcome::Removed, Outcome::Absent, Outcome::Done];
        words.into_iter().find(|outcome| outcome.word() == word)
    }

    fn word(self) -> &'static str {
        let json = self.json();
        &json[1..json.len() - 1]
    }

    /// Whether an op of this kind can have this result.
    pub fn answers(self, verb: Verb) -> bool {
        use Outcome::*;
        match verb {
            Verb::Add => matches!(self, Added | Refused),
            Verb::Remove => matches!(self, Removed | Absent | Unsaid),
            Verb::Has => matches!(self, Yes | No),
            Verb::Reload | Verb::Compact => self == Done,
            Verb::Merge => matches!(self, Done | Refused),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Outcome::Unsaid => out.serialize_unit(),
            Outcome::Yes | Outcome::No => out.serialize_bool(*self == Outcome::Yes),
            _ => out.serialize_str(self.word()),
        }
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
        let value = Value::deserialize(input)?;
        let outcome = match &value {
            Value::Null => Some(Outcome::Unsaid),
            Value::Bool(present) => Some(Outcome::of_has(*present)),
            other => other.as_str().and_then(Outcome::of_word),
        };
        outcome.ok_or_else(|| D::Error::custom(format!("{value} is not the result of an op")))
    }
}
