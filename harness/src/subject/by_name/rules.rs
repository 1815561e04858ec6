//! The rules by which the interpreter reads results and errors during an audit.
//!
//! The first rule whose word matches applies. A result matches its own word, and an error matches
//! any part of its text. An error that the library did not raise on purpose is always a crash.

use super::binding::{Binding, Signal, Words, flag};
use super::names::Op;
use super::signals::{BROKEN, is_a_result};
use crate::subject::adapter::NO_VERDICT;
use Meaning::{Crash, Doubt, DoubtIfAbsent, DoubtIfLoaded, Lookup, No, Unsaid, Yes};
use serde::Serialize;
use std::collections::BTreeMap;

/// A failed assertion is a fault, unless it is on a size or says that there is no room.
const ASSERTIONS: &str = "AssertionError|PanicException";
/// A constructor's deliberate error is about its arguments if it has one of these texts.
const BAD_SIZE: &str = "ValueError|RangeError|OverflowError|TypeError|NotImplemented|assert|\
                        capacity|size|rate|prob|bits|hash|elements|items|must|should|too |invalid|\
                        range|between|least|support|exceed|limit|param|argument";
/// The interpreter puts the word of a result or an error in place of this.
const WORD: &str = "{word}";

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case", tag = "means", content = "doubt")]
enum Meaning {
    Yes,
    No,
    /// The library does not say whether the key was there.
    Unsaid,
    /// It stands for both yes and no, so a lookup tells.
    Lookup,
    Crash,
    /// There is no verdict, for this reason.
    Doubt(String),
    /// Yes if a lookup finds the key, and otherwise a doubt.
    DoubtIfAbsent(String),
    /// A crash if an empty filter raises it too, and otherwise a doubt.
    DoubtIfLoaded(String),
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Rules {
    results: Vec<(String, Meaning)>,
    errors: Vec<(String, Meaning)>,
}

impl Rules {
    fn result(mut self, word: &str, meaning: Meaning) -> Rules {
        self.results.push((word.into(), meaning));
        self
    }

    fn errors<'a>(mut self, words: impl IntoIterator<Item = &'a str>, meaning: Meaning) -> Rules {
        let texts = words.into_iter().filter(|word| !is_a_result(word));
        self.errors.extend(texts.map(|text| (text.to_lowercase(), meaning.clone())));
        self
    }

    fn either(self, word: &str, meaning: Meaning) -> Rules {
        self.result(word, meaning.clone()).errors([word], meaning)
    }

    /// The empty word matches everything.
    fn otherwise(self, result: Meaning, error: Meaning) -> Rules {
        self.result("", result).errors([""], error)
    }
}

fn doubt(what: &str, refusal: Signal, other: Signal) -> String {
    let meaning =
        if other == Signal::Crash { "it is a fault" } else { "it says that the key is held" };
    let (refusal, other) = (flag(refusal, WORD), flag(other, WORD));
    format!(
        "{NO_VERDICT}{what}\nSettle it with one of:\n  {refusal}, if that is how it refuses\n  \
         {other}, if {meaning}"
    )
}

pub(super) fn rules(binding: &Binding) -> BTreeMap<Op, Rules> {
    let words = |signal| binding.words(signal);
    let unseen = |op, verb| format!("`{op}` {verb} {WORD}, and no trial has shown what that means");
    // With `full=none`, the user has said that no error is a refusal.
    let is_denied = |signal| binding.signals.get(&signal).is_some_and(Words::is_empty);
    let unseen_error = |op, refusal, meaning: fn(String) -> Meaning| match is_denied(refusal) {
        true => Crash,
        false => meaning(doubt(&unseen(op, "raised"), refusal, Signal::Crash)),
    };
    let start = Rules::default().errors(words(Signal::Crash), Crash);
    let faults = || BROKEN.split('|').chain(ASSERTIONS.split('|'));

    let new = start.clone().result("false", No).errors(words(Signal::Unsupported), No);
    let new = new.errors(BROKEN.split('|'), Crash);
    let new = new.errors(BAD_SIZE.split('|').filter(|_| !is_denied(Signal::Unsupported)), No);

    let held = |word: &str, signal| {
        let what = format!("`add` gave {WORD}, as it does for a held key, but the key is absent");
        let doubt = DoubtIfAbsent(doubt(&what, Signal::Full, signal).replace(WORD, word));
        if binding.unsettled.contains(word) { doubt } else { Yes }
    };
    let refused = |word| if binding.also_means_held(word) { Lookup } else { No };
    let add = words(Signal::Full).fold(start.clone(), |add, word| add.either(word, refused(word)));
    let add = words(Signal::Already).fold(add, |add, it| add.either(it, held(it, Signal::Already)));
    let add = words(Signal::Added).fold(add, |add, it| add.result(it, held(it, Signal::Added)));
    let add = add.errors(faults(), Crash).otherwise(
        Doubt(doubt(&unseen(Op::Add, "returned"), Signal::Full, Signal::Added)),
        unseen_error(Op::Add, Signal::Full, DoubtIfLoaded),
    );

    let whole = start.clone().result("false", No).errors(words(Signal::Full), No);
    let whole = whole.errors(faults(), Crash);
    let removed = if words(Signal::Absent).next().is_some() { Yes } else { Unsaid };
    let remove = words(Signal::Absent).fold(start, |remove, word| remove.either(word, No));
    let may_refuse =
        |op, rules: Rules| (op, rules.otherwise(Yes, unseen_error(op, Signal::Full, Doubt)));
    // A list that stops at a key which seems to be there has not gone in whole.
    let list = whole.clone().errors(words(Signal::Already), No);
    let list = words(Signal::Full).fold(list, |list, word| list.result(word, No));
    BTreeMap::from([
        (Op::New, new.otherwise(Yes, unseen_error(Op::New, Signal::Unsupported, Doubt))),
        (Op::Add, add),
        (Op::Build, whole.clone().otherwise(Yes, No)),
        may_refuse(Op::Merge, whole.clone()),
        may_refuse(Op::Intersect, whole),
        may_refuse(Op::AddMany, list),
        (Op::Remove, remove.otherwise(removed, Crash)),
    ])
}
