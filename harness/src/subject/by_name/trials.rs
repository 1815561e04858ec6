//! Tries a binding on the class, in an interpreter that may crash or hang at any wrong guess.

use super::binding::Binding;
use super::call::is_name;
use crate::error::{Error, Result};
use crate::spec::Key;
use crate::subject::adapter::conversation::Conversation;
use crate::subject::{Adapter, Stop};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ops::Range;

/// Not zero, so that a loader which needs the seed is seen to.
const SEED: u32 = 7;

/// What the interpreter says of the class.
#[derive(Deserialize)]
pub(super) struct Class {
    /// Its package and version, or else its module.
    pub library: String,
    /// The constructor, which has no name, and the static methods.
    pub makers: Vec<Member>,
    /// It has code of its own for pickle.
    #[serde(default)]
    pub supports_builtin: bool,
    #[serde(default)]
    pub origin: Origin,
}

/// How JavaScript source gets at the class.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Origin {
    pub specifier: String,
    pub is_required: bool,
    /// From the module to the class, such as `.default.Filter`.
    pub path: String,
    /// It is no arrow function.
    pub needs_new: bool,
}

#[derive(Clone, Deserialize)]
pub(super) struct Member {
    pub name: String,
    pub callable: bool,
    /// `None` if the signature is hidden.
    pub params: Option<Vec<Param>>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Param {
    pub name: String,
    pub optional: bool,
    /// It can only be passed by name.
    pub keyword: bool,
}

impl Member {
    pub fn show(&self, class: &str) -> String {
        let name = if self.name.is_empty() { class } else { &self.name };
        let param = |p: &Param| format!("{}{}", p.name, if p.optional { "=..." } else { "" });
        let params = self.params.as_ref().map(|all| all.iter().map(param).collect::<Vec<_>>());
        format!("{name}({})", params.map_or("?".into(), |params| params.join(", ")))
    }
}

/// The answer to one step.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Said {
    pub value: Value,
    /// `Class: message`.
    pub error: Option<String>,
    /// The error's class is the library's own.
    pub own: bool,
    /// The interpreter crashed or hung, at this step or another on the same line.
    pub halted: bool,
}

impl Said {
    /// The kind of result of an add, lookup or remove. Empty after an error.
    pub fn token(&self) -> &str {
        self.value.as_str().unwrap_or("")
    }

    pub fn is_yes(&self) -> bool {
        matches!(self.token(), "true" | "1" | "positive")
    }
}

/// The share of lookups that said yes.
pub(super) fn share(answers: &[Said]) -> f64 {
    answers.iter().filter(|said| said.is_yes()).count() as f64 / answers.len().max(1) as f64
}

pub(super) fn first_error<'a>(groups: impl IntoIterator<Item = &'a Vec<Said>>) -> Option<String> {
    let error = groups.into_iter().flatten().find_map(|said| said.error.as_deref())?;
    Some(error.lines().next().unwrap_or("").chars().take(200).collect())
}

/// The params of a `new`. A binding takes those that it needs.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub capacity: u64,
    pub rate: f64,
    pub m: u64,
    pub k: u64,
}

/// Steps whose answers are wanted together. Keys are known by their numbers.
pub(super) enum Steps {
    New(Size),
    /// Adds, or a build.
    Fill(Range<u64>),
    Each(&'static str, Range<u64>),
    Merge(Range<u64>),
    Once(&'static str),
}

impl Steps {
    fn to_json(&self, binding: &Binding) -> Vec<Value> {
        let keys = |numbers: &Range<u64>| numbers.clone().map(|number| key(number, binding.keys));
        let each = |op, numbers| keys(numbers).map(|key| json!([op, key])).collect();
        let all = |op, numbers| vec![json!([op, keys(numbers).collect::<Vec<_>>()])];
        match self {
            Steps::New(Size { capacity, rate, m, k }) => vec![json!([
                "new",
                { "capacity": capacity, "rate": rate, "m": m, "k": k, "seed": SEED }
            ])],
            Steps::Fill(numbers) if binding.has("build") => all("build", numbers),
            Steps::Fill(numbers) => each("add", numbers),
            Steps::Each(op, numbers) => each(op, numbers),
            Steps::Merge(numbers) => all("merge", numbers),
            Steps::Once(op) => vec![json!([op, null])],
        }
    }
}

/// Text has one length and no digits, so that a class which wants bytes or hex is seen to.
fn key(number: u64, key_type: &str) -> String {
    let item = Key::hashed(number).item().expect("it is an item");
    match key_type {
        "integer" => item.to_string(),
        _ => item.to_be_bytes().iter().map(|byte| char::from(b'g' + byte % 20)).collect(),
    }
}

pub(super) struct Trials {
    adapter: Adapter,
    conversation: Option<Conversation>,
    /// How often the interpreter has crashed or hung.
    pub halts: usize,
}

impl Trials {
    pub fn start(adapter: Adapter) -> Result<(Trials, Class)> {
        let mut trials = Trials { adapter, conversation: None, halts: 0 };
        let mut class: Class = serde_json::from_value(trials.connect()?).map_err(garbled)?;
        class.makers.retain(|maker| maker.name.is_empty() || is_name(&maker.name));
        Ok((trials, class))
    }

    fn connect(&mut self) -> Result<Value> {
        let program = self.adapter.command[0].to_string_lossy();
        let mut conversation = Conversation::start(&self.adapter).map_err(|cause| {
            Error::Subject(format!("`{program}` did not start; is it on the PATH? {cause}"))
        })?;
        let line = json!([Binding::default().to_json(), [["class", null]]]).to_string();
        let answer = conversation.ask(&line).map_err(|stop| match stop {
            Stop::Error(error) => error,
            stop => Error::Subject(format!("the class did not load: {}", stop.message())),
        })?;
        self.conversation = Some(conversation);
        match serde_json::from_slice::<[Said; 1]>(&answer).map_err(garbled)? {
            [Said { error: Some(error), .. }] => Err(Error::Subject(error)),
            [said] => Ok(said.value),
        }
    }

    /// The answers to each group. The filter lasts until the next `new`, unless the interpreter halts.
    pub fn run<const N: usize>(
        &mut self,
        binding: &Binding,
        groups: [Steps; N],
    ) -> Result<[Vec<Said>; N]> {
        if self.conversation.is_none() {
            self.connect()?;
        }
        let groups = groups.map(|group| group.to_json(binding));
        let line = json!([binding.to_json(), groups.concat()]).to_string();
        let (answers, rest) = match self.conversation.as_mut().expect("it is open").ask(&line) {
            Ok(answer) => (serde_json::from_slice(&answer).map_err(garbled)?, Said::default()),
            Err(Stop::Error(error)) => return Err(error),
            Err(stop) => {
                (self.conversation, self.halts) = (None, self.halts + 1);
                (Vec::new(), Said { error: Some(stop.message()), halted: true, ..Said::default() })
            }
        };
        let mut answers = answers.into_iter().chain(std::iter::repeat(rest));
        Ok(groups.map(|group| answers.by_ref().take(group.len()).collect()))
    }
}

pub(super) fn garbled(cause: serde_json::Error) -> Error {
    Error::Subject(format!("the interpreter's answer is garbled; does the library print? {cause}"))
}
