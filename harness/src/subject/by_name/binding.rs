//! How a class is used as a filter, and the parts of that which the user has settled.

use super::call::{Call, Owner, Variable, callee_of};
use super::names::Op;
use crate::error::{Error, Result};
use bloomcheck_oracle::Sizing;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use strum::{Display, EnumIter, EnumString, IntoEnumIterator, VariantNames};

#[derive(Clone, Copy, Default, PartialEq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum KeyType {
    #[default]
    Text,
    Bytes,
    Integer,
}

/// What a result or an error may mean.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Signal {
    /// An add took its key.
    Added,
    /// An add found its key there already, so the key is held.
    Already,
    /// An add did not take its key.
    Full,
    /// A remove did not find its key.
    Absent,
    /// The constructor does not take this size.
    Unsupported,
    /// The error is a fault, though the library raised it on purpose.
    Crash,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Switch {
    Grows,
    Duplicates,
    RemoveAbsent,
    Parallel,
}

/// The results, and the texts to look for in errors, that have one meaning.
pub(super) type Words = BTreeSet<String>;

#[derive(Clone, Default)]
pub(super) struct Binding {
    pub calls: BTreeMap<Op, Call>,
    pub keys: KeyType,
    /// A signal has no words only where the user has said `none`.
    pub signals: BTreeMap<Signal, Words>,
    /// Words of `added` and `already` that might also stand for a refusal.
    pub unsettled: Words,
    /// Those that apply to this kind of filter.
    pub switches: BTreeMap<Switch, bool>,
}

impl Binding {
    pub fn with(&self, op: Op, call: &Call) -> Binding {
        let mut binding = self.clone();
        binding.calls.insert(op, call.clone());
        binding
    }

    pub fn has(&self, op: Op) -> bool {
        self.calls.contains_key(&op)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.calls.values().any(|call| call.uses(variable))
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches.get(&switch) == Some(&true)
    }

    pub fn words(&self, signal: Signal) -> impl Iterator<Item = &str> {
        self.signals.get(&signal).into_iter().flatten().map(String::as_str)
    }

    /// Whether a word of `full` is one of `added` or `already` too.
    pub fn also_means_held(&self, word: &str) -> bool {
        self.words(Signal::Added).chain(self.words(Signal::Already)).any(|held| held == word)
    }

    pub fn sizing(&self) -> Sizing {
        match (self.uses(Variable::M) || self.uses(Variable::K), self.uses(Variable::Rate)) {
            (true, _) => Sizing::Shape,
            (_, true) => Sizing::Rate,
            _ => Sizing::Capacity,
        }
    }

    /// The protocol's `hello`, less its list of ops.
    pub fn hello(&self, name: &str) -> Map<String, Value> {
        let mut fields =
            vec![("name".into(), json!(name)), ("sizing".into(), json!(self.sizing()))];
        if !self.has(Op::Remove) {
            let family = if self.has(Op::Build) { "static" } else { "insert-only" };
            fields.push(("family".into(), json!(family)));
        }
        if self.keys == KeyType::Integer {
            fields.push(("keys".into(), json!("integer")));
        }
        let switches = self.switches.iter().filter(|(switch, _)| **switch != Switch::Parallel);
        fields.into_iter().chain(switches.map(|(name, on)| (name.to_string(), json!(on)))).collect()
    }

    /// Each part as `--bind` takes it.
    pub fn parts(&self, class: &str) -> Vec<String> {
        let calls = self.calls.iter().map(|(op, call)| format!("{op}={}", call.show(class)));
        let signals = self.signals.keys().map(|&signal| match Vec::from_iter(self.words(signal)) {
            words if words.is_empty() => format!("{signal}=none"),
            words => format!("{signal}={}", words.join("|")),
        });
        let switches = self.switches.iter().map(|(switch, is_on)| format!("{switch}={is_on}"));
        calls.chain([format!("keys={}", self.keys)]).chain(signals).chain(switches).collect()
    }
}

/// What `--bind` says of one call.
#[derive(PartialEq)]
pub(super) enum Choice {
    /// The op is left out.
    None,
    /// The arguments are still to be guessed.
    Named(String),
    Exact(Call),
}

/// The `--bind` flags.
#[derive(Default)]
pub(super) struct Given {
    pub calls: BTreeMap<Op, Choice>,
    pub keys: Option<KeyType>,
    pub signals: BTreeMap<Signal, Words>,
    pub switches: BTreeMap<Switch, bool>,
}

impl Given {
    pub fn parse(flags: &[String], class: &str) -> Result<Given> {
        let mut given = Given::default();
        for flag in flags {
            let read = given.read(flag, class);
            read.map_err(|cause| Error::Usage(format!("--bind {flag:?}: {cause}")))?;
        }
        Ok(given)
    }

    fn read(&mut self, flag: &str, class: &str) -> Result<(), String> {
        let (part, how) = flag.split_once('=').map_or((flag, ""), |(p, h)| (p.trim(), h.trim()));
        if how.is_empty() {
            return Err("expected PART=HOW, such as add=insert".into());
        } else if let Ok(op) = part.parse() {
            let usual = if matches!(op, Op::New | Op::Load) { Owner::Class } else { Owner::Filter };
            let choice = match how {
                "none" if matches!(op, Op::New | Op::Has) => Err("every filter needs it")?,
                "none" => Choice::None,
                _ if how.contains('(') => Choice::Exact(Call::parse(how, class, usual)?),
                _ => Choice::Named(callee_of(how, class)?.1.into()),
            };
            self.calls.insert(op, choice);
        } else if let Ok(signal) = part.parse() {
            let words = how.split('|').map(str::trim).filter(|&w| !w.is_empty() && w != "none");
            self.signals.entry(signal).or_default().extend(words.map(|word| match word {
                "None" | "undefined" => "null".into(),
                "True" | "False" => word.to_lowercase(),
                _ => word.into(),
            }));
        } else if let Ok(switch) = part.parse() {
            let is_on = how.to_lowercase().parse().map_err(|_| "expected true or false")?;
            self.switches.insert(switch, is_on);
        } else if part == "keys" {
            self.keys = Some(how.parse().map_err(|_| "expected text, bytes or integer")?);
        } else {
            let ops = Vec::from_iter(Op::iter().map(|op| op.to_string())).join(", ");
            let others = [Signal::VARIANTS, Switch::VARIANTS].concat().join(", ");
            return Err(format!("the parts are {ops}, keys, {others}"));
        }
        Ok(())
    }

    pub fn denies(&self, signal: Signal) -> bool {
        self.signals.get(&signal).is_some_and(Words::is_empty)
    }

    /// Whether the user has named a method for it.
    pub fn names(&self, op: Op) -> bool {
        self.calls.get(&op).is_some_and(|choice| *choice != Choice::None)
    }
}

/// The flag, ready to paste into a shell.
pub(super) fn flag(part: impl Display, how: &str) -> String {
    let text = format!("{part}={how}");
    match text.chars().all(|c| c.is_alphanumeric() || "=._-".contains(c)) {
        true => format!("--bind {text}"),
        false => format!("--bind '{}'", text.replace('\'', r"'\''")),
    }
}
