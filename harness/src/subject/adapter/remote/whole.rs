//! The ops that take an exchange to themselves: loading, a merge, threads and bulk.

use super::Remote;
use crate::spec::{
    Bulk, Gives, Kind, MAX_SAVED_BYTES, Op, Outcome, SPARE_FILTER, Snapshot, Step, Verb,
};
use crate::subject::wire::Answer;
use crate::subject::{Driver, Halt, Pace, Shown, Stop, Watch};
use std::ops::ControlFlow;
use std::sync::Arc;

/// A bulk op that is overdue is run again in this many parts, and so on down to one key.
const BULK_PARTS: u64 = 256;

impl Remote {
    pub(super) fn ask(&mut self, op: &Op) -> Result<Answer, Stop> {
        let mut batch = self.batch();
        batch.op(op, self.most_counters());
        Ok(self.send_one(batch, op.verb(), self.limit_for(op))?.remove(0))
    }

    pub(super) fn saved_bytes(&mut self, answer: Answer) -> Result<Arc<[u8]>, Stop> {
        match answer {
            Answer::Text(base64) if base64.len() / 4 * 3 > MAX_SAVED_BYTES => Err(self.broken(
                &format!("the saved bytes pass the limit of {} MiB", MAX_SAVED_BYTES >> 20),
            )),
            Answer::Text(base64) => Snapshot::decode(&base64).map_err(|cause| self.broken(&cause)),
            other => Err(self.unexpected(other, "save")),
        }
    }

    /// What is sent first, for an op that takes several exchanges. That ends its batch, since the rest needs its answer.
    pub(super) fn first_part_of(&self, op: &Op) -> Option<Op> {
        match op.verb() {
            Verb::Save | Verb::Restart | Verb::Damage => Some(Op::new(Verb::Save, &[])),
            Verb::Merge if self.pool.hello.has(Verb::Union) => {
                Some(Op::Numbered(Verb::Use, SPARE_FILTER))
            }
            _ => None,
        }
    }

    /// The answer to such an op, given that to its first part.
    pub(super) fn rest_of(&mut self, op: &Op, first: Answer) -> Result<Answer, Stop> {
        if op.verb() == Verb::Merge {
            return self.merge_by_union(op);
        }
        let saved = self.saved_bytes(first)?;
        let bytes =
            if let Op::Damage(damage) = op { damage.applied_to(&saved).into() } else { saved };
        // A search goes to and fro between two processes, since starting one takes long. A finding gets a new one.
        if op.verb() == Verb::Restart {
            std::mem::swap(&mut self.process, &mut self.spare);
            if self.pace == Pace::Confirming {
                (self.process, self.wants_new_process) = (None, true);
            }
        }
        let (mut batch, load) = (self.renewal()?, Op::load(bytes, Vec::new()));
        batch.op(&load, 0);
        let limit = self.limit_for_new().saturating_add(self.limit_for(&load));
        let verb = if op.verb() == Verb::Damage { Verb::Damage } else { Verb::Load };
        let mut answers = self.send_one(batch, verb, limit)?;
        let (loaded, renewed) =
            (answers.remove(answers.len() - 1), answers.remove(answers.len() - 1));
        self.must_be_renewed(renewed).map(|()| loaded)
    }

    pub(super) fn must_be_renewed(&mut self, answer: Answer) -> Result<(), Stop> {
        let declined =
            || Stop::Halt(Halt::crash("`new` declined a size that it took before".into()));
        self.is_renewed(answer)?.then_some(()).ok_or_else(declined)
    }

    /// The spare filter is in use. It gets the keys, and the case's filter is united with it.
    fn merge_by_union(&mut self, merge: &Op) -> Result<Answer, Stop> {
        let mut batch = self.batch();
        batch.open(&self.setup().scaled(self.history.scale()));
        merge.keys().iter().for_each(|key| batch.op(&Op::Add(key.clone()), 0));
        batch.op(&Op::Numbered(Verb::Use, self.history.in_use), 0);
        let limit = self.limit_for_new().saturating_add(self.limit_for(merge));
        let mut answers = self.send_one(batch, Verb::Merge, limit)?.into_iter();
        self.must_be_renewed(answers.next().expect("the answers were counted"))?;
        match answers
            .find(|answer| !matches!(answer, Answer::Outcome(Outcome::Added | Outcome::Done)))
        {
            Some(refusal_or_error) => Ok(refusal_or_error),
            None => self.ask(&Op::Numbered(Verb::Union, SPARE_FILTER)),
        }
    }

