//! What the user has chosen and typed, and the case that it stands for.

use super::record::Record;
use super::words;
use crate::render::show;
use crate::render::view::names::Names;
use crate::render::view::running::{self, Running};
use crate::spec::{Case, Key, Op, Setup, Step};
use crate::store::CaseFile;
use crate::subject::Subject;
use crate::text::{those_that_apply, thousands};
use bloomcheck_oracle::Policy;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize, Serializer};

pub(super) const WIDTHS: [u32; 3] = [2, 4, 8];
pub(super) const MAX_M: usize = 1 << 20;
pub(super) const MAX_K: usize = 64;
const MAX_STEPS: usize = 10_000;
const MAX_OPS: u64 = 100_000;
const MAX_WORD_BYTES: usize = 100;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Session {
    pub m: usize,
    pub k: usize,
    /// The width, and the rules of a case that was opened.
    #[serde(default)]
    pub policy: Policy,
    /// The policy as it was before a choice of filter changed it. It returns with a filter that takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<Policy>,
    /// What stands beside the oracle: `contract`, `textbook`, `policy`, or a built-in's name.
    pub filter: String,
    /// As in a case file, with words for keys.
    #[serde(serialize_with = "as_text")]
    pub ops: Vec<Step>,
    /// While it is open, the page shows it instead of the ops.
    #[serde(default)]
    pub record: Option<Record>,
}

fn as_text<S: Serializer>(steps: &[Step], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(steps.iter().map(|step| {
        let count = (step.times > 1).then(|| step.times.into());
        step.op.to_json(crate::spec::Spelling::Text).into_iter().chain(count).collect::<Vec<_>>()
    }))
}

/// The filter beside the oracle.
pub(super) struct Pair {
    pub name: String,
    pub about: String,
    pub subject: Subject,
    /// It may use other counters than its policy says.
    pub is_faulty: bool,
}

impl Session {
    /// The error says why the lab cannot run the case.
    pub fn of(file: &CaseFile) -> Result<Session, String> {
        let evidence = file.seen.as_ref().and_then(|seen| seen.evidence.as_ref());
        let has_own_hashing = file.is_black_box()
            || file.case.first_text_key().is_some()
            || evidence.is_some_and(|evidence| !evidence.own_probes.is_empty());
        let Some((m, k)) = file.case.setup.shape().filter(|_| !has_own_hashing) else {
            return Err("they are for a filter with its own hashing".into());
        };
        let policy = file.case.setup.policy;
        let plain = Policy::CONTRACT.with_bits(policy.bits);
        let (filter, policy) = match (running::named_by(&file.subject_args), policy.with_bits(4)) {
            (Some(builtin), _) => (builtin.entry.name, policy),
            (None, Policy::CONTRACT) => ("contract", plain),
            (None, Policy::TEXTBOOK) => ("textbook", plain),
            (None, _) => ("policy", policy),
        };
        let ops = file.case.steps.clone();
        let session =
            Session { m, k, policy, set_aside: None, filter: filter.into(), ops, record: None };
        session.check().map(|()| session)
    }

    /// Puts another filter beside the oracle. Returns what else had to change, and why.
    pub fn choose(&mut self, filter: String) -> Result<String, String> {
        let (before, wanted) = (self.policy, self.set_aside.unwrap_or(self.policy));
        self.filter = filter;
        let Pair { name, subject, .. } = self.pair()?;
        let takes = |policy| Running::open(&subject, &Setup::of_shape(2, 1, policy)).is_some();
        let mut widths = [wanted.bits].into_iter().chain(WIDTHS);
        let bits = widths.find(|&bits| takes(Policy::CONTRACT.with_bits(bits))).unwrap_or(4);
        let is_the_cases = self.filter == "policy";
        self.policy = if is_the_cases { wanted } else { Policy::CONTRACT.with_bits(bits) };
        self.set_aside = (self.policy != wanted).then_some(wanted);
        let wider = match bits == wanted.bits {
            true => format!("The counter width is {bits} bits again."),
            false => format!(
                "The counter width went from {} to {bits} bits, since {name} does not take {0}.",
                before.bits
            ),
        };
        let dropped = format!(
            "The case’s policy ({}) no longer applies, since a filter that you choose is judged by the contract.",
            show::policy(before)
        );
        let told = those_that_apply([
            (true, format!("{name} is now beside the oracle.")),
            (bits != before.bits, wider),
            (before.with_bits(bits) != self.policy && !is_the_cases, dropped),
        ]);
        Ok(told.join(" "))
    }

