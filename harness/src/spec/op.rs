//! An op with its keys, and how it is written.

use super::{Key, MAX_OPS, Takes, Verb};
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;
use std::fmt;
use std::sync::Arc;

/// The keys of a list that a message shows.
const KEYS_SHOWN: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Add(Key),
    Remove(Key),
    Has(Key),
    /// With as many keys as its verb takes.
    Optional(Verb, Arc<[Key]>),
}

/// An op, run one or more times in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub op: Op,
    pub times: u32,
}

impl Op {
    pub fn new(verb: Verb, keys: &[Key]) -> Op {
        match verb {
            Verb::Add => Op::Add(keys[0].clone()),
            Verb::Remove => Op::Remove(keys[0].clone()),
            Verb::Has => Op::Has(keys[0].clone()),
            _ => Op::Optional(verb, keys.into()),
        }
    }

    pub fn positions(key: &Key) -> Op {
        Op::new(Verb::Positions, std::slice::from_ref(key))
    }

    pub fn verb(&self) -> Verb {
        match self {
            Op::Add(_) => Verb::Add,
            Op::Remove(_) => Verb::Remove,
            Op::Has(_) => Verb::Has,
            Op::Optional(verb, _) => *verb,
        }
    }

    /// The key of an add, a remove or a has.
    pub fn key(&self) -> Option<&Key> {
        match self {
            Op::Add(key) | Op::Remove(key) | Op::Has(key) => Some(key),
            Op::Optional(..) => None,
        }
    }

    pub fn keys(&self) -> &[Key] {
        match self {
            Op::Add(key) | Op::Remove(key) | Op::Has(key) => std::slice::from_ref(key),
            Op::Optional(_, keys) => keys,
        }
    }

    pub fn times(self, times: u32) -> Step {
        Step { op: self, times }
    }

    /// `None` if `rename` drops the op's one key. An op on a list stays, with the keys that are left.
    pub fn map_keys(&self, mut rename: impl FnMut(&Key) -> Option<Key>) -> Option<Op> {
        Some(match self.verb().row().takes {
            Takes::Key => Op::new(self.verb(), &[rename(&self.keys()[0])?]),
            _ => Op::Optional(self.verb(), self.keys().iter().filter_map(rename).collect()),
        })
    }

    /// Reads what follows the op's name in a JSON array.
    pub fn read<'de, A: SeqAccess<'de>>(name: &str, rest: &mut A) -> Result<Op, A::Error> {
        let verb: Verb = name.parse().map_err(|_| {
            let names: Vec<_> = Verb::ALL.iter().map(|verb| verb.name()).collect();
            A::Error::custom(format!("unknown op {name:?}; the ops are {}", names.join(", ")))
        })?;
        let missing = || A::Error::custom(format!("`{}` lacks its key", verb.name()));
        Ok(match verb.row().takes {
            Takes::Nothing => Op::new(verb, &[]),
            Takes::Key => Op::new(verb, &[rest.next_element()?.ok_or_else(missing)?]),
            Takes::Keys => Op::new(verb, &rest.next_element::<Vec<_>>()?.ok_or_else(missing)?),
        })
    }

    /// The op as JSON, with keys as strings if asked.
    pub fn to_json(&self, as_text: bool) -> Vec<Value> {
        let json =
            |key: &Key| if as_text { key.to_string().into() } else { serde_json::json!(key) };
        let argument = match self.verb().row().takes {
            Takes::Keys => Some(self.keys().iter().map(json).collect()),
            _ => self.keys().first().map(json),
        };
        [self.verb().name().into()].into_iter().chain(argument).collect()
    }
}

/// `add 7`, `reload`, `merge [1, 2]`.
impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown: Vec<_> = self.keys().iter().take(KEYS_SHOWN).map(Key::brief).collect();
        let (verb, keys) = (self.verb().name(), shown.join(", "));
        match (self.verb().row().takes, self.keys().len() - shown.len()) {
            (Takes::Nothing, _) => write!(f, "{verb}"),
            (Takes::Key, _) => write!(f, "{verb} {keys}"),
            (Takes::Keys, 0) => write!(f, "{verb} [{keys}]"),
            (Takes::Keys, more) => write!(f, "{verb} [{keys} and {more} more]"),
        }
    }
}

/// `add 7`, `add 7 x15`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.times == 1 { self.op.fmt(f) } else { write!(f, "{} x{}", self.op, self.times) }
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
        let op = Op::read(&name, &mut parts)?;
        let count: Value = parts.next_element()?.unwrap_or(1.into());
        let Some(times @ 1..=MAX_OPS) = count.as_u64() else {
            return Err(A::Error::custom(format!(
                "the repeat count is {count}, but must be from 1 to the limit of {MAX_OPS} ops"
            )));
        };
        match parts.next_element::<IgnoredAny>()? {
            None => Ok(op.times(times as u32)),
            Some(_) => Err(A::Error::custom(format!("`{name}` has too many elements"))),
        }
    }
}
