//! The trials of `len`, `count` and `bytes`. An audit relies on each, so each must be seen to count.

use super::{FEW, FEW_STRANGERS, MORE, MOST, Outcome, ROOMY, declined, size_for, unclear_if};
use crate::error::Result;
use crate::subject::by_name::binding::{Binding, Switch};
use crate::subject::by_name::host::Step::{Each, Fill, List, New, Once, Swap, WithOther};
use crate::subject::by_name::host::{Answers, Host};
use crate::subject::by_name::names::Op;

/// Two of a few keys may collide, and the count of a union may be an estimate.
const SLACK: u64 = 6;

/// It counts adds, or else it is no `len`. If it then misses what another op does, that is a fault.
pub(super) fn counts_its_keys(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let (len, few) = (|| Once(Op::Len), FEW.end);
    let said = |read: &Answers| read.value::<Option<u64>>();
    let [_, empty, _, filled] =
        host.run(binding, [New(size_for(binding)), len(), Fill(FEW), len()])?;
    let counts = said(&filled) == Some(few) && (said(&empty) == Some(0) || !binding.has(Op::Add));
    let outcome = declined(&filled).or(unclear_if(!counts, "it gave another number"));
    if outcome != Outcome::Fits {
        return Ok(outcome);
    }
    for (op, read, held) in read_after_each_change(host, binding, Op::Len)? {
        // A library may say outright that it no longer knows its length.
        if let Outcome::Absent(why) = declined(&read) {
            return Ok(Outcome::Absent(why));
        } else if said(&read).is_none_or(|said| said.abs_diff(held) > SLACK) {
            let said = said(&read).map_or("no number".into(), |said| said.to_string());
            return Ok(Outcome::Faulty(format!("after `{op}` it gave {said} for {held} keys")));
        }
    }
    Ok(Outcome::Fits)
}

/// A filter promises nothing about its size, so a method that sometimes gives none is left out.
pub(super) fn gives_its_size(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let [_, _, read] = host.run(binding, [New(size_for(binding)), Fill(FEW), Once(Op::Bytes)])?;
    let outcome = declined(&read).or(unclear_if(read.value::<u64>() == 0, "it gave no size"));
    if outcome != Outcome::Fits {
        return Ok(outcome);
    }
    for (op, read, _) in read_after_each_change(host, binding, Op::Bytes)? {
        if let Outcome::Absent(why) = declined(&read) {
            return Ok(Outcome::Absent(why));
        } else if read.error().is_none() && read.value::<Option<u64>>().is_none() {
            return Ok(Outcome::Unclear(format!("after `{op}` it gave no number")));
        }
    }
    Ok(Outcome::Fits)
}

/// For each bound op that changes a filter: the op, what `reading` gives after it, and the number
/// of keys that are then held.
fn read_after_each_change(
    host: &mut Host,
    binding: &Binding,
    reading: Op,
) -> Result<Vec<(Op, Answers, u64)>> {
    let (few, mut readings) = (FEW.end, Vec::new());
    for (op, steps, held) in [
        (Op::Add, vec![Fill(MORE)], 2 * few),
        (Op::Remove, vec![Each(Op::Remove, FEW)], 0),
        (Op::Merge, vec![WithOther(Op::Merge, MORE)], 2 * few),
        (Op::AddMany, vec![List(Op::AddMany, MORE, 1)], 2 * few),
        (Op::Copy, vec![Once(Op::Copy), Swap], few),
        (Op::Clear, vec![Once(Op::Clear)], 0),
        (Op::Load, vec![Once(Op::Save), Once(Op::Load)], few),
    ] {
        if binding.has(op) {
            host.run(binding, [New(size_for(binding)), Fill(FEW)])?;
            steps.into_iter().try_for_each(|step| host.run(binding, [step]).map(drop))?;
            let [read] = host.run(binding, [Once(reading)])?;
            readings.push((op, read, held));
        }
    }
    Ok(readings)
}

pub(super) fn counts_copies(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    if !binding.is_on(Switch::Duplicates) {
        return Ok(Outcome::Unclear("the filter holds no key twice".into()));
    }
    let count = |keys| Each(Op::Count, keys);
    let gives = |read: &Answers, copies: u64| {
        let right = read.iter().filter(|said| said.value.as_u64() == Some(copies)).count();
        let is_wrong = (right as f64) < MOST * read.len() as f64;
        declined(read).or(unclear_if(is_wrong, "it gave another number"))
    };
    // Each key is asked about again, since a method that adds is no count.
    let steps = [New(ROOMY), Fill(FEW), count(FEW), Fill(FEW), count(FEW), count(FEW_STRANGERS)];
    let [_, _, once, _, twice, strangers] = host.run(binding, steps)?;
    let outcome = gives(&once, 1).or(gives(&twice, 2)).or(gives(&strangers, 0));
    if outcome != Outcome::Fits || !binding.has(Op::Merge) {
        return Ok(outcome);
    }
    // A union may take the larger of two counts, and an audit expects their sum.
    let [_, united] = host.run(binding, [WithOther(Op::Merge, FEW), count(FEW)])?;
    Ok(gives(&united, 3))
}
