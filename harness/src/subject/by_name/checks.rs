//! Whether a method does what an optional op must.

use super::binding::Binding;
use super::guess::{FEW, FEW_STRANGERS, ROOMY, STRANGERS, size_for};
use super::trials::Steps::{self, Each, Fill, Merge, New, Once};
use super::trials::{Size, Trials, first_error, share};
use crate::error::Result;
use std::ops::Range;

const MORE: Range<u64> = 100..124;
/// A filter that keeps this share of a few keys was called in the right way, though it may be faulty.
const MOST: f64 = 0.75;

#[derive(Clone)]
pub(super) enum Misfit {
    /// The call itself raised this.
    Raised(String),
    /// It ran, and this came of it.
    Wrong(&'static str),
}

pub(super) fn misfit(
    trials: &mut Trials,
    op: &'static str,
    with: &Binding,
) -> Result<Option<Misfit>> {
    match op {
        "save" => {
            // A loader's defaults may happen to match one size, but not two.
            let first = size_for(with, FEW);
            let capacity = if with.has("add") { 777 } else { first.capacity };
            match reload(trials, with, first)? {
                None => reload(trials, with, Size { capacity, rate: 0.0003, m: 9001, k: 9 }),
                misfit => Ok(misfit),
            }
        }
        "merge" => merge(trials, with),
        "clear" => {
            let steps = [New(ROOMY), Fill(FEW), Once(op), has(FEW), Fill(MORE), has(MORE)];
            let [_, _, cleared, old, _, new] = trials.run(with, steps)?;
            let wrongs =
                [(share(&old) > 0.5, "it kept keys"), (share(&new) < MOST, "it took no more keys")];
            Ok(verdict(first_error([&cleared]), wrongs))
        }
        "compact" => {
            let [.., compacted, held] =
                trials.run(with, [New(ROOMY), Fill(FEW), Once(op), has(FEW)])?;
            Ok(verdict(first_error([&compacted]), [(share(&held) < MOST, "it lost keys")]))
        }
        _ => {
            let read = if op == "positions" { Each(op, 0..1) } else { Once(op) };
            let [.., read] = trials.run(with, [New(size_for(with, FEW)), Fill(FEW), read])?;
            let number = read[0].value.as_u64().unwrap_or(0);
            let is_wrong = if op == "len" { number != FEW.end } else { number == 0 };
            Ok(verdict(first_error([&read]), [(is_wrong, "it gave another number")]))
        }
    }
}

fn has(keys: Range<u64>) -> Steps {
    Each("has", keys)
}

fn verdict<const N: usize>(
    error: Option<String>,
    wrongs: [(bool, &'static str); N],
) -> Option<Misfit> {
    let wrong = wrongs.into_iter().find_map(|(is_so, what)| is_so.then_some(Misfit::Wrong(what)));
    error.map(Misfit::Raised).or(wrong)
}

fn reload(trials: &mut Trials, with: &Binding, size: Size) -> Result<Option<Misfit>> {
    let (strangers, more) =
        (|| has(STRANGERS..STRANGERS + 100), if with.has("add") { MORE } else { 0..0 });
    let [_, _, before, reloaded] =
        trials.run(with, [New(size), Fill(FEW), strangers(), Once("reload")])?;
    if let Some(error) = first_error([&reloaded]) {
        return Ok(Some(Misfit::Raised(error)));
    }
    let steps = [has(FEW), strangers(), Each("add", more.clone()), has(more)];
    let [held, after, added, more] = trials.run(with, steps)?;
    let is_frozen = first_error([&added]).is_some() || !more.is_empty() && share(&more) < MOST;
    let wrongs = [
        (share(&held) < MOST, "it lost keys"),
        (share(&after) > share(&before) + 0.1, "it found more keys than it had"),
        (is_frozen, "it took no more keys"),
    ];
    Ok(verdict(None, wrongs))
}

fn merge(trials: &mut Trials, with: &Binding) -> Result<Option<Misfit>> {
    let steps = [New(ROOMY), Fill(FEW), Merge(MORE), has(FEW), has(MORE), has(FEW_STRANGERS)];
    let [_, _, merged, mine, theirs, strangers] = trials.run(with, steps)?;
    let is_a_union = share(&mine).min(share(&theirs)) >= MOST && share(&strangers) < 0.5;
    // A union may take the larger of two counters, and not their sum. Removes after that are unfair.
    let counts_once = is_a_union && with.has("remove") && with.duplicates && {
        let steps = [New(ROOMY), Fill(FEW), Merge(FEW), Each("remove", FEW), has(FEW)];
        share(&trials.run(with, steps)?[4]) < MOST
    };
    let wrongs = [
        (!is_a_union, "the result was no union"),
        (counts_once, "a key in both filters counted once"),
    ];
    Ok(verdict(first_error([&merged]), wrongs))
}
