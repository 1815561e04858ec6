//! Settles which types of key a class takes.

use super::{Decision, Resolver, decide};
use crate::error::Result;
use crate::subject::by_name::binding::{Binding, KeyType};
use crate::subject::by_name::candidates::Grounds;
use crate::subject::by_name::names::{self, Op};
use crate::subject::by_name::trial::{self, Outcome};
use strum::IntoEnumIterator;

impl Resolver<'_> {
    /// The types that the binding may be worked out with.
    pub(super) fn first_types_of_key(&self) -> Vec<KeyType> {
        match self.interface.given.keys.first() {
            None => KeyType::iter().collect(),
            Some(KeyType::Bytes) => vec![KeyType::Bytes, KeyType::Utf8],
            Some(&given) => vec![given],
        }
    }

    /// The further types that the same calls take. The user's list is taken as it is.
    pub(super) fn other_keys(&mut self, binding: &Binding) -> Result<Vec<KeyType>> {
        if let [_, others @ ..] = &self.interface.given.keys[..] {
            return Ok(others.into());
        }
        let add = binding.calls.get(&Op::Add).and_then(|call| self.interface.member(call));
        let key = add.and_then(|add| add.known_params().first());
        let annotation = key.map(|key| key.annotation.clone()).unwrap_or_default();
        let mut taken = Vec::new();
        for (keys, name) in [(KeyType::Bytes, "bytes"), (KeyType::Integer, "int")] {
            let is_named = names::mentions(&annotation, name);
            let is_ruled_out = !is_named && names::lists_types_of_key(&annotation);
            // An `int` does not say how large one may be.
            let grounds = if is_named && name == "bytes" { Grounds::Plain } else { Grounds::Weak };
            let typed = Binding { keys, ..binding.clone() };
            if keys > binding.keys && !is_ruled_out && self.takes_its_keys(&typed, grounds)? {
                taken.push(keys);
            }
        }
        Ok(taken)
    }

    /// A class that holds such keys by chance may fail on them in another op, which is no fault.
    /// If it does that op and loses them, the audit is to find that.
    fn takes_its_keys(&mut self, typed: &Binding, grounds: Grounds) -> Result<bool> {
        if decide(grounds, &trial::tells_keys_apart(&mut self.host, typed)?) != Decision::Bind {
            return Ok(false);
        }
        let is_on_keys = |op: &&Op| (Op::Remove..=Op::Save).contains(op) || **op == Op::Count;
        for &op in typed.calls.keys().filter(is_on_keys) {
            let outcome = trial::run(&mut self.host, op, typed)?;
            if !matches!(outcome, Outcome::Fits | Outcome::Faulty(_)) {
                let (keys, what) = (typed.keys, outcome.text());
                self.notes.push(format!(
                    "It holds keys of the type {keys}, but they are not used, since in the trial \
                     of `{op}` {what}. The part `keys` changes that."
                ));
                return Ok(false);
            }
        }
        Ok(true)
    }
}
