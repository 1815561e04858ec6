//! Drives an adapter in batches, and traces a process's death to the op that caused it.

use super::Pool;
use super::process::{Failure, Patience, Process};
use super::wire::{Answer, Batch};
use crate::case::{Key, MAX_M, Op, Outcome, Setup, Size, Step, push_step};
use crate::record::Kind;
use crate::subject::{Counters, Driver, Halt, Pace, See, Stop, Watch};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const MAX_BATCH: usize = 8192;
const STEPWISE_OPS: u64 = 300;
const MOST_EXTRA_LIMITS: usize = 20;
/// A batch that takes this long is only a suspicion. One op must use up the limit by itself.
const BATCH_PATIENCE: Duration = Duration::from_millis(1500);

pub(super) struct Remote {
    pool: Arc<Pool>,
    process: Option<Process>,
    pace: Pace,
    setup: Option<Setup>,
    /// The ops since `open` and their results, to bring a fresh process to the same state.
    history: Vec<Step>,
    outcomes: Vec<Outcome>,
    /// How long those ops took.
    spent: Duration,
    /// The last answer, to show if it turns out to be wrong.
    line: Vec<u8>,
}

/// An op, and the index of its step.
type Placed<'a> = (usize, &'a Op);

impl Remote {
    pub fn new(pool: Arc<Pool>) -> Remote {
        Remote {
            pool,
            process: None,
            pace: Pace::Batches,
            setup: None,
            history: vec![],
            outcomes: vec![],
            spent: Duration::ZERO,
            line: vec![],
        }
    }

    fn process(&mut self) -> Result<&mut Process, Stop> {
        let process = self.process.take().map_or_else(|| self.pool.lend(), Ok)?;
        Ok(self.process.insert(process))
    }

    /// Once one hang has been waited out, the search spends little time on the next.
    fn is_hurried(&self) -> bool {
        self.pace != Pace::Confirming && self.pool.has_hung.load(Relaxed)
    }

    /// A filter that grows may do all of its earlier work again in one op, which is no hang.
    fn allowance(&self) -> Duration {
        if self.is_hurried() { Duration::ZERO } else { self.spent * 2 }
    }

    fn op_limit(&self) -> Duration {
        if self.is_hurried() { self.pool.caps.time / 25 } else { self.pool.caps.time }
    }

    /// A reload, merge or compaction works through every key, so a fuller filter gets longer.
    fn limit_for(&self, op: &Op) -> Duration {
        let takes_every_key = op.key().is_none() && !self.is_hurried();
        let thousands = if takes_every_key { self.outcomes.len() / 1000 } else { 0 };
        self.op_limit().saturating_mul(1 + thousands.min(MOST_EXTRA_LIMITS) as u32)
    }

    /// One answer for each op. A halt here means that the process has gone.
    fn send(&mut self, batch: Batch, limit: Duration) -> Result<Vec<Answer>, Stop> {
        let (count, answer_bytes) = (batch.count, batch.answer_bytes);
        let (limit, start) = (limit + self.allowance(), Instant::now());
        let patience = Patience { busy: limit, idle: limit, memory_mib: self.pool.caps.memory_mib };
        self.line = self.process()?.exchange(batch.into_line(), answer_bytes, patience).map_err(
            |failure| {
                self.process = None;
                match failure {
                    Failure::Halt(halt) => Stop::Halt(halt),
                    Failure::Error(error) => Stop::Error(error),
                }
            },
        )?;
        self.spent += start.elapsed();
        match serde_json::from_slice::<Vec<Answer>>(&self.line) {
            Ok(answers) if answers.len() == count => Ok(answers),
            Ok(answers) => Err(self.broken(&format!("{} results for {count} ops", answers.len()))),
            Err(cause) => Err(self.broken(&cause.to_string())),
        }
    }

    fn broken(&mut self, cause: &str) -> Stop {
        let mut process = self.process.take().expect("it has just answered");
        Stop::Error(process.blame("broke the protocol", cause, &self.line))
    }

    /// For an answer that is not the result that was asked for.
    fn unexpected(&mut self, answer: Answer, op: &str) -> Stop {
        match answer {
            Answer::Error(message) => Stop::Halt(Halt::crash(message)),
            Answer::Outcome(outcome) => {
                self.broken(&format!("{} is no answer to `{op}`", outcome.json()))
            }
            _ => self.broken(&format!("the answer to `{op}` has the wrong type")),
        }
    }

    fn ask(&mut self, write: impl FnOnce(&mut Batch)) -> Result<Answer, Stop> {
        let mut batch = Batch::default();
        write(&mut batch);
        Ok(self.send(batch, self.pool.caps.time)?.remove(0))
    }

    fn most_counters(&self) -> usize {
        match self.setup.expect("the filter is open").size {
            Size::Shape { m, .. } => m,
            Size::Capacity { capacity } | Size::Rate { capacity, .. } => MAX_M.min(capacity * 64),
        }
    }

    /// A counter that has gone below zero shows as a very large one.
    fn as_counters(&mut self, answer: Answer) -> Result<Vec<u32>, Stop> {
        match answer {
            Answer::Numbers(counters) => {
                Ok(counters.into_iter().map(|c| c.min(u32::MAX.into()) as u32).collect())
            }
            other => Err(self.unexpected(other, "counters")),
        }
    }

