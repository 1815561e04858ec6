//! Drives an adapter in batches, and traces a process's death to the op that caused it.

mod whole;

use super::process::Process;
use super::watchdog::Patience;
use super::{NO_VERDICT, Pool};
use crate::spec::{Bulk, Gives, Kind, MAX_M, Op, Outcome, Setup, Size, Step, Verb, push_step};
use crate::subject::driver::as_counters;
use crate::subject::wire::{Answer, Batch};
use crate::subject::{Counters, Driver, Halt, Pace, See, Stop, Watch};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const MAX_BATCH: usize = 8192;
/// A longer case goes in batches even where it is expected to end the process.
const STEPWISE_OPS: u64 = 300;
/// An op on the whole filter gets the limit again for each so many earlier ops, up to so many times.
const EXTRA_LIMITS: (usize, usize) = (1000, 20);
/// After the first hang, an op in the search gets this share of the limit. Findings get all of it.
const HURRIED_SHARE: u32 = 25;
/// A batch that takes this long is only a suspicion. One op must use up the limit by itself.
const BATCH_PATIENCE: Duration = Duration::from_millis(1500);
/// A filter for more keys than this gets the time limit again for each so many, and so many bytes for each key.
const LARGE: (usize, u64) = (1 << 20, 256);

pub(super) struct Remote {
    pool: Arc<Pool>,
    process: Option<Process>,
    /// The one that the filter lived in before its last restart.
    spare: Option<Process>,
    /// The next process must be a new one.
    wants_new_process: bool,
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

/// Whether the op is a save and then a load. The save ends its batch, since the load needs its answer.
fn is_round_trip(op: &Op) -> bool {
    matches!(op.verb(), Verb::Save | Verb::Restart)
}

impl Remote {
    pub fn new(pool: Arc<Pool>) -> Remote {
        Remote {
            pool,
            process: None,
            spare: None,
            wants_new_process: false,
            pace: Pace::Batches,
            setup: None,
            history: vec![],
            outcomes: vec![],
            spent: Duration::ZERO,
            line: vec![],
        }
    }

    fn process(&mut self) -> Result<&mut Process, Stop> {
        if self.process.is_none() {
            let idle = self.pool.idle().pop_if(|_| !std::mem::take(&mut self.wants_new_process));
            self.process =
                Some(idle.map_or_else(|| self.pool.adapter.launch().map(|new| new.0), Ok)?);
        }
        Ok(self.process.as_mut().expect("it has just been set"))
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
        self.pool.adapter.limits.time / if self.is_hurried() { HURRIED_SHARE } else { 1 }
    }

    /// A reload, merge or compaction works through every key, so a fuller filter gets longer.
    fn limit_for(&self, op: &Op) -> Duration {
        let takes_every_key = op.key().is_none() && !self.is_hurried();
        let keys = self.outcomes.len() + op.keys().len();
        let extra = if takes_every_key { keys / EXTRA_LIMITS.0 } else { 0 };
        self.op_limit().saturating_mul(1 + extra.min(EXTRA_LIMITS.1) as u32)
    }

    /// One answer for each op. A halt here means that the process has gone.
    fn send(&mut self, batch: Batch, limit: Duration) -> Result<Vec<Answer>, Stop> {
        let (count, answer_bytes) = (batch.count, batch.answer_bytes);
        let millions = self.setup.map_or(0, |setup| setup.size.capacity() / LARGE.0);
        let (limit, start) =
            (limit.saturating_mul(1 + millions as u32) + self.allowance(), Instant::now());
        let memory_mib =
            self.pool.adapter.limits.memory_mib.saturating_add(millions as u64 * LARGE.1);
        let patience = Patience { busy: limit, idle: limit, memory_mib };
        let answered = self.process()?.exchange(&batch.into_line(), answer_bytes, patience);
        self.line = answered.inspect_err(|_| self.process = None)?;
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
            Answer::Error(message) => match message.split_once(NO_VERDICT) {
                Some((_, cause)) => Stop::Error(crate::error::Error::Subject(cause.into())),
                None => Stop::Halt(Halt::crash(message)),
            },
            Answer::Outcome(outcome) => {
                self.broken(&format!("{} is no answer to `{op}`", outcome.json()))
            }
            Answer::Text(_) => self.broken(&format!("that string is no answer to `{op}`")),
            _ => self.broken(&format!("the answer to `{op}` has the wrong type")),
        }
    }

    fn most_counters(&self) -> usize {
        match self.setup.expect("the filter is open").size {
            Size::Shape { m, .. } => m,
            Size::Capacity { capacity } | Size::Rate { capacity, .. } => MAX_M.min(capacity * 64),
        }
    }

