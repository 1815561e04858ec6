//! Experiments that say whether a call does what its op must. They decide nothing.

mod counts;
mod several;
pub(super) mod sizes;

use super::binding::{Binding, KeyType, Signal, Switch};
use super::call::Variable;
use super::host::Step::{self, Each, Fill, List, New, Once};
use super::host::{Answers, Host, NEIGHBOURS, Said, Size};
use super::names::{Op, mentions};
use crate::error::Result;
use std::ops::Range;

/// So few keys in so much room that even a faulty filter holds them. The sizes are powers of two,
/// which some classes insist on. The seed is not zero, so that a loader which needs it is seen to.
pub(super) const ROOMY: Size = Size { capacity: 1024, rate: 0.002, m: 8192, k: 4, seed: 7 };
/// A size that is not round, and is unlikely to be a default.
pub(super) const ODD: Size = Size { capacity: 1555, rate: 0.0003, m: 9001, k: 9, ..ROOMY };
pub(super) const FEW: Range<u64> = 0..24;
const MORE: Range<u64> = 100..124;
/// Keys that no trial adds begin here.
pub(super) const STRANGERS: u64 = 1 << 32;
pub(super) const FEW_STRANGERS: Range<u64> = STRANGERS..STRANGERS + 24;
/// A filter that keeps this share of a few keys was called rightly, though it may be faulty.
const MOST: f64 = 0.75;
const HALF: f64 = 0.5;
/// A filter of this size that can be full is so after these keys.
const TINY: Size = Size { capacity: 64, m: 512, ..ROOMY };
const TOO_MANY: Range<u64> = 0..2048;
const LONGEST_ERROR_SHOWN: usize = 200;

/// What a trial showed, the most telling first. Each text is a clause that says what happened.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Fits,
    /// It ran, and broke a promise that an audit checks.
    Faulty(String),
    /// It ran, and what it did may be a fault or a design.
    Unclear(String),
    /// It raised an error that the library did not mean to, or ended the interpreter.
    Crashes(String),
    /// It is not this op, or the library declines to do it.
    Absent(String),
}

impl Outcome {
    pub fn text(&self) -> &str {
        match self {
            Outcome::Fits => "it fits",
            Outcome::Faulty(text) | Outcome::Unclear(text) => text,
            Outcome::Crashes(text) | Outcome::Absent(text) => text,
        }
    }
}

/// Tries the binding's call for this op. A new op gets its trial here.
pub(super) fn run(host: &mut Host, op: Op, binding: &Binding) -> Result<Outcome> {
    let filled = |host: &mut Host| host.run(binding, [New(size_for(binding)), Fill(FEW)]);
    Ok(match op {
        Op::New | Op::Build | Op::Add | Op::Has => holds_keys(host, binding)?,
        Op::Remove => removes(host, binding)?,
        Op::Merge => several::merges(host, binding)?,
        Op::Intersect => several::intersects(host, binding)?,
        Op::Copy => several::copies(host, binding)?,
        Op::AddMany => adds_a_list(host, binding)?,
        Op::Len => counts::counts_its_keys(host, binding)?,
        Op::Count => counts::counts_copies(host, binding)?,
        Op::Bytes => counts::gives_its_size(host, binding)?,
        Op::Save | Op::Load => {
            // A loader's defaults may happen to match one size, but not two.
            let first = size_for(binding);
            let capacity = if binding.has(Op::Add) { ODD.capacity } else { first.capacity };
            let second = Size { capacity, ..ODD };
            match reloads(host, binding, first)? {
                Outcome::Fits => reloads(host, binding, second)?,
                misfit => misfit,
            }
        }
        Op::Clear => {
            filled(host)?;
            let [call, old, _, new] =
                host.run(binding, [Once(op), has(FEW), Fill(MORE), has(MORE)])?;
            declined(&call)
                .or(unclear_if(old.share() > HALF, "it kept its keys"))
                .or(unclear_if(new.share() < MOST, "the filter then took no more keys"))
        }
        Op::Compact => {
            filled(host)?;
            let [call, held] = host.run(binding, [Once(op), has(FEW)])?;
            declined(&call).or(lost(&held))
        }
        Op::Counters | Op::Positions => {
            filled(host)?;
            let [read] =
                host.run(binding, [if op == Op::Positions { Each(op, 0..1) } else { Once(op) }])?;
            declined(&read)
        }
    })
}