    /// Takes the next ops, as many as make one batch.
    fn fill<'a>(
        &self,
        ops: &mut impl Iterator<Item = Placed<'a>>,
        most: usize,
        watch: Watch,
    ) -> (Batch, Vec<Placed<'a>>) {
        let (mut batch, mut taken) = (Batch::default(), Vec::new());
        while taken.len() < most && !batch.is_heavy() {
            let Some(placed) = ops.next() else { break };
            batch.op(placed.1);
            taken.push(placed);
            if watch.sweeps_after((self.outcomes.len() + taken.len()) as u64) {
                batch.counters(self.most_counters());
            }
        }
        (batch, taken)
    }

    /// Shows a batch's answers to the judge.
    fn deliver(
        &mut self,
        ops: &[Placed],
        answers: Vec<Answer>,
        watch: Watch,
        see: &mut See,
    ) -> Result<ControlFlow<()>, Stop> {
        let mut answers = answers.into_iter();
        let mut next = || answers.next().expect("the answers were counted");
        for &(index, op) in ops {
            let outcome = match next() {
                Answer::Outcome(outcome) if outcome.answers(op.verb()) => outcome,
                other => return Err(self.unexpected(other, op.verb().name())),
            };
            push_step(&mut self.history, op.clone().times(1));
            self.outcomes.push(outcome);
            let flow = match watch.sweeps_after(self.outcomes.len() as u64) {
                true => see(index, outcome, Counters::All(&self.as_counters(next())?)),
                false => see(index, outcome, Counters::Unread),
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn run_one(
        &mut self,
        op: Placed,
        watch: Watch,
        see: &mut See,
    ) -> Result<ControlFlow<()>, Stop> {
        let (batch, taken) = self.fill(&mut [op].into_iter(), 1, watch);
        let answers = self.send(batch, self.limit_for(op.1)).inspect_err(|stop| {
            if matches!(stop, Stop::Halt(halt) if halt.kind == Kind::Hang) {
                self.pool.has_hung.store(true, Relaxed);
            }
        })?;
        self.deliver(&taken, answers, watch, see)
    }

    /// The process died during these ops. Brings a fresh one to where they began, and goes op by op.
    fn trace(
        &mut self,
        halt: Halt,
        ops: &[Placed],
        watch: Watch,
        see: &mut See,
    ) -> Result<ControlFlow<()>, Stop> {
        let (history, outcomes) =
            (std::mem::take(&mut self.history), std::mem::take(&mut self.outcomes));
        self.open(&self.setup.expect("the filter is open"))?;
        match self.run(&history, Watch::Never, &mut |_, _, _| ControlFlow::Continue(())) {
            Err(Stop::Error(error)) => return Err(error.into()),
            Ok(()) if self.outcomes == outcomes => {}
            _ => return Err(Stop::Untraced(halt)),
        }
        for &op in ops {
            if self.run_one(op, watch, see)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        // A slow batch is no fault, nor is garbage from earlier filters. An exit always is.
        if halt.kind == Kind::Crash {
            Err(Stop::Untraced(halt))
        } else {
            Ok(ControlFlow::Continue(()))
        }
    }
}

impl Driver for Remote {
    fn open(&mut self, setup: &Setup) -> Result<bool, Stop> {
        self.setup = Some(*setup);
        self.history.clear();
        self.outcomes.clear();
        self.spent = Duration::ZERO;
        match self.ask(|batch| batch.open(setup))? {
            Answer::Outcome(Outcome::Done) => Ok(true),
            Answer::Unsupported => Ok(false),
            other => Err(self.unexpected(other, "new")),
        }
    }

    fn run(&mut self, steps: &[Step], watch: Watch, see: &mut See) -> Result<(), Stop> {
        let numbered = steps.iter().enumerate();
        let mut ops = numbered
            .flat_map(|(index, step)| std::iter::repeat_n((index, &step.op), step.times as usize));
        let short = steps.iter().map(|step| u64::from(step.times)).sum::<u64>() <= STEPWISE_OPS;
        loop {
            let most = if short && self.pace != Pace::Batches { 1 } else { self.process()?.batch };
            let (batch, taken) = self.fill(&mut ops, most, watch);
            let start = Instant::now();
            let flow = match taken[..] {
                [] => return Ok(()),
                [op] => self.run_one(op, watch, see)?,
                _ => match self.send(batch, BATCH_PATIENCE.min(self.op_limit() * 3)) {
                    Ok(answers) => {
                        self.process()?.batch = match start.elapsed().as_millis() {
                            ..100 if taken.len() == most => MAX_BATCH.min(most * 2),
                            400.. => (most / 2).max(2),
                            _ => most,
                        };
                        self.deliver(&taken, answers, watch, see)?
                    }
                    Err(Stop::Halt(halt)) => self.trace(halt, &taken, watch, see)?,
                    Err(stop) => return Err(stop),
                },
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    fn counters(&mut self) -> Result<Vec<u32>, Stop> {
        let at_most = self.most_counters();
        let answer = self.ask(|batch| batch.counters(at_most))?;
        self.as_counters(answer)
    }

    fn probes(&mut self, keys: &[&Key]) -> Result<Vec<Vec<usize>>, Stop> {
        let mut all = Vec::with_capacity(keys.len());
        for keys in keys.chunks(256) {
            let mut batch = Batch::default();
            keys.iter().for_each(|key| batch.positions(key));
            for answer in self.send(batch, self.pool.caps.time)? {
                match answer {
                    Answer::Numbers(probes) => {
                        all.push(probes.into_iter().map(|probe| probe as usize).collect())
                    }
                    other => return Err(self.unexpected(other, "positions")),
                }
            }
        }
        Ok(all)
    }

    fn count(&mut self) -> Result<u64, Stop> {
        match self.ask(Batch::len)? {
            Answer::Number(count) => Ok(count as u64),
            other => Err(self.unexpected(other, "len")),
        }
    }

    fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.process.take().into_iter().for_each(|process| self.pool.give_back(process));
    }
}
