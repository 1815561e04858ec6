//! What a subject did in a diverging op, worked out from the counters and results.

use super::{Change, Evidence};
use crate::spec::{Case, Op, Outcome, Verb};
use bloomcheck_oracle::{Policy, Repeats};

/// Coarse on purpose: one fault should have one symptom, whatever case it strikes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symptom {
    RepeatedProbe,
    WrongAdd,
    AddAtTop,
    AbsentRemove,
    RemoveAtTop,
    WrongRemove,
    WrongLookup,
    LookupWrites,
}

impl Symptom {
    /// The evidence is about the last op of the case.
    pub fn of(case: &Case, evidence: &Evidence) -> Symptom {
        let (verb, policy) = (case.last_op().map_or(Verb::Add, Op::verb), case.setup.policy);
        let any_wrong = evidence.wrong().next().is_some();
        let all = |holds: &dyn Fn(&Change, u32, u32) -> bool| {
            any_wrong
                && evidence
                    .wrong()
                    .all(|(c, actual)| holds(c, actual, evidence.times_probed(c.index)))
        };
        let top = policy.top();
        let moved = |change: &Change, by: u32| match verb {
            Verb::Add => change.before.saturating_add(by).min(top),
            _ => change.before.saturating_sub(by),
        };
        let this_rule = |probed: u32| if policy.repeats == Repeats::Once { 1 } else { probed };
        let other_rule = |probed: u32| if policy.repeats == Repeats::Once { probed } else { 1 };
        let one_of_its_own_at_top =
            || evidence.wrong().any(|(c, _)| c.before == top && evidence.times_probed(c.index) > 0);
        match verb {
            Verb::Has if any_wrong => Symptom::LookupWrites,
            Verb::Has => Symptom::WrongLookup,
            Verb::Remove if evidence.expected == Outcome::Absent => Symptom::AbsentRemove,
            Verb::Remove
                if all(&|c, actual, probed| {
                    c.before == top
                        && probed > 0
                        && [top, moved(c, this_rule(probed))].contains(&actual)
                }) =>
            {
                Symptom::RemoveAtTop
            }
            Verb::Add if one_of_its_own_at_top() => Symptom::AddAtTop,
            _ if all(&|c, actual, probed| probed > 1 && actual == moved(c, other_rule(probed))) => {
                Symptom::RepeatedProbe
            }
            Verb::Add => Symptom::WrongAdd,
            _ => Symptom::WrongRemove,
        }
    }

    /// What the subject did, as the end of a sentence that begins "It".
    pub fn describe(self, evidence: &Evidence, policy: Policy) -> String {
        let mut wrong = evidence.wrong();
        let first = wrong.next();
        let sentence = match (self, first) {
            (Symptom::WrongLookup, _) if evidence.actual == Outcome::No => {
                "reported an item absent whose counters should all be above zero"
            }
            (Symptom::WrongLookup, _) => {
                "reported an item present although one of its counters should be zero"
            }
            (Symptom::LookupWrites, _) => "changed a counter during a lookup",
            (Symptom::RepeatedProbe, _) if policy.repeats == Repeats::Once => {
                "counted a repeated probe more than once"
            }
            (Symptom::RepeatedProbe, _) => "counted a repeated probe only once",
            (Symptom::AbsentRemove, None) => "claimed to remove an item that is absent",
            (Symptom::AbsentRemove, Some((c, actual))) if actual < c.expected => {
                "lowered a counter while removing an item that is absent"
            }
            (Symptom::AbsentRemove, _) => {
                "left wrong counters after removing an item that is absent"
            }
            (Symptom::RemoveAtTop, Some((c, actual))) if actual < c.expected => {
                "lowered a saturated counter"
            }
            (Symptom::RemoveAtTop, _) => "did not lower a counter at its top value",
            (Symptom::AddAtTop, Some((_, actual))) if actual > policy.top() => {
                "raised a counter past its top value"
            }
            (Symptom::AddAtTop, Some((c, actual))) if actual < c.expected => {
                "let a saturated counter wrap round"
            }
            (Symptom::AddAtTop, _) => "did not wrap a counter at its top value",
            (Symptom::WrongAdd, _) if evidence.actual == Outcome::Refused => "refused an add",
            (_, None) if evidence.actual == Outcome::Absent => {
                "answered \"absent\" for an item that is present"
            }
            (_, None) => "gave the wrong result",
            (_, Some((change, actual))) => {
                return wrong_counter(self, evidence, change, actual, policy);
            }
        };
        sentence.to_owned()
    }
}

fn wrong_counter(
    symptom: Symptom,
    evidence: &Evidence,
    change: &Change,
    actual: u32,
    policy: Policy,
) -> String {
    let adding = symptom == Symptom::WrongAdd;
    let (raise, raised) = if adding { ("raise", "raised") } else { ("lower", "lowered") };
    let Change { before, expected, .. } = *change;
    let is_own = |change: &Change| evidence.times_probed(change.index) > 0;
    let own = || evidence.counters.iter().filter(|change| is_own(change));
    let stray = evidence.wrong().any(|(change, _)| !is_own(change));
    if stray && is_own(change) && actual == before {
        format!("{raised} other counters than the item's positions")
    } else if stray {
        "changed a counter that is not one of the item's positions".to_owned()
    } else if actual != before {
        format!("moved a counter from {before} to {actual}, not to {expected}")
    } else if adding && own().any(|change| change.before == policy.top()) {
        "did not raise all positions of an item that has a saturated counter".to_owned()
    } else if own().any(|change| change.actual != Some(change.before)) {
        format!("{raised} only some of the item's positions")
    } else {
        format!("did not {raise} a counter that stood at {before}")
    }
}

#[cfg(test)]
mod tests;
