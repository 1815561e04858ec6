//! The interpreter during the trials. It makes the calls that it is sent, and says what came of
//! each. Any wrong guess may crash or hang it, and then it is started again.

use super::ByName;
use super::binding::{Binding, KeyType};
use super::call::is_name;
use super::names::Op;
use crate::deadline::interrupted;
use crate::error::{Error, Result};
use crate::spec::Key;
use crate::subject::adapter::conversation::Conversation;
use crate::subject::{Adapter, Stop};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ops::{Deref, Range};
use std::time::{Duration, Instant};

/// Each line has the time limit of one op, so a slow class needs short lines.
const CALLS_IN_A_LINE: usize = 32;
/// The integer keys from this number on are large, and differ only in their lowest bits.
pub(super) const NEIGHBOURS: u64 = 1 << 40;
const TIME_BETWEEN_REPORTS: Duration = Duration::from_secs(2);

/// What the interpreter says of the class.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Description {
    /// Its package and version, or else its module.
    pub library: String,
    /// The constructor, which has no name, and the static methods.
    pub makers: Vec<Member>,
    pub has_code_for_pickle: bool,
    pub origin: Origin,
    /// Which of a package's two builds this is.
    pub note: Option<String>,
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
    pub is_callable: bool,
    /// `None` if the signature is hidden.
    pub params: Option<Vec<Param>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Param {
    pub name: String,
    pub is_optional: bool,
    /// It can only be passed by name, or as a field of an object of options.
    pub is_keyword: bool,
    /// The source has this name, but the class was not seen to read such an option.
    pub is_guessed: bool,
    /// Its default is something other than null, false or empty.
    pub has_default: bool,
    pub default_is_a_path: bool,
    /// Python's, as text.
    pub annotation: String,
}

/// What came of one call.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Said {
    /// What a binding calls this result or error.
    pub word: String,
    /// `string` or `object`, for a result that is one.
    pub kind: String,
    pub value: Value,
    /// `Class: message`.
    pub error: Option<String>,
    /// The library raised the error on purpose.
    pub is_deliberate: bool,
}

impl Said {
    pub fn is_yes(&self) -> bool {
        matches!(&*self.word, "true" | "1" | "positive")
    }
}

/// What came of each call in one step.
pub(super) struct Answers(Vec<Said>);

impl Deref for Answers {
    type Target = [Said];
    fn deref(&self) -> &[Said] {
        &self.0
    }
}

impl Answers {
    /// The share of lookups that said yes.
    pub fn share(&self) -> f64 {
        self.iter().filter(|said| said.is_yes()).count() as f64 / self.len().max(1) as f64
    }

    pub fn error(&self) -> Option<&Said> {
        self.iter().find(|said| said.error.is_some())
    }

    /// The value of the one answer, or the default after an error.
    pub fn value<T: DeserializeOwned + Default>(&self) -> T {
        T::deserialize(&self[0].value).unwrap_or_default()
    }
}

/// The params of a `new`. A binding takes those that it needs.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Size {
    pub capacity: u64,
    pub rate: f64,
    pub m: u64,
    pub k: u64,
    pub seed: u32,
}

/// Calls whose answers are wanted together. Keys are known by their numbers.
pub(super) enum Step {
    New(Size),
    /// Adds, or a build.
    Fill(Range<u64>),
    /// Adds one key so many times.
    Copies(usize),
    Each(Op, Range<u64>),
    Once(Op),
    /// An op that takes a list, with each of these keys so many times.
    List(Op, Range<u64>, usize),
    /// Goes on with the second filter of the last op that had one, or with the copy.
    Swap,
    /// Loads what was saved, and says whether Python's pickle took part.
    Unpickles,
    /// An op that takes a second filter, which holds these keys.
    WithOther(Op, Range<u64>),
    /// An op that takes a second filter, and is given the first again.
    WithItself(Op),
    /// Lists the filter's members.
    Members,
    /// Lists the signatures in which this JavaScript maker takes an object of options.
    Options(String),
}

impl Step {
    fn calls(&self, binding: &Binding) -> Vec<Value> {
        let keys = |numbers: &Range<u64>| -> Vec<_> {
            numbers.clone().map(|number| key(number, binding.keys)).collect()
        };
        let each = |op, numbers| keys(numbers).iter().map(|k| json!([op, { "key": k }])).collect();
        let call = match self {
            Step::Fill(numbers) if !binding.has(Op::Build) => return each(Op::Add, numbers),
            Step::Copies(count) => {
                return vec![json!([Op::Add, { "key": keys(&(0..1))[0] }]); *count];
            }
            Step::Each(op, numbers) => return each(*op, numbers),
            Step::Fill(numbers) => json!([Op::Build, { "keys": keys(numbers) }]),
            Step::New(size) => json!([Op::New, size]),
            Step::List(op, numbers, times) => {
                json!([op, { "keys": vec![keys(numbers); *times].concat() }])
            }
            Step::Swap => json!(["swap", {}]),
            Step::Unpickles => json!(["unpickles", {}]),
            Step::Once(op) => json!([op, {}]),
            Step::WithOther(op, numbers) => json!([op, { "other": keys(numbers) }]),
            Step::WithItself(op) => json!([op, { "itself": true }]),
            Step::Members => json!(["members", {}]),
            Step::Options(maker) => json!(["options", { "maker": maker }]),
        };
        vec![call]
    }
}

