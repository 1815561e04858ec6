//! The ops that take an exchange to themselves: loading, threads and bulk.

use super::Remote;
use crate::spec::{Bulk, Gives, Op, Outcome, Snapshot, Step, Verb};
use crate::subject::wire::{Answer, Batch};
use crate::subject::{Halt, Pace, Stop};
use std::sync::Arc;
use std::time::Duration;

/// A bulk op or a list of threads gets the time limit again for each so many keys.
const KEYS_TO_A_LIMIT: u64 = 20_000;

impl Remote {
    pub(super) fn ask(&mut self, op: &Op, limit: Duration) -> Result<Answer, Stop> {
        let mut batch = Batch::default();
        batch.op(op, 0);
        Ok(self.send_one(batch, limit)?.remove(0))
    }

    fn limit_for_keys(&self, keys: u64) -> Duration {
        self.op_limit().mul_f64((1 + keys / KEYS_TO_A_LIMIT) as f64)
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
        let mut batch = self.renewal();
        batch.op(&load, 0);
        let limit = self.pool.adapter.limits.time + self.limit_for(&load);
        let mut answers = self.send_one(batch, limit)?;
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
        let answer = self.ask(&Op::Bulk(bulk.into()), self.limit_for_keys(bulk.count))?;
        match self.numbers(answer, Verb::Bulk)?[..] {
            [count, nanoseconds] if count as u64 <= bulk.count => {
                Ok((count as u64, nanoseconds as u64))
            }
            _ => Err(self.broken("`bulk` is answered by a count of its keys and nanoseconds")),
        }
    }

    pub(super) fn run_threads(&mut self, threads: &[&[Step]]) -> Result<Vec<Vec<Outcome>>, Stop> {
        let ops = |steps: &[Step]| -> Vec<_> {
            steps.iter().flat_map(|step| vec![step.op.verb(); step.times as usize]).collect()
        };
        let (verbs, mut batch) =
            (Vec::from_iter(threads.iter().map(|steps| ops(steps))), Batch::default());
        batch.parallel(threads);
        self.history.push(Op::new(Verb::Parallel, &[]).times(1));
        let limit = self.limit_for_keys(verbs.iter().map(|verbs| verbs.len() as u64).sum());
        let answer = self.send_one(batch, limit)?.remove(0);
        let lists = self.list_of(verbs.len(), answer)?;
        let mut results = Vec::new();
        for (verbs, list) in verbs.into_iter().zip(lists) {
            let answers = self.list_of(verbs.len(), list)?.into_iter().zip(verbs);
            let outcome = |(answer, verb): (_, Verb)| match (answer, verb.row().gives) {
                (Answer::Outcome(outcome), Gives::OneOf(all)) if all.contains(&outcome) => {
                    Ok(outcome)
                }
                (Answer::Outcome(Outcome::Skipped), _) if verb == Verb::Remove => {
                    Ok(Outcome::Skipped)
                }
                (other, _) => Err(self.unexpected(other, verb.name())),
            };
            results.push(answers.map(outcome).collect::<Result<_, _>>()?);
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
