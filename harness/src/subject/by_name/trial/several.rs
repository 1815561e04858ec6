//! The trials of ops that take a second filter, or make one.

use super::{FEW, FEW_STRANGERS, HALF, MORE, MOST, Outcome, ROOMY};
use super::{absent_if, counts_each_copy, declined, has, lost, unclear_if};
use crate::error::Result;
use crate::subject::by_name::binding::Binding;
use crate::subject::by_name::host::Host;
use crate::subject::by_name::host::Step::{Each, Fill, New, Once, Swap, WithOther};
use crate::subject::by_name::names::Op;

/// A library may mean to use the other filter up, which an audit does not allow for.
fn spares_the_other(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let [_, held] = host.run(binding, [Swap, has(MORE)])?;
    Ok(unclear_if(held.share() < MOST, "the other filter lost its keys"))
}

pub(super) fn merges(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let steps = [New(ROOMY), Fill(FEW), WithOther(Op::Merge, MORE), has(FEW), has(MORE)];
    let [_, _, call, mine, theirs] = host.run(binding, steps)?;
    let [strangers] = host.run(binding, [has(FEW_STRANGERS)])?;
    let may_hold_the_union = theirs.share() < MOST && !call[0].kind.is_empty();
    let outcome = declined(&call)
        .or(unclear_if(call[0].word == "false", "it returned false"))
        .or(unclear_if(may_hold_the_union, "it returned something that is no such filter"))
        .or(lost(&mine))
        .or(lost(&theirs))
        .or(unclear_if(strangers.share() > HALF, "it found keys that neither filter had"))
        .or(spares_the_other(host, binding)?);
    if outcome != Outcome::Fits || !counts_each_copy(binding) {
        return Ok(outcome);
    }
    // A union may take the larger of two counters, not their sum. Removes are then unfair.
    let steps = [New(ROOMY), Fill(FEW), WithOther(Op::Merge, FEW), Each(Op::Remove, FEW), has(FEW)];
    let [.., left] = host.run(binding, steps)?;
    Ok(unclear_if(left.share() < MOST, "a key that was in both filters counted once"))
}

pub(super) fn intersects(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let (middle, call) = (MORE.start.midpoint(MORE.end), WithOther(Op::Intersect, MORE));
    let both = || MORE.start..middle;
    let steps = [New(ROOMY), Fill(FEW), Fill(both()), call, has(FEW), has(both())];
    let [.., call, only_mine, both] = host.run(binding, steps)?;
    // A method with such a name may only say how much the two have in common.
    Ok(declined(&call)
        .or(absent_if(only_mine.share() > HALF, "it kept keys that the other filter lacked"))
        .or(lost(&both))
        .or(spares_the_other(host, binding)?))
}

pub(super) fn copies(host: &mut Host, binding: &Binding) -> Result<Outcome> {
    let [.., call] = host.run(binding, [New(ROOMY), Fill(FEW), Once(Op::Copy)])?;
    let outcome = declined(&call).or(absent_if(call[0].word != "filter", "it gave no filter"));
    if outcome != Outcome::Fits {
        return Ok(outcome);
    }
    let [_, held, added, _, shared] =
        host.run(binding, [Swap, has(FEW), Fill(MORE), Swap, has(MORE)])?;
    let is_shared = shared.share() > HALF;
    Ok(lost(&held).or(declined(&added)).or(match is_shared {
        true => Outcome::Faulty("keys that the copy was given went into the original".into()),
        false => Outcome::Fits,
    }))
}
