//! Failures of the lesser laws, where no key was seen to be lost: a counter, an answer, a trace or a count.

use super::{Examined, Fault, Triage, not_reproduced};
use crate::error::Result;
use crate::judge::{Class, Failure, Judge};
use crate::spec::{Case, Feature, Holdings, Op, Size, Verb};

impl Triage<'_> {
    pub(super) fn examine_lesser(&mut self, failure: &Failure, sizes: &[Size]) -> Result<Examined> {
        let Some(accounted_for) = self.features_to_avoid(&failure.class) else {
            return Ok(Examined::Same);
        };
        let Some(mut failure) = self.reproduce(failure)? else {
            // A search reads the counters less often than a replay does, and ends with other lookups.
            let graver =
                self.judge.session.judge(&failure.case)?.find(|class| *class < failure.class);
            return graver.map_or(Ok(not_reproduced(failure)), |graver| {
                self.examine_by_class(&graver, sizes)
            });
        };
        if let Some(loss) = self.hidden_loss(&failure)? {
            return self.examine_loss(&loss, sizes);
        }
        // If it needs no reported fault's trigger, it is kept from sliding into that fault.
        if !accounted_for.is_empty() {
            self.judge.session.avoided = accounted_for;
            match self.judge.session.judge(&failure.case)?.find(|class| *class == failure.class) {
                Some(apart) => failure = apart,
                None => return Ok(Examined::Same),
            }
        }
        let forms = self.shrink(failure.clone(), sizes)?;
        if let Some(loss) = self.hidden_loss(&forms[0])? {
            return self.examine_loss(&loss, sizes);
        }
        let least = Fault::undiagnosed(forms[0].clone());
        let is_alike = |known: &Fault| {
            (&known.failure.class, known.cause) == (&least.failure.class, least.cause)
        };
        if self.faults().any(is_alike) {
            return Ok(Examined::Same);
        }
        let form = |failure| Fault { failure, ..least.clone() };
        Ok(Examined::New(forms.into_iter().chain([failure]).map(form).collect()))
    }

    /// What the reported faults that could give such a failure need. `None` if one of its own sort needs nothing.
    fn features_to_avoid(&self, class: &Class) -> Option<Vec<Feature>> {
        let is_a_false_positive = |class: &Class| {
            matches!(class, Class::Residue | Class::WrongAnswer(Verb::Has) | Class::FalsePositives)
        };
        let mut features = Vec::new();
        for Fault { failure, .. } in self.faults() {
            let (other, all) = (&failure.class, Feature::all_in(&failure.case, &failure.refused));
            // The op that only shows a wrong count is no part of its cause.
            let needed = all.into_iter().find(|feature| {
                !matches!(
                    feature,
                    Feature::Uses(Verb::Len | Verb::Count) | Feature::Crowding | Feature::Return
                )
            });
            // Counters that differ are behind whatever answers differ too.
            if other == class || *other == Class::Counters && !matches!(class, Class::WrongCount(_))
            {
                features.push(needed?);
            } else if other.is_loss() {
                features.extend(needed);
            } else if is_a_false_positive(other) && is_a_false_positive(class) {
                features.extend(needed.filter(|feature| matches!(feature, Feature::Uses(_))));
            }
        }
        Some(features)
    }

    /// A filter that has dropped a key, or a copy of one, may first show that by an answer or a count.
    fn hidden_loss(&mut self, failure: &Failure) -> Result<Option<Failure>> {
        let before = failure.case.prefix(failure.case.length().saturating_sub(1));
        for case in [
            with_a_lookup_before_each_remove(&failure.case),
            with_one_copy_left(before, &failure.refused),
            with_one_copy_left(failure.case.clone(), &failure.refused),
        ] {
            if let Some(loss) = self.judge.loses(&case)? {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }
}

fn with_a_lookup_before_each_remove(case: &Case) -> Case {
    let lookup = |op: &Op| op.key().filter(|_| op.verb() == Verb::Remove).cloned().map(Op::Has);
    case.with_ops(case.ops().flat_map(|op| [lookup(op), Some(op.clone())]).flatten())
}

fn with_one_copy_left(case: Case, refused: &[u64]) -> Case {
    let mut holdings = Holdings::default();
    case.ops_with(refused).for_each(|(op, outcome)| _ = holdings.record(op, outcome));
    let removes =
        holdings.filter().held().map(|(key, copies)| Op::Remove(key.clone()).times(copies - 1));
    case.with_steps(case.steps.iter().cloned().chain(removes))
}
