//! How a class is used as a filter, and the parts of that which the user has settled.

use super::call::{Call, Owner, Variable, callee_of};
use super::names::Op;
use crate::error::{Error, Result};
use crate::spec;
use bloomcheck_oracle::Sizing;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use strum::{Display, EnumIter, EnumString, IntoEnumIterator, VariantNames};

/// In the order in which they are tried.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum KeyType {
    #[default]
    Text,
    Bytes,
    /// Bytes, but only those of a text.
    Utf8,
    Integer,
}

impl KeyType {
    /// The type in which the protocol sends such a key.
    pub fn sent_as(self) -> spec::KeyType {
        match self {
            KeyType::Text | KeyType::Utf8 => spec::KeyType::Text,
            KeyType::Bytes => spec::KeyType::Bytes,
            KeyType::Integer => spec::KeyType::Integer,
        }
    }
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
    /// Several filters can exist at once.
    Use,
}

/// The results, and the texts to look for in errors, that have one meaning.
pub(super) type Words = BTreeSet<String>;

#[derive(Clone, Default)]
pub(super) struct Binding {
    pub calls: BTreeMap<Op, Call>,
    pub keys: KeyType,
    pub other_keys: Vec<KeyType>,
    /// An altered pickle may do anything at all, which is no fault of the library's.
    pub loads_a_pickle: bool,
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

    pub fn is_off(&self, switch: Switch) -> bool {
        self.switches.get(&switch) == Some(&false)
    }

    pub fn key_types(&self) -> impl Iterator<Item = KeyType> {
        [self.keys].into_iter().chain(self.other_keys.iter().copied())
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
        let types = Vec::from_iter(self.key_types().map(KeyType::sent_as));
        if types[0] != spec::KeyType::Text {
            fields.push(("keys".into(), json!(types[0])));
        }
        if types.len() > 1 {
            fields.push(("other_keys".into(), json!(types[1..])));
        }
        if self.loads_a_pickle {
            fields.push(("altered_files".into(), json!(false)));
        }
        let is_an_op = |switch| matches!(switch, Switch::Parallel | Switch::Use);
        let switches = self.switches.iter().filter(|(switch, _)| !is_an_op(**switch));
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
        let keys = Vec::from_iter(self.key_types().map(|keys| keys.to_string())).join("|");
        calls.chain([format!("keys={keys}")]).chain(signals).chain(switches).collect()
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
    pub keys: Vec<KeyType>,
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
            let types = how.split('|').map(|name| name.trim().parse()).collect::<Result<_, _>>();
            self.keys = types.map_err(|_| "expected text, bytes, utf8 or integer")?;
            if self.keys.iter().skip(1).any(|&keys| keys == KeyType::Utf8) {
                return Err("utf8 can only come first".into());
            }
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
