//! What a subject says about itself.

use crate::case::{Case, Key, Op, Verb};
use bloomcheck_oracle::Sizing;
use serde::{Deserialize, Serialize};

pub(crate) const PROTOCOL: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub protocol: u32,
    #[serde(default)]
    pub name: String,
    pub sizing: Sizing,
    #[serde(default)]
    pub keys: Keys,
    #[serde(default = "yes")]
    pub duplicates: bool,
    #[serde(default = "yes")]
    pub remove_absent: bool,
    #[serde(default)]
    pub ops: Vec<Extra>,
    /// Fields from a later version, or misspelt ones.
    #[serde(flatten)]
    pub unknown: serde_json::Map<String, serde_json::Value>,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Keys {
    #[default]
    Text,
    Integer,
}

/// An optional op.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Extra {
    Counters,
    Positions,
    Len,
    Reload,
    Compact,
    Merge,
}

impl Extra {
    /// The optional ops that a case can hold.
    pub const IN_CASES: [(Extra, Verb); 3] = [
        (Extra::Reload, Verb::Reload),
        (Extra::Compact, Verb::Compact),
        (Extra::Merge, Verb::Merge),
    ];
}

impl Hello {
    pub fn has(&self, op: Extra) -> bool {
        self.ops.contains(&op)
    }

    pub fn takes_text(&self) -> bool {
        self.keys == Keys::Text
    }

    /// Why the subject cannot run this case, if it cannot.
    pub fn objection(&self, case: &Case) -> Option<String> {
        if case.setup.size.sizing() != self.sizing {
            return Some(format!(
                "the subject is sized by {}, and the case has {}",
                self.sized_by(),
                case.setup.size
            ));
        }
        if let Some((index, key)) = case.first_text_key().filter(|_| !self.takes_text()) {
            return Some(format!(
                "ops[{index}]: the subject takes integer items, and {:?} is not one",
                key.to_string()
            ));
        }
        let (_, verb) =
            Extra::IN_CASES.into_iter().find(|&(op, verb)| !self.has(op) && case.uses(verb))?;
        Some(format!("the subject has no `{}`", verb.name()))
    }

    /// The case without the adds and removes that the library forbids. `None` if it has none.
    pub fn allowed_part(&self, case: &Case) -> Option<Case> {
        if self.duplicates && self.remove_absent {
            return None;
        }
        let mut held = foldhash::HashMap::<&Key, u32>::default();
        let allowed = case.with_steps(case.steps.iter().map(|step| {
            let times = match &step.op {
                Op::Add(key) => {
                    let copies = held.entry(key).or_default();
                    let times = if self.duplicates { step.times } else { 1 - *copies };
                    *copies += times;
                    times
                }
                Op::Remove(key) => {
                    let copies = held.entry(key).or_default();
                    let taken = step.times.min(*copies);
                    *copies -= taken;
                    if self.remove_absent { step.times } else { taken }
                }
                _ => step.times,
            };
            step.op.clone().times(times)
        }));
        (allowed.length() < case.length()).then_some(allowed)
    }

    pub fn sized_by(&self) -> &'static str {
        match self.sizing {
            Sizing::Shape => "m and k",
            Sizing::Capacity => "capacity alone",
            _ => "capacity and rate",
        }
    }

    /// A note for the report, since a misspelt field would change the verdict in silence.
    pub fn ignored_fields(&self) -> Option<String> {
        let names: Vec<_> = self.unknown.keys().collect();
        (!names.is_empty())
            .then(|| format!("The adapter's hello has fields that mean nothing here: {names:?}."))
    }
}