impl Outcome {
    /// The first thing that went wrong.
    fn or(self, next: Outcome) -> Outcome {
        if self == Outcome::Fits { next } else { self }
    }
}

fn unclear_if(is_so: bool, what: &str) -> Outcome {
    if is_so { Outcome::Unclear(what.into()) } else { Outcome::Fits }
}

fn absent_if(is_so: bool, what: &str) -> Outcome {
    if is_so { Outcome::Absent(what.into()) } else { Outcome::Fits }
}

pub(super) fn raised(said: &Said) -> String {
    let line = said.error.iter().flat_map(|error| error.lines()).next().unwrap_or_default();
    let verb = if said.word.is_empty() { "was stopped:" } else { "raised" };
    format!("it {verb} {}", String::from_iter(line.chars().take(LONGEST_ERROR_SHOWN)))
}

/// For a call that a library may decline on purpose, in any words.
fn declined(answers: &Answers) -> Outcome {
    match answers.error() {
        Some(said) if said.is_deliberate => Outcome::Absent(raised(said)),
        _ => crashed(answers),
    }
}

/// For a call that has no reason to fail, unless the library says that it does not offer it.
fn crashed(answers: &Answers) -> Outcome {
    let Some(said) = answers.error() else { return Outcome::Fits };
    let not_offered =
        "implemented unimplemented support* unsupport* readonly only immutable frozen";
    match said.is_deliberate && mentions(&raised(said), not_offered) {
        true => Outcome::Absent(raised(said)),
        false => Outcome::Crashes(raised(said)),
    }
}

fn lost(held: &Answers) -> Outcome {
    let missing = held.iter().filter(|said| !said.is_yes()).count();
    let text = format!("it lost {missing} of {} keys", held.len());
    let has_lost = !held.is_empty() && held.share() < MOST;
    crashed(held).or(if has_lost { Outcome::Faulty(text) } else { Outcome::Fits })
}

pub(super) fn has(keys: Range<u64>) -> Step {
    Each(Op::Has, keys)
}

/// A static filter is made for just the keys that it gets.
pub(super) fn size_for(binding: &Binding) -> Size {
    if binding.has(Op::Build) { Size { capacity: FEW.end, ..ROOMY } } else { ROOMY }
}

fn holds_keys(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    // Each key is looked up twice, since a method that adds or removes is no lookup.
    let steps = [New(size_for(binding)), Fill(FEW), has(FEW), has(FEW_STRANGERS)];
    let [_, filled, ..] = host.run(binding, steps)?;
    let [held, strangers] = host.run(binding, [has(FEW), has(FEW_STRANGERS)])?;
    // An index would pass for a yes, except where it is zero.
    let share_of = |answers: &Answers, words: &[&str]| {
        answers.iter().filter(|said| words.contains(&&*said.word)).count() as f64 / FEW.end as f64
    };
    let finds_others = share_of(&strangers, &["false", "0", "null"]) < HALF;
    Ok(declined(&filled)
        .or(lost(&held))
        .or(unclear_if(share_of(&held, &["true", "1"]) < MOST, "it gave no plain yes or no"))
        .or(unclear_if(finds_others, "it found keys that it was not given")))
}

fn removes(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let steps = [New(ROOMY), Fill(FEW), Fill(MORE), Each(Op::Remove, FEW), has(FEW), has(MORE)];
    let [.., call, gone, others] = host.run(binding, steps)?;
    // An error at a few keys is a fault, for the audit to find.
    let always_fails = call.iter().all(|said| said.error.is_some());
    Ok(if always_fails { crashed(&call) } else { Outcome::Fits }
        .or(lost(&others))
        .or(unclear_if(gone.share() > HALF, "it left its key in the filter")))
}

