//! Whether a failure is a fault that has been reported, and how a search can keep clear of those.

use super::ablation::{CLEARLY_MORE, without, without_least_ordinary};
use super::{Fault, Triage};
use crate::error::Result;
use crate::judge::{Class, Failure};
use crate::spec::{Case, Cause, Feature, Holdings, Key, Kind, Op, Role, Verb};

/// A case is run with other keys until it has had this many ops, but within these numbers of draws.
const DRAWN_OPS: u64 = 20_000;
const DRAWS: (u64, u64) = (2, 200);
/// Fewer losses than this among the draws may all be chance.
const LEAST_LOSSES: u64 = 8;
/// The minimiser has tried all that it can on a case this short, so what is left in it is needed.
const FULLY_MINIMISED: u64 = 16;

pub(super) struct Reported {
    fault: Fault,
    /// What it cannot happen without, where its cause does not say. A loss that lacks this is another fault.
    needs: Option<Feature>,
}

impl Triage<'_> {
    /// Records that the fault has become a finding.
    pub fn report(&mut self, fault: Fault) -> Result<()> {
        let Failure { case, refused, class, .. } = &fault.failure;
        let mut features = if case.is_black_box() && !class.is_statistical() {
            Feature::all_in(case, refused)
        } else {
            vec![]
        };
        // A least case is in the smallest filter, which two keys crowd whether or not that matters.
        let is_about_load =
            !class.is_loss() || matches!(fault.cause, Some(Cause::RefusedAdd | Cause::Overflow));
        features.retain(|feature| {
            is_about_load || !matches!(feature, Feature::Overload | Feature::Crowding)
        });
        // A search for races would find nothing more without its threads.
        features.retain(|_| class.kind().is_costly() || !case.uses(Verb::Parallel));
        self.judge.session.avoided.clear();
        let needs = match features.first() {
            _ if case.is_bulk()
                || case.uses(Verb::Parallel)
                || !matches!(fault.cause, Some(Cause::Add | Cause::Unknown))
                || case.length() > FULLY_MINIMISED =>
            {
                None
            }
            Some(odd @ Feature::OddKey(_)) => Some(*odd),
            Some(Feature::Return) if self.judge.loses(&without_returns(case))?.is_none() => {
                Some(Feature::Return)
            }
            _ => None,
        };
        // A case goes on past a lesser failure, so that hides no other.
        let trigger = features.first().filter(|_| !class.is_lesser());
        self.triggers.extend(trigger.map(|&feature| (feature, class.kind())));
        self.reported.push(Reported { fault, needs });
        Ok(())
    }

    /// Any class but a loss or a lesser one is one fault: one symptom, one message, or one broken promise.
    pub fn has_reported(&self, class: &Class) -> bool {
        let is_reported = self.reported.iter().any(|known| known.fault.failure.class == *class);
        !class.is_loss() && !class.is_lesser() && (is_reported || self.aliases.contains(class))
    }

    /// The next failure of this class is examined as if none had been reported.
    pub fn forget(&mut self, class: &Class) {
        self.reported.retain(|known| known.fault.failure.class != *class);
    }

    pub(super) fn has_reported_cause(&self, cause: Cause) -> bool {
        self.faults().any(|fault| fault.cause == Some(cause))
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.reported.iter().map(|known| &known.fault)
    }

    /// A hang that the search meets again was not steered round, and each costs a wait.
    pub(super) fn steer_further_round(&mut self, failure: &Failure) {
        let kind = failure.class.kind();
        if !kind.is_costly() || !failure.case.is_black_box() {
            return;
        }
        let features = Feature::all_in(&failure.case, &failure.refused);
        let is_avoided = |feature: &Feature| {
            self.triggers.iter().any(|&(avoided, _)| match (avoided, *feature) {
                (Feature::Copies(least), Feature::Copies(copies)) => least <= copies,
                _ => avoided == *feature,
            })
        };
        let about_room = features
            .iter()
            .find(|f| matches!(f, Feature::Copies(_) | Feature::Overload | Feature::Crowding));
        if !features.iter().any(is_avoided) {
            self.triggers.extend(about_room.map(|&feature| (feature, kind)));
        }
    }

    /// The quickest proof of sameness: a reported fault needs an unusual op, and so does this loss.
    pub(super) fn needs_a_reported_op(&mut self, loss: &Failure) -> Result<bool> {
        let needed = |fault: &Fault| match (&fault.failure.class, fault.cause) {
            (_, Some(Cause::RefusedAdd)) => Some(Role::RefusedAdd),
            (&Class::Loss(role), None) => Some(role),
            (&Class::Loss(role @ Role::Optional(verb)), cause)
                if cause == Some(verb.row().cause) =>
            {
                Some(role)
            }
            _ => None,
        };
        for role in self.faults().filter_map(needed).collect::<Vec<_>>() {
            let is_there = Holdings::roles(&loss.case, &loss.refused).any(|(_, its)| its == role);
            // Without a refused add the others fare as before. Without any other op, they may not.
            let is_telling = role == Role::RefusedAdd || loss.class == Class::Loss(role);
            if is_there && is_telling && self.judge.loses(&without(role, loss))?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a reported fault has the cause of this loss, or is shown to be behind it.
    pub(super) fn accounts_for(&mut self, loss: &Fault) -> Result<bool> {
        let Failure { case, refused, class, .. } = &loss.failure;
        // Such a loss is no form of one that plain keys show, unless plain keys can take its place.
        let is_one_odd_key = matches!(loss.cause, Some(Cause::Add | Cause::Unknown))
            && matches!(&case.keys()[..], [key] if !key.is_plain());
        let has_its_cause = |known: &Reported| {
            (known.fault.failure.class.kind(), known.fault.cause) == (class.kind(), loss.cause)
                && known.needs.is_none_or(|feature| match feature {
                    Feature::OddKey(needed) => case.oddities().includes(needed),
                    _ => Feature::all_in(case, refused).contains(&feature),
                })
                && !(is_one_odd_key && known.needs.is_none())
        };
        if self.reported.iter().any(has_its_cause) {
            return Ok(true);
        }
        let lose_keys = || {
            self.reported.iter().filter(|known| known.fault.failure.class.kind() == Kind::LostKey)
        };
        let blamed = |fault: &Fault| fault.culprit.as_ref().map(|culprit| culprit.role);
        // An add that drops one of two equal entries goes unseen until a remove takes the other.
        let adds_drop_entries =
            lose_keys().any(|known| known.fault.cause == Some(Cause::Add) && known.needs.is_none());
        let is_unseen_drop = adds_drop_entries && blamed(loss) == Some(Role::Remove);
        let strikes_alike = is_unseen_drop
            || lose_keys()
                .any(|known| blamed(loss).is_none_or(|role| blamed(&known.fault) == Some(role)));
        let draws = (DRAWN_OPS / case.length()).clamp(DRAWS.0, DRAWS.1);
        match (loss.cause, class, without_least_ordinary(&loss.failure)) {
            _ if lose_keys().next().is_none() => Ok(false),
            // Any op shifts a filter's luck, so a case may need its reload, say, only to meet a fault
            // in add. With other keys, such a case fails as often without the reload as with it.
            (_, &Class::Loss(role), Some(plainer)) if role > Role::Remove => {
                let with = self.judge.losses_with_other_keys(case, draws)?;
                let without = self.judge.losses_with_other_keys(&plainer, draws)?;
                let is_needed = with > without * CLEARLY_MORE;
                Ok(match blamed(loss) == Some(role) {
                    true => without > 0 && !is_needed,
                    false => strikes_alike && !(is_needed && with >= LEAST_LOSSES.min(draws)),
                })
            }
            // A true collision needs only the two adds.
            (Some(Cause::Collision), ..) => {
                Ok(is_unseen_drop && case.ops().filter(|op| op.verb() == Verb::Add).count() > 2)
            }
            (Some(Cause::Unknown), ..)
                if is_unseen_drop || self.judge.unsteady && strikes_alike =>
            {
                // What happens whatever the keys, and with each held once, is no form of such a fault.
                self.judge.session.avoided.push(Feature::Copies(2));
                let losses = self.judge.losses_with_other_keys(case, draws);
                self.judge.session.avoided.pop();
                Ok(losses? * 2 < draws)
            }
            _ => Ok(false),
        }
    }
}

/// The same ops, but a key that comes back after its last copy was removed is a new key.
fn without_returns(case: &Case) -> Case {
    let (mut holdings, mut names) = (Holdings::default(), foldhash::HashMap::default());
    case.with_ops(case.ops_with(&[]).zip(0..).filter_map(|((op, outcome), number)| {
        if let Op::Add(key) = op
            && holdings.copies(key) == 0
        {
            names.insert(key, Key::hashed(number));
        }
        holdings.record(op, outcome);
        op.map_keys(|key| Some(names.get(key).unwrap_or(key).clone()))
    }))
}