    fn numbers(&mut self, answer: Answer, verb: Verb) -> Result<Vec<usize>, Stop> {
        match (answer, verb.row().gives) {
            (Answer::Number(number), Gives::Number) => Ok(vec![number]),
            (Answer::List(list), Gives::Numbers) => (list.into_iter())
                .map(|one| {
                    if let Answer::Number(number) = one {
                        Ok(number)
                    } else {
                        Err(self.unexpected(one, verb.name()))
                    }
                })
                .collect(),
            (other, _) => Err(self.unexpected(other, verb.name())),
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
            let Some(placed @ (_, op)) = ops.next() else { break };
            taken.push(placed);
            if is_round_trip(op) {
                batch.op(&Op::new(Verb::Save, &[]), 0);
                break;
            }
            batch.op(op, self.most_counters());
            if watch.sweeps_after((self.outcomes.len() + taken.len()) as u64) {
                batch.op(&Op::new(Verb::Counters, &[]), self.most_counters());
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
            let outcome = match (next(), op.verb().row().gives) {
                (saved, _) if is_round_trip(op) => self.load_again(saved, op.verb())?,
                (Answer::Outcome(outcome), Gives::OneOf(all)) if all.contains(&outcome) => outcome,
                (other, _) => self.numbers(other, op.verb()).map(|_| Outcome::Done)?,
            };
            push_step(&mut self.history, op.clone().times(1));
            self.outcomes.push(outcome);
            let flow = match watch.sweeps_after(self.outcomes.len() as u64) && !is_round_trip(op) {
                true => see(
                    index,
                    outcome,
                    Counters::All(&as_counters(self.numbers(next(), Verb::Counters)?)),
                ),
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
        let answers = self.send_one(batch, self.limit_for(op.1))?;
        self.deliver(&taken, answers, watch, see)
    }

    /// For a batch of one op, whose hang is more than a suspicion.
    fn send_one(&mut self, batch: Batch, limit: Duration) -> Result<Vec<Answer>, Stop> {
        self.send(batch, limit).inspect_err(|stop| {
            if matches!(stop, Stop::Halt(halt) if halt.kind == Kind::Hang) {
                self.pool.has_hung.store(true, Relaxed);
            }
        })
    }

    /// The start of a batch that replaces the filter with an empty one.
    fn renewal(&self) -> Batch {
        let mut batch = Batch::default();
        batch.open(&self.setup.expect("the filter is open"));
        batch
    }

    fn is_renewed(&mut self, answer: Answer) -> Result<bool, Stop> {
        match answer {
            Answer::Outcome(Outcome::Done) => Ok(true),
            Answer::Unsupported => Ok(false),
            other => Err(self.unexpected(other, "new")),
        }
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
        // Threads would not run in the same order again.
        if history.iter().any(|step| step.op.verb() == Verb::Parallel) {
            return Err(Stop::Untraced(halt));
        }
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
        let answer = self.send(self.renewal(), self.pool.adapter.limits.time)?.remove(0);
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

    fn read(&mut self, ops: &[Op]) -> Result<Vec<Vec<usize>>, Stop> {
        let (mut all, mut left) = (Vec::with_capacity(ops.len()), ops.iter().enumerate());
        while all.len() < ops.len() {
            let (batch, taken) = self.fill(&mut left, 256, Watch::Never);
            for (answer, (_, op)) in
                self.send(batch, self.pool.adapter.limits.time)?.into_iter().zip(taken)
            {
                all.push(self.numbers(answer, op.verb())?);
            }
        }
        Ok(all)
    }

    fn save(&mut self) -> Result<Arc<[u8]>, Stop> {
        let save = Op::new(Verb::Save, &[]);
        let answer = self.ask(&save, self.limit_for(&save))?;
        self.saved_bytes(answer)
    }

    fn together(&mut self, threads: &[&[Step]]) -> Result<Vec<Vec<Outcome>>, Stop> {
        self.run_threads(threads)
    }

    fn bulk(&mut self, bulk: Bulk) -> Result<(u64, u64), Stop> {
        self.run_bulk(bulk)
    }

    fn resident(&mut self) -> Option<u64> {
        self.process().ok().map(|process| process.resident())
    }

    fn change_process(&mut self) {
        (self.process, self.spare, self.wants_new_process) = (None, None, true);
    }

    fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let mut idle = self.pool.idle();
        idle.extend([self.spare.take(), self.process.take()].into_iter().flatten());
        // Each confirmation brings new processes. Two for each job, and for the triage, are enough.
        let spare = idle.len().saturating_sub(2 * (rayon::current_num_threads() + 1));
        idle.drain(..spare);
    }
}