/// Whether it takes keys of the binding's type for what they are. One that turns an integer into a
/// float, or bytes into text, confuses keys that differ.
pub(super) fn tells_keys_apart(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let outcome = holds_keys(host, binding)?;
    if outcome != Outcome::Fits || binding.keys != KeyType::Integer {
        return Ok(outcome);
    }
    let [first, middle, end] = [0, 1, 2].map(|part| NEIGHBOURS + part * FEW.end);
    let steps = [New(size_for(binding)), Fill(first..middle), has(middle..end)];
    let [_, filled, others] = host.run(binding, steps)?;
    Ok(declined(&filled).or(unclear_if(others.share() == 1.0, "it rounds large integers")))
}

fn adds_a_list(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let list = |keys, times| List(Op::AddMany, keys, times);
    let steps = [New(ROOMY), Fill(FEW), list(MORE, 1), has(FEW), has(MORE), list(0..0, 1)];
    let [_, _, call, old, new, empty] = host.run(binding, steps)?;
    // It may want an array of some other kind, and may insist on at least one key.
    if let Some(said) = call.error().or(empty.error().filter(|said| said.is_deliberate)) {
        return Ok(Outcome::Absent(raised(said)));
    }
    let is_a_refusal = |said: &Said| {
        let text = said.error.as_deref().unwrap_or_default();
        let is_said = |word: &str| word == said.word || text.contains(word);
        said.word == "false" || binding.words(Signal::Full).any(is_said)
    };
    let mut outcome = absent_if(is_a_refusal(&call[0]), "it seemed to refuse a few keys");
    if binding.words(Signal::Full).next().is_some() {
        let size = if host.run(binding, [New(TINY)])?[0].error().is_some() { ROOMY } else { TINY };
        let [_, overfilled] = host.run(binding, [New(size), list(TOO_MANY, 1)])?;
        let is_silent = !is_a_refusal(&overfilled[0]);
        outcome = outcome.or(absent_if(is_silent, "it does not say plainly when it refuses a key"));
    }
    outcome = outcome.or(lost(&old)).or(lost(&new));
    if outcome != Outcome::Fits || !counts_each_copy(binding) {
        return Ok(outcome);
    }
    let steps = [New(ROOMY), list(FEW, 2), Each(Op::Remove, FEW), has(FEW)];
    let [.., left] = host.run(binding, steps)?;
    Ok(unclear_if(left.share() < MOST, "a key that was in the list twice counted once"))
}

/// Whether a key that is added twice must survive one remove.
fn counts_each_copy(binding: &Binding) -> bool {
    binding.has(Op::Remove) && binding.is_on(Switch::Duplicates)
}

/// The form in which the binding's saver gives a filter, if it comes through that form unchanged.
pub(super) fn form_saved(host: &mut Host, binding: &Binding) -> Result<Option<Variable>> {
    let [.., saved] = host.run(binding, [New(size_for(binding)), Fill(FEW), Once(Op::Save)])?;
    // A saver that takes no argument was called rightly, so its crash is to be looked into.
    let has_crashed = matches!(declined(&saved), Outcome::Crashes(_));
    let is_to_blame = has_crashed && binding.calls[&Op::Save].args.is_empty();
    Ok(saved[0].word.parse().ok().or(is_to_blame.then_some(Variable::Bytes)))
}

fn reloads(host: &mut Host, binding: &Binding, size: Size) -> Result<Outcome> {
    let strangers = || has(STRANGERS..STRANGERS + 100);
    let [made, _, before, saved] =
        host.run(binding, [New(size), Fill(FEW), strangers(), Once(Op::Save)])?;
    if made.error().is_some() {
        return Ok(Outcome::Fits);
    } else if saved.error().is_some() {
        return Ok(declined(&saved));
    }
    let more = if binding.has(Op::Add) { MORE } else { 0..0 };
    let steps = [Once(Op::Load), has(FEW), strangers(), Each(Op::Add, more.clone()), has(more)];
    let [loaded, held, after, added, more] = host.run(binding, steps)?;
    let finds_more = after.share() > before.share() + 0.1;
    Ok(crashed(&loaded)
        .or(unclear_if(loaded[0].word == "false", "it refused what had been saved"))
        .or(lost(&held))
        .or(unclear_if(finds_more, "it found keys that it had not found before"))
        .or(declined(&added))
        .or(unclear_if(!more.is_empty() && more.share() < MOST, "it then took no more keys")))
}
