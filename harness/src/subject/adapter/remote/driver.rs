//! What each request of a judge comes to on the pipe.

use super::Remote;
use super::history::History;
use crate::spec::{Bulk, Op, Outcome, Setup, Step, Verb};
use crate::subject::adapter::process::Process;
use crate::subject::wire::Batch;
use crate::subject::{Coverage, Driver, Pace, Reloaded, See, Stop, Watch};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;

/// The ops that give numbers are sent this many at a time.
const READ_BATCH: usize = 256;
/// A longer case goes in batches even where it is expected to end the process.
const STEPWISE_OPS: u64 = 300;

impl Driver for Remote {
    fn open(&mut self, setup: &Setup) -> Result<bool, Stop> {
        (self.setup, self.history) = (Some(*setup), History::default());
        let batch = self.renewal()?;
        let count = batch.count;
        self.exchange(batch, self.limit_for_new()).map_err(|trouble| self.give_up(trouble))?;
        let answer = self.parse(count)?.remove(count - 1);
        self.is_renewed(answer)
    }

    fn run(&mut self, steps: &[Step], watch: Watch, see: &mut See) -> Result<(), Stop> {
        let numbered = steps.iter().enumerate();
        let mut ops = numbered
            .flat_map(|(index, step)| std::iter::repeat_n((index, &step.op), step.times as usize));
        let short = steps.iter().map(|step| u64::from(step.times)).sum::<u64>() <= STEPWISE_OPS;
        loop {
            let most = if short && self.pace != Pace::Batches { 1 } else { self.process()?.batch };
            let (batch, taken) = self.fill(&mut ops, most, watch);
            let flow = match taken[..] {
                [] => return Ok(()),
                [op] => self.run_one(op, watch, see)?,
                _ => self.run_batch(batch, &taken, watch, see)?,
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    fn read(&mut self, ops: &[Op]) -> Result<Vec<Vec<usize>>, Stop> {
        let (mut all, mut left) = (Vec::with_capacity(ops.len()), ops.iter().enumerate());
        while all.len() < ops.len() {
            let (batch, taken) = self.fill(&mut left, READ_BATCH, Watch::Never);
            let taken: Vec<_> = taken.into_iter().map(|(_, op)| op).collect();
            let one_by_one =
                &mut |second: &mut Remote| taken.iter().try_for_each(|op| second.ask(op).map(drop));
            let answers = match taken[..] {
                [op] => vec![self.ask(op)?],
                _ => self.send_many(batch, &taken, one_by_one)?,
            };
            for (answer, op) in answers.into_iter().zip(taken) {
                all.push(self.numbers(answer, op.verb())?);
            }
        }
        Ok(all)
    }

    fn save(&mut self) -> Result<Arc<[u8]>, Stop> {
        let answer = self.ask(&Op::new(Verb::Save, &[]))?;
        self.saved_bytes(answer)
    }

    fn reload_large(&mut self, verb: Verb) -> Result<Reloaded, Stop> {
        self.reload_by_file(verb)
    }

    fn together(&mut self, threads: &[&[Step]]) -> Result<Vec<Vec<Outcome>>, Stop> {
        self.run_threads(threads)
    }

    fn bulk(&mut self, bulk: Bulk) -> Result<(u64, u64), Stop> {
        self.run_bulk(bulk)
    }

    fn coverage(&mut self, request: Coverage) -> Result<Vec<Value>, Stop> {
        let mut batch = Batch::new(self.pool.hello.keys);
        batch.coverage(request);
        self.exchange(batch, self.limit_for_new()).map_err(|trouble| self.give_up(trouble))?;
        match serde_json::from_slice::<[Value; 1]>(&self.line) {
            Ok([Value::Array(list)]) => Ok(list),
            Ok([Value::String(done)]) if done == "ok" && request == Coverage::Start => {
                Ok(Vec::new())
            }
            _ => Err(self.broken("that is no answer to `coverage`")),
        }
    }

    fn processor_time(&mut self) -> Option<Duration> {
        Some(self.process.as_mut().map_or(Duration::ZERO, Process::processor_time))
    }

    fn change_process(&mut self) {
        (self.process, self.spare, self.wants_new_process) = (None, None, true);
    }

    fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }
}
