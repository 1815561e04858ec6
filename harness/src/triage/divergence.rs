//! Failures that the oracle found.

use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::judge::{Class, Detail, Failure, Judge, Lockstep, Ruling, Symptom};
use crate::shrink::{Effort, minimise};
use crate::spec::{Case, Op, Setup};
use crate::subject::Subject;
use bloomcheck_oracle::contract;

const MINIMISED_OPS: u64 = 3_000_000;

/// Finds the plainest sign of the same fault, so that one fault does not count as several.
pub(crate) fn plainest_divergence(judge: &mut Lockstep, ruling: Ruling) -> Result<Ruling> {
    ruling.map_failures(|failure| plainest(judge, failure))
}

fn plainest(judge: &mut Lockstep, failure: Failure) -> Result<Failure> {
    let (Class::Divergence(symptom), Detail::Divergence(evidence)) =
        (&failure.class, &failure.detail)
    else {
        return Ok(failure);
    };
    let case = &failure.case;
    let op = case.last_op().expect("a divergence has an op");
    let key = &op.keys()[0];
    // An item whose positions are wrong goes wrong in every op.
    let alone = (evidence.op > 1 || !matches!(op, Op::Add(_)))
        .then(|| case.with_steps([Op::Add(key.clone()).times(1)]));
    // A remove begins with a lookup.
    let lookup = (matches!(op, Op::Remove(_)) && evidence.expected != evidence.actual)
        .then(|| case.prefix(evidence.op - 1).then(Op::Has(key.clone())));
    // What still happens without repeated probes is not about them.
    let unrepeated =
        case.setup.shape().filter(|_| *symptom == Symptom::RepeatedProbe).map(|(m, _)| {
            let k = contract::positions(&evidence.probes).len();
            Case { setup: Setup::of_shape(m, k, case.setup.policy), steps: case.steps.clone() }
        });
    for experiment in [alone, lookup, unrepeated].into_iter().flatten() {
        if let Some(plainer) = judge.judge(&experiment)?.failures().pop() {
            return Ok(plainer);
        }
    }
    Ok(failure)
}

/// The simplest case that shows the same fault.
pub(super) fn least(subject: &Subject, failure: Failure, deadline: Deadline) -> Result<Failure> {
    let (mut judge, effort) = (
        Lockstep::new(subject).until(deadline),
        Effort { ops: MINIMISED_OPS, unsteady: false, deadline },
    );
    let least = minimise(&mut judge, failure, effort)?;
    match plainest(&mut judge, least.clone()) {
        Ok(plainer) if plainer.class != least.class => minimise(&mut judge, plainer, effort),
        Ok(_) | Err(Error::Interrupted) => Ok(least),
        Err(error) => Err(error),
    }
}
