//! A diagnosed failure, and whether it is a fault of its own.

use super::ablation::{Ablating, without_trigger};
use super::advice::advice;
use super::cause::{Culprit, cause, culprit, losses_with_other_keys};
use crate::audit::profile::Depth;
use crate::case::Verb;
use crate::error::Result;
use crate::judge::{Class, Failure, Trigger};
use crate::record::{Cause, Seen};
use crate::show;

#[derive(Clone)]
pub(super) struct Suspect {
    pub failure: Failure,
    pub cause: Option<Cause>,
    pub culprit: Option<Culprit>,
}

impl Suspect {
    /// The failure's case must have been trimmed.
    pub fn diagnose(failure: Failure, judge: &mut Ablating, depth: Depth) -> Result<Suspect> {
        let failure = judge.surely_plainest(failure)?;
        let culprit = culprit(judge, &failure)?;
        let cause = cause(judge, &failure, culprit.as_ref(), depth)?;
        Ok(Suspect { failure, cause, culprit })
    }

    pub fn is_same_fault(&self, other: &Suspect) -> bool {
        self.cause == other.cause
            && (self.cause.is_some() || self.failure.class == other.failure.class)
    }

    fn blames(&self, trigger: Trigger) -> bool {
        self.culprit.as_ref().is_some_and(|culprit| culprit.trigger == trigger)
    }

    /// Whether one of the faults that have been reported accounts for this one.
    pub fn is_explained(
        &self,
        reported: &[Suspect],
        judge: &mut Ablating,
        depth: Depth,
    ) -> Result<bool> {
        if reported.iter().any(|known| known.is_same_fault(self)) {
            return Ok(true);
        }
        let loses_keys = reported.iter().any(|known| known.cause.is_some());
        let (&Class::Loss(trigger), true) = (&self.failure.class, loses_keys) else {
            return Ok(false);
        };
        let case = &self.failure.case;
        let draws = (40_000 / case.length()).clamp(8, 200);
        // An add that drops one of two equal entries goes unseen until a remove takes the other.
        let adds_drop_entries = reported.iter().any(|known| known.cause == Some(Cause::Add));
        let has_familiar_culprit = self.culprit.as_ref().is_none_or(|culprit| {
            reported.iter().any(|known| known.blames(culprit.trigger))
                || adds_drop_entries && culprit.trigger == Trigger::Remove
        });
        match (self.cause, without_trigger(&self.failure)) {
            (Some(Cause::Collision), _) => {
                Ok(adds_drop_entries && case.ops().filter(|op| op.verb() == Verb::Add).count() > 2)
            }
            (Some(Cause::Overflow), _) => Ok(adds_drop_entries && depth == Depth::Limited),
            // What happens whatever the keys is no unlucky form of something else.
            (Some(Cause::Unknown), _) => {
                Ok(has_familiar_culprit && losses_with_other_keys(judge, case, draws)? * 2 < draws)
            }
            // Any op shifts a filter's luck, so a case may need its reload, say, only to meet a fault
            // in add. With other keys, such a case fails as often without the reload as with it.
            (_, Some(plainer)) if trigger > Trigger::Remove => {
                let with = losses_with_other_keys(judge, case, draws)?;
                let without = losses_with_other_keys(judge, &plainer, draws)?;
                let makes_a_difference = with > without * 4;
                Ok(match self.blames(trigger) {
                    true => without > 0 && !makes_a_difference,
                    false => has_familiar_culprit && !(makes_a_difference && with >= 8),
                })
            }
            _ => Ok(false),
        }
    }

    /// Adds the diagnosis to what a replay has shown.
    pub fn explain(&self, seen: Seen) -> Seen {
        let after = self.culprit.as_ref().map(|culprit| {
            let refused = if culprit.trigger == Trigger::RefusedAdd { "the refused " } else { "" };
            format!(" after {refused}`{}`", show::op(&culprit.op))
        });
        Seen {
            summary: seen.summary + &after.unwrap_or_default(),
            cause: self.cause,
            advice: Some(advice(seen.kind, self.cause).into()),
            lost_at: self.culprit.as_ref().map(|culprit| culprit.number),
            ..seen
        }
    }
}
