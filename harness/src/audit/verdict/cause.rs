//! Establishes why a key was lost, by experiments on its case.

use super::ablation::Ablating;
use crate::audit::profile::Depth;
use crate::case::{Case, Key, Op, Outcome, Verb};
use crate::error::Result;
use crate::judge::{Class, Detail, Failure, Judge, Trigger};
use crate::minimise::rename;
use crate::record::Cause;

const STRANGERS: usize = 5000;

/// The op after which the lost key was first absent.
#[derive(Clone, Debug)]
pub(super) struct Culprit {
    /// Counted from 1.
    pub number: u64,
    pub op: Op,
    pub trigger: Trigger,
}

/// Looks the lost key up after every op. `None` if that run loses nothing.
pub(super) fn culprit(judge: &mut Ablating, failure: &Failure) -> Result<Option<Culprit>> {
    let Detail::Loss(loss) = &failure.detail else { return Ok(None) };
    let (case, lookup) = (&failure.case, Op::Has(lost_key(failure).clone()));
    let changes = |op: &&Op| op.verb() != Verb::Has;
    let watched = case.ops().flat_map(|op| [Some(op), changes(&op).then_some(&lookup)]);
    let watched = case.with_steps(watched.flatten().map(|op| op.clone().times(1)));
    let Some(again) = judge.loses(&watched)? else { return Ok(None) };
    let done = again.case.ops().filter(changes).count();
    let last = case.ops().zip(1..).filter(|(op, _)| changes(op)).take(done).last();
    Ok(last.and_then(|(op, number)| {
        Some(Culprit { number, op: op.clone(), trigger: loss.trigger_of(op, number)? })
    }))
}

pub(super) fn lost_key(failure: &Failure) -> &Key {
    failure.case.last_op().and_then(Op::key).expect("a loss ends with a has")
}

/// For a loss in its plainest form, with a trimmed case. `None` for the other kinds of finding.
pub(super) fn cause(
    judge: &mut Ablating,
    failure: &Failure,
    culprit: Option<&Culprit>,
    depth: Depth,
) -> Result<Option<Cause>> {
    let Class::Loss(trigger) = failure.class else { return Ok(None) };
    let one_key = failure.case.keys().len() == 1;
    Ok(Some(match (trigger, culprit.map(|culprit| &culprit.op)) {
        (Trigger::AbsentRemove, _) => return Ok(None),
        // The case has been run without these, and then it loses nothing.
        (Trigger::Compact, _) => Cause::Compact,
        (Trigger::Reload, _) => Cause::Reload,
        (Trigger::Merge, _) => Cause::Merge,
        (Trigger::RefusedAdd, _) => Cause::RefusedAdd,
        (Trigger::Add, _) | (_, Some(Op::Add(_))) => match depth {
            Depth::Wraps if one_key => Cause::Overflow,
            _ => Cause::Add,
        },
        (_, Some(Op::Remove(_))) if one_key => match depth {
            Depth::OneCopy => Cause::Collision,
            Depth::Counted | Depth::Limited | Depth::Wraps => Cause::Overflow,
            Depth::Ample | Depth::Untested => Cause::Unknown,
        },
        (_, Some(Op::Remove(removed))) => cause_among_keys(judge, failure, removed, depth)?,
        _ => Cause::Unknown,
    }))
}

fn cause_among_keys(
    judge: &mut Ablating,
    failure: &Failure,
    removed: &Key,
    depth: Depth,
) -> Result<Cause> {
    let (case, lost) = (&failure.case, lost_key(failure));
    if lost != removed && judge.loses(&visits(case, lost, [removed.clone()]))?.is_some() {
        return Ok(Cause::Collision);
    }
    // With unseeded hashing, the two keys will not meet again, but one of many others will.
    let strangers = (1 << 40..).take(STRANGERS).map(Key::Item);
    if judge.unsteady
        && case.length() < 1000
        && judge.loses(&visits(case, lost, strangers))?.is_some()
    {
        return Ok(Cause::Collision);
    }
    if depth != Depth::Ample && depth != Depth::OneCopy && needs_a_pile(judge, case, lost)? {
        return Ok(Cause::Overflow);
    }
    // The remove that takes the key's entry may be an earlier one, whose own entry then stands in.
    let removed_keys = case.ops().rev().filter(|op| op.verb() == Verb::Remove).filter_map(Op::key);
    for other in removed_keys.filter(|other| *other != lost).take(4) {
        if mistakes(judge, case, lost, other)? || mistakes(judge, case, other, lost)? {
            return Ok(Cause::Collision);
        }
    }
    let just_these_two = case.keys().len() == 2 && losses_with_other_keys(judge, case, 16)? < 16;
    Ok(if just_these_two { Cause::Collision } else { Cause::Unknown })
}

/// Whether many keys must be held at once: nothing is lost if each is removed as soon as it is added.
fn needs_a_pile(judge: &mut Ablating, case: &Case, lost: &Key) -> Result<bool> {
    let count = |verb| case.ops().filter(|op| op.verb() == verb).count();
    if count(Verb::Remove) < 3 || count(Verb::Remove) * 2 < count(Verb::Add) {
        return Ok(false);
    }
    let removed = case.ops().filter(|op| op.verb() == Verb::Remove).filter_map(Op::key);
    Ok(judge.loses(&visits(case, lost, removed.cloned()))?.is_none())
}

/// One key stays, while each of the others is added and removed at once.
fn visits(case: &Case, resident: &Key, visitors: impl IntoIterator<Item = Key>) -> Case {
    let in_and_out = visitors.into_iter().flat_map(|key| [Op::Add(key.clone()), Op::Remove(key)]);
    let ops = [Op::Add(resident.clone())].into_iter().chain(in_and_out);
    case.with_steps(ops.map(|op| op.times(1)))
}

/// Whether a filter that holds only the one key reports the other present.
fn mistakes(judge: &mut Ablating, case: &Case, held: &Key, other: &Key) -> Result<bool> {
    judge.held.judge(
        &case.with_steps([Op::Add(held.clone()).times(1), Op::Has(other.clone()).times(1)]),
    )?;
    Ok(judge.held.outcomes().get(1) == Some(&Outcome::Yes))
}

/// How many of these draws of other keys lose one too.
pub(super) fn losses_with_other_keys(judge: &mut Ablating, case: &Case, draws: u64) -> Result<u64> {
    let (keys, mut losses) = (case.keys(), 0);
    for draw in 1..=draws {
        let others = (draw * 1_000_003..).map(Key::Item);
        let failure = judge.held.judge(&rename(case, keys.iter().zip(others)))?.failure();
        losses += u64::from(failure.is_some_and(|failure| matches!(failure.class, Class::Loss(_))));
    }
    Ok(losses)
}
