//! Runs a case that is known in advance, as a replay and the minimiser do.

use super::Session;
use crate::error::Result;
use crate::judge::laws::Counters;
use crate::judge::{Detail, Failure, Judge, Ruling};
use crate::spec::{Case, Verb};
use crate::subject::Driver;

impl Judge for Session<'_> {
    /// After the case's own ops, every key that is still held is looked up.
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        let mut length = u64::MAX;
        let ended = self
            .open_with(case.setup, Counters::thorough(&case.setup, self.hello))
            .and_then(|()| {
                case.steps.iter().try_for_each(|step| self.push(step.clone()))?;
                self.judge_promises()?;
                self.compare_with_a_twin()?;
                length = self.now.outcomes.len() as u64;
                self.sweep_every_filter()
            });
        let mut ruling = self.finish(ended)?;
        // Those last lookups are no part of the case, but for the one that failed.
        if let Ruling::Fail(failures) = &mut ruling {
            for Failure { case, detail, .. } in
                failures.iter_mut().filter(|f| f.case.length() > length)
            {
                let (own, last) = (case.prefix(length), case.last_op().expect("it has ops"));
                let change_of_filter =
                    case.ops().skip(length as usize).filter(|op| op.verb() == Verb::Use).last();
                let added = change_of_filter.filter(|op| *op != last).into_iter().chain([last]);
                *case = added.cloned().fold(own, Case::then);
                if let Detail::Divergence(evidence) = detail {
                    evidence.op = case.length();
                }
            }
        }
        Ok(ruling)
    }

    fn ops(&self) -> u64 {
        self.ops
    }

    fn driver(&mut self) -> &mut dyn Driver {
        &mut *self.driver
    }
}
