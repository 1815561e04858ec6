//! The ops that take an exchange to themselves: loading, threads and bulk.

use super::Remote;
use crate::spec::{Bulk, Gives, Kind, Op, Outcome, Snapshot, Step, Verb};
use crate::subject::wire::{Answer, Batch};
use crate::subject::{Counters, Driver, Halt, Pace, Stop, Watch};
use std::ops::ControlFlow;
use std::sync::Arc;

/// A bulk op that is overdue is run again in this many parts, and so on down to one key.
const BULK_PARTS: u64 = 256;

impl Remote {
    pub(super) fn ask(&mut self, op: &Op) -> Result<Answer, Stop> {
        let mut batch = Batch::default();
        batch.op(op, self.most_counters());
        Ok(self.send_one(batch, op.verb(), self.limit_for(op))?.remove(0))
    }

    pub(super) fn saved_bytes(&mut self, answer: Answer) -> Result<Arc<[u8]>, Stop> {
        match answer {
            Answer::Text(base64) => Snapshot::decode(&base64).map_err(|cause| self.broken(&cause)),
            other => Err(self.unexpected(other, "save")),
        }
    }

    /// A search goes to and fro between two processes, since starting one takes long. A finding gets a new one.
    pub(super) fn load_again(&mut self, saved: Answer, verb: Verb) -> Result<Outcome, Stop> {
        let load = Op::load(self.saved_bytes(saved)?, Vec::new());
        if verb == Verb::Restart {
            std::mem::swap(&mut self.process, &mut self.spare);
            if self.pace == Pace::Confirming {
                (self.process, self.wants_new_process) = (None, true);
            }
        }
        let mut batch = self.renewal()?;
        batch.op(&load, 0);
        let limit = self.limit_for_new().saturating_add(self.limit_for(&load));
        let mut answers = self.send_one(batch, Verb::Load, limit)?;
        if !self.is_renewed(answers.remove(0))? {
            return Err(Stop::Halt(Halt::crash(
                "`new` declined a size that it took before".into(),
            )));
        }
        match answers.remove(0) {
            Answer::Outcome(outcome @ (Outcome::Done | Outcome::Refused)) => Ok(outcome),
            other => Err(self.unexpected(other, "load")),
        }
    }

    pub(super) fn run_bulk(&mut self, bulk: Bulk) -> Result<(u64, u64), Stop> {
        let op = Op::Bulk(bulk.into());
        let answer = if bulk.count <= 1 || bulk.verb == Verb::Build {
            self.ask(&op)?
        } else {
            let mut batch = Batch::default();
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
        let mut batch = Batch::default();
        batch.parallel(threads);
        self.history.has_threads = true;
        let one_after_another = &mut |second: &mut Remote| {
            let ignore = &mut |_, _, _: Counters| ControlFlow::Continue(());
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