    pub(super) fn run_bulk(&mut self, bulk: Bulk) -> Result<(u64, u64), Stop> {
        let op = Op::Bulk(bulk.into());
        if !self.pool.hello.has(Verb::Bulk) {
            // The history gets the one op in place of the many, so that it does not grow with the filter.
            let (steps, outcomes) = (self.history.steps.len(), self.history.outcomes.len());
            let hits = self.spell_out(bulk)?;
            self.history.steps.truncate(steps);
            self.history.outcomes.truncate(outcomes);
            self.history.push(op, Outcome::Done);
            return Ok((hits, 0));
        }
        let answer = if bulk.count <= 1 || bulk.verb == Verb::Build {
            self.ask(&op)?
        } else {
            let mut batch = self.batch();
            batch.op(&op, 0);
            self.send_many(batch, &[&op], &mut |second| second.run_bulk_in_parts(bulk))?.remove(0)
        };
        self.history.push(op, Outcome::Done);
        match self.numbers(answer, Verb::Bulk)?[..] {
            [count, nanoseconds] if count as u64 <= bulk.count => {
                Ok((count as u64, nanoseconds as u64))
            }
            _ => Err(self.broken("`bulk` is answered by a count of its keys and nanoseconds")),
        }
    }

    /// Adds after a refusal may have run too. Their keys are never counted as held or as new.
    fn spell_out(&mut self, bulk: Bulk) -> Result<u64, Stop> {
        if bulk.verb == Verb::Build {
            let said = self.run_op(Op::new(Verb::Build, &bulk.keys().collect::<Vec<_>>()))?;
            return Ok(if said == Outcome::Done { bulk.count } else { 0 });
        }
        let steps: Vec<_> = bulk.keys().map(|key| Op::new(bulk.verb, &[key]).times(1)).collect();
        let mut hits = 0;
        self.run(&steps, Watch::Never, &mut |_, outcome, _| {
            hits += u64::from(!matches!(outcome, Outcome::No | Outcome::Refused));
            if outcome == Outcome::Refused {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(hits)
    }

    fn run_bulk_in_parts(&mut self, bulk: Bulk) -> Result<(), Stop> {
        let size = bulk.count.div_ceil(BULK_PARTS);
        for first in (bulk.first..bulk.end()).step_by(size as usize) {
            let part = Bulk { first, count: size.min(bulk.end() - first), ..bulk };
            let (accepted, _) = self.run_bulk(part)?;
            if bulk.verb == Verb::Add && accepted < part.count {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn run_threads(&mut self, threads: &[&[Step]]) -> Result<Vec<Vec<Outcome>>, Stop> {
        let mut batch = self.batch();
        batch.parallel(threads);
        self.history.has_threads = true;
        let one_after_another = &mut |second: &mut Remote| {
            let ignore = &mut |_, _, _: Shown| ControlFlow::Continue(());
            threads.iter().try_for_each(|steps| second.run(steps, Watch::Never, ignore))
        };
        let answered = self.send_many(batch, &[&Op::new(Verb::Parallel, &[])], one_after_another);
        if matches!(&answered, Err(Stop::Untraced(halt)) if halt.kind == Kind::Hang) {
            self.pool.timings.note_hang(Verb::Parallel);
        }
        let lists = self.list_of(threads.len(), answered?.remove(0))?;
        threads.iter().zip(lists).map(|(steps, list)| self.results_of_thread(steps, list)).collect()
    }

    fn results_of_thread(&mut self, steps: &[Step], list: Answer) -> Result<Vec<Outcome>, Stop> {
        let ops = steps.iter().flat_map(|step| std::iter::repeat_n(&step.op, step.times as usize));
        let mut results = Vec::new();
        for (answer, op) in self.list_of(ops.clone().count(), list)?.into_iter().zip(ops) {
            results.push(match (answer, op.verb().row().gives) {
                (Answer::Outcome(outcome), Gives::OneOf(all)) if all.contains(&outcome) => {
                    self.history.push(op.clone(), outcome);
                    outcome
                }
                (Answer::Outcome(Outcome::Skipped), _) if op.verb() == Verb::Remove => {
                    Outcome::Skipped
                }
                (other, _) => return Err(self.unexpected(other, op.verb().name())),
            });
        }
        Ok(results)
    }

    fn list_of(&mut self, length: usize, answer: Answer) -> Result<Vec<Answer>, Stop> {
        match answer {
            Answer::List(list) if list.len() == length => Ok(list),
            Answer::List(_) => {
                Err(self.broken("`parallel` needs a result for each op of each thread"))
            }
            other => Err(self.unexpected(other, "parallel")),
        }
    }
}