/// Text has one length and no digits, so that a class which wants bytes or hex is seen to. Bytes
/// are no UTF-8, so that a class which reads them as text is seen to.
fn key(number: u64, key_type: KeyType) -> String {
    let item = Key::hashed(number).item().expect("it is an item");
    match key_type {
        KeyType::Integer if number >= NEIGHBOURS => (u64::MAX - number).to_string(),
        KeyType::Integer => item.to_string(),
        KeyType::Bytes => hex::encode(item.to_be_bytes().map(|byte| 0x80 | byte >> 2)),
        _ => item.to_be_bytes().iter().map(|byte| char::from(b'g' + byte % 20)).collect(),
    }
}

pub(super) struct Host<'a> {
    named: ByName<'a>,
    adapter: Adapter,
    conversation: Option<Conversation>,
    last_report: Instant,
    /// The part of the binding that is being worked out, for reports of progress.
    pub part: String,
    /// How often the interpreter has crashed or hung.
    pub halts: usize,
}

impl<'a> Host<'a> {
    pub fn start(named: ByName<'a>, adapter: Adapter) -> Result<(Host<'a>, Description)> {
        let (last_report, part) = (Instant::now(), Op::New.to_string());
        let mut host = Host { named, adapter, conversation: None, last_report, part, halts: 0 };
        let mut class = host.connect()?;
        class.makers.retain(|maker| maker.name.is_empty() || is_name(&maker.name));
        Ok((host, class))
    }

    fn connect(&mut self) -> Result<Description> {
        let started = Conversation::start(&self.adapter);
        let started = started.map_err(|cause| self.named.language.did_not_start(cause))?;
        let line = json!([null, [["class", {}]]]).to_string();
        let answer = self.conversation.insert(started).ask(&line).map_err(|stop| match stop {
            Stop::Error(error) => error,
            stop => Error::Subject(format!("the class did not load: {}", stop.message())),
        })?;
        match serde_json::from_slice::<[Said; 1]>(&answer).map_err(garbled)? {
            [Said { error: Some(error), .. }] => Err(Error::Subject(error)),
            [said] => serde_json::from_value(said.value).map_err(garbled),
        }
    }

    /// The filter lasts until the next `new`. If the interpreter halts, that is the error of every
    /// call from there on.
    pub fn run<const N: usize>(
        &mut self,
        binding: &Binding,
        steps: [Step; N],
    ) -> Result<[Answers; N]> {
        if self.conversation.is_none() {
            self.connect()?;
        }
        let steps = steps.map(|step| step.calls(binding));
        let (mut all, mut halt) = (Vec::new(), Said::default());
        for calls in steps.concat().chunks(CALLS_IN_A_LINE) {
            self.keep_time()?;
            let line = json!([{ "calls": binding.calls, "keys": binding.keys.to_string() }, calls]);
            match self.conversation.as_mut().expect("it is open").ask(&line.to_string()) {
                Ok(line) => all.append(&mut serde_json::from_slice(&line).map_err(garbled)?),
                Err(Stop::Error(error)) => return Err(error),
                Err(stop) => {
                    (self.conversation, halt.error) = (None, Some(stop.message()));
                    self.halts += 1;
                    break;
                }
            }
        }
        let mut all = all.into_iter().chain(std::iter::repeat(halt));
        Ok(steps.map(|calls| Answers(all.by_ref().take(calls.len()).collect())))
    }

    fn keep_time(&mut self) -> Result<()> {
        if interrupted() {
            return Err(Error::Interrupted);
        } else if self.named.deadline.has_passed() {
            return Err(Error::Subject(format!(
                "--time ran out before the audit began, during the trials of `{}`",
                self.part
            )));
        } else if self.last_report.elapsed() > TIME_BETWEEN_REPORTS {
            self.last_report = Instant::now();
            (self.named.progress)(&self.part);
        }
        Ok(())
    }
}

fn garbled(cause: serde_json::Error) -> Error {
    Error::Subject(format!("the interpreter's answer is garbled; does the library print? {cause}"))
}
