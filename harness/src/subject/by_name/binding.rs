//! How a class is used as a filter, and the parts of that which the user has settled.

use super::call::{Call, Owner, callee_of};
use crate::error::{Error, Result};
use bloomcheck_oracle::Sizing;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The parts that are calls, in the order in which they are shown.
pub(super) const CALLS: [&str; 14] = [
    "new",
    "build",
    "add",
    "has",
    "remove",
    "merge",
    "clear",
    "compact",
    "save",
    "load",
    "len",
    "bytes",
    "counters",
    "positions",
];
/// The parts that list results, and words of an error.
const SIGNALS: [&str; 3] = ["full", "already", "absent"];
const SWITCHES: [&str; 4] = ["grows", "duplicates", "remove_absent", "parallel"];
pub(super) const KEY_TYPES: [&str; 3] = ["text", "bytes", "integer"];
/// A signal that is one of these is a result, and is not looked for in errors.
pub(super) const RESULTS: [&str; 8] =
    ["true", "false", "null", "0", "1", "positive", "negative", "object"];

#[derive(Clone, Debug, Default)]
pub(super) struct Binding {
    pub calls: BTreeMap<&'static str, Call>,
    pub keys: &'static str,
    /// How an add says that it did not take the key.
    pub full: Vec<String>,
    /// How it says that the key seemed to be there. A lookup then tells whether it is.
    pub already: Vec<String>,
    /// How a remove says that the key was not there.
    pub absent: Vec<String>,
    /// Some of those words are results: strings, or members of an enum.
    pub has_statuses: bool,
    pub grows: bool,
    pub duplicates: bool,
    pub remove_absent: bool,
    pub parallel: bool,
}

impl Binding {
    pub fn with(&self, op: &'static str, call: &Call) -> Binding {
        let mut binding = self.clone();
        binding.calls.insert(op, call.clone());
        binding
    }

    pub fn has(&self, op: &str) -> bool {
        self.calls.contains_key(op)
    }

    pub fn sizing(&self) -> Sizing {
        let uses = |variable| self.calls.values().any(|call| call.uses(variable));
        match (uses("m") || uses("k"), uses("rate")) {
            (true, _) => Sizing::Shape,
            (_, true) => Sizing::Rate,
            _ => Sizing::Capacity,
        }
    }

    /// What the interpreter needs to make the calls.
    pub fn to_json(&self) -> Value {
        let Binding { calls, keys, full, already, absent, .. } = self;
        json!({
            "calls": calls, "keys": keys, "results": RESULTS,
            "full": full, "already": already, "absent": absent,
        })
    }

    /// The fields of `hello` that differ from the protocol's defaults.
    pub fn hello(&self, name: &str) -> Vec<(&'static str, Value)> {
        let family = if self.has("build") { "static" } else { "insert-only" };
        let fields = [
            (true, "name", json!(name)),
            (true, "sizing", json!(self.sizing())),
            (!self.has("remove"), "family", json!(family)),
            (self.grows, "grows", json!(true)),
            (self.keys == "integer", "keys", json!("integer")),
            (!self.duplicates, "duplicates", json!(false)),
            (!self.remove_absent && self.has("remove"), "remove_absent", json!(false)),
        ];
        fields.into_iter().filter(|field| field.0).map(|(_, name, value)| (name, value)).collect()
    }

    /// Each part that applies, as `--bind` takes it.
    pub fn parts(&self, class: &str) -> Vec<(&'static str, String)> {
        let calls = CALLS.iter().filter_map(|&op| Some((op, self.calls.get(op)?.show(class))));
        let signals = SIGNALS.into_iter().zip([&self.full, &self.already, &self.absent]);
        let signals = signals.filter(|(_, words)| !words.is_empty());
        let switches = [
            (self.has("add"), self.grows),
            (true, self.duplicates),
            (self.has("remove"), self.remove_absent),
            (self.parallel, true),
        ];
        let switches = SWITCHES.into_iter().zip(switches).filter(|(_, (applies, _))| *applies);
        calls
            .chain([("keys", self.keys.into())])
            .chain(signals.map(|(part, words)| (part, words.join("|"))))
            .chain(switches.map(|(part, (_, is_on))| (part, is_on.to_string())))
            .collect()
    }
}

/// What `--bind` says of one call.
#[derive(Clone, Debug, PartialEq)]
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
    pub calls: BTreeMap<&'static str, Choice>,
    pub signals: BTreeMap<&'static str, Vec<String>>,
    pub switches: BTreeMap<&'static str, bool>,
    pub keys: Option<&'static str>,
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
        let among = |names: &[&'static str], text| names.iter().copied().find(|&name| name == text);
        if how.is_empty() {
            return Err("expected PART=HOW, such as add=insert".into());
        } else if let Some(op) = among(&CALLS, part) {
            let usual = if matches!(op, "new" | "load") { Owner::Class } else { Owner::Filter };
            let choice = match how {
                "none" if matches!(op, "new" | "has") => return Err("every filter needs it".into()),
                "none" => Choice::None,
                _ if how.contains('(') => Choice::Exact(Call::parse(how, class, usual)?),
                _ => Choice::Named(callee_of(how, class)?.1.into()),
            };
            self.calls.insert(op, choice);
        } else if let Some(signal) = among(&SIGNALS, part) {
            let words = how.split('|').map(str::trim).filter(|&w| !w.is_empty() && w != "none");
            let spelt = |word| match word {
                "None" | "undefined" => "null".into(),
                "True" | "False" => str::to_lowercase(word),
                _ => word.into(),
            };
            self.signals.insert(signal, words.map(spelt).collect());
        } else if let Some(switch) = among(&SWITCHES, part) {
            let is_on = how.to_lowercase().parse().map_err(|_| "expected true or false")?;
            self.switches.insert(switch, is_on);
        } else if part == "keys" {
            self.keys = Some(among(&KEY_TYPES, how).ok_or("expected text, bytes or integer")?);
        } else {
            let parts = [&CALLS[..], &["keys"], &SIGNALS, &SWITCHES].concat();
            return Err(format!("the parts are {}", parts.join(", ")));
        }
        Ok(())
    }

    /// Whether the user has named a method for it.
    pub fn names(&self, op: &str) -> bool {
        self.calls.get(op).is_some_and(|choice| *choice != Choice::None)
    }
}

/// The flag, ready to paste into a shell.
pub(super) fn flag(part: &str, how: &str) -> String {
    let text = format!("{part}={how}");
    match text.chars().all(|c| c.is_alphanumeric() || "=._-".contains(c)) {
        true => format!("--bind {text}"),
        false => format!("--bind '{}'", text.replace('\'', r"'\''")),
    }
}