    /// Refuses whatever is past the lab's limits.
    pub fn check(&self) -> Result<(), String> {
        let keys = self.ops.iter().map(|step| step.op.key().map(|key| key.to_string().len()));
        let lengths: Option<Vec<_>> = keys.collect();
        let longest = lengths.ok_or("the lab has only add, remove and has")?.into_iter().max();
        let limits = [
            ("m", self.m as u64, 2, MAX_M as u64),
            ("k", self.k as u64, 1, MAX_K as u64),
            ("the number of steps", self.ops.len() as u64, 0, MAX_STEPS as u64),
            (
                "the number of ops",
                self.ops.iter().map(|step| u64::from(step.times)).sum(),
                0,
                MAX_OPS,
            ),
            ("a word's length in bytes", longest.unwrap_or(0) as u64, 0, MAX_WORD_BYTES as u64),
        ];
        match limits.into_iter().find(|&(_, value, low, high)| value < low || value > high) {
            None => Ok(()),
            Some((name, value, low, high)) => Err(format!(
                "{name} is {}, but the lab takes from {low} to {}",
                thousands(value),
                thousands(high)
            )),
        }
    }

    /// Returns how many there were.
    pub fn insert(&mut self, words: Vec<Key>) -> u64 {
        let count = words.len() as u64;
        self.ops.extend(words.into_iter().map(|word| Op::Add(word).times(1)));
        count
    }

    /// What to call the words.
    pub fn names(&self) -> Names {
        Names::of(self.keys())
    }

    /// The word that was typed for each item.
    pub fn words(&self) -> HashMap<Key, Key> {
        let words = self.keys().filter(|key| key.item().is_none());
        words.map(|word| (words::item(word), word.clone())).collect()
    }

    pub fn items(&self) -> HashSet<Key> {
        self.keys().map(words::item).collect()
    }

    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.ops.iter().flat_map(|step| step.op.keys())
    }

    /// The rules of the filter beside the oracle, unless it is a built-in.
    fn chosen_rules(&self) -> Option<(&'static str, Policy)> {
        match self.filter.as_str() {
            "contract" => Some(("Contract", Policy::CONTRACT.with_bits(self.policy.bits))),
            "textbook" => Some(("Textbook", Policy::TEXTBOOK.with_bits(self.policy.bits))),
            "policy" => Some(("The case’s policy", self.policy)),
            _ => None,
        }
    }

    fn case_under(&self, policy: Policy) -> Case {
        let typed =
            Case { setup: Setup::of_shape(self.m, self.k, policy), steps: self.ops.clone() };
        typed.map_keys(|word| Some(words::item(word)))
    }

    /// What the oracle runs. It follows the contract, or the policy that a built-in is judged by.
    pub fn case(&self) -> Case {
        match self.chosen_rules() {
            Some(_) => self.case_under(Policy::CONTRACT.with_bits(self.policy.bits)),
            None => self.case_under(self.policy),
        }
    }

    /// What the filter beside it runs. This is the file that gets saved.
    pub fn file(&self, pair: &Pair) -> CaseFile {
        if let Some((_, policy)) = self.chosen_rules() {
            return CaseFile::bare(self.case_under(policy));
        }
        let mut file = CaseFile::bare(self.case());
        file.subject = Some(pair.name.clone());
        file.subject_args.clone_from(&pair.subject.args);
        file
    }

    pub fn pair(&self) -> Result<Pair, String> {
        // `sparse` follows any policy, and shares no code with the oracle.
        let wanted = self.chosen_rules().map_or(self.filter.as_str(), |_| "sparse");
        let builtin = running::steppable().find(|builtin| builtin.entry.name == wanted);
        let builtin = builtin.ok_or_else(|| format!("the lab has no filter named {wanted:?}"))?;
        let (name, about) = match self.chosen_rules() {
            Some((name, policy)) => (name, rules(policy)),
            None => (builtin.entry.name, builtin.entry.about.into()),
        };
        let is_faulty = builtin.entry.fault.is_some();
        Ok(Pair { name: name.into(), about, subject: builtin.local(), is_faulty })
    }
}

/// A policy, in words.
pub(super) fn rules(policy: Policy) -> String {
    match policy.with_bits(4) {
        Policy::CONTRACT => "the contract: a full counter stays full".into(),
        Policy::TEXTBOOK => "a delete lowers even a full counter".into(),
        _ => show::policy(policy),
    }
}
