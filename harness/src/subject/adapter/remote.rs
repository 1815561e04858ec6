//! Drives an adapter in batches.

mod driver;
mod history;
mod large;
mod limits;
mod trace;
mod whole;

pub(super) use limits::Timings;

use super::pipes::Request;
use super::process::{Process, Trouble};
use super::{NO_VERDICT, Pool};
use crate::error::Error;
use crate::spec::{Gives, MAX_M, Op, Outcome, Setup, Size, Verb};
use crate::subject::wire::{Answer, Batch};
use crate::subject::{Pace, See, Shown, Stop, Watch, as_counters};
use history::History;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};
use trace::FirstRun;

const MAX_BATCH: usize = 8192;
/// Batches are sized to take about this long, or this share of the time limit if that is less.
const BATCH_TIME: Duration = Duration::from_millis(200);
const BATCHES_TO_A_LIMIT: u32 = 5;
/// A process that has taken this share of its room under the cap on memory gets no further filter,
/// so that the garbage of earlier filters is not held against the next.
const TOO_FULL_TO_REUSE: f64 = 0.5;
/// An answer to `counters` may have this many for each key of the capacity, and for at least so many keys.
const COUNTERS_FOR_A_KEY: usize = 256;
const LEAST_ROOM_FOR_COUNTERS: usize = 64;

pub(super) struct Remote {
    pool: Arc<Pool>,
    process: Option<Process>,
    /// The one that the filter lived in before its last restart.
    spare: Option<Process>,
    /// The next process must be a new one.
    wants_new_process: bool,
    pace: Pace,
    setup: Option<Setup>,
    history: History,
    /// The last answer, to show if it turns out to be wrong.
    line: Vec<u8>,
    /// It is there if this driver runs another's ops again, to trace a halt.
    first_run: Option<FirstRun>,
    /// It is on its way to the state in which the other halted.
    is_catching_up: bool,
}

/// An op, and the index of its step.
type Placed<'a> = (usize, &'a Op);

impl Remote {
    pub fn new(pool: Arc<Pool>) -> Remote {
        Remote {
            pool,
            process: None,
            spare: None,
            wants_new_process: false,
            pace: Pace::Batches,
            setup: None,
            history: History::default(),
            line: vec![],
            first_run: None,
            is_catching_up: false,
        }
    }

    fn process(&mut self) -> Result<&mut Process, Error> {
        if self.process.is_none() {
            let wants_new = std::mem::take(&mut self.wants_new_process);
            let idle = if wants_new { None } else { self.pool.idle().pop() };
            self.process =
                Some(idle.map_or_else(|| self.pool.adapter.launch().map(|new| new.0), Ok)?);
        }
        Ok(self.process.as_mut().expect("it has just been set"))
    }

    /// Sends the batch, and waits for its answer, which is left in `line`.
    fn exchange(&mut self, batch: Batch, limit: Duration) -> Result<(), Trouble> {
        let answer_bytes = batch.answer_bytes;
        self.exchange_line(Box::new(Cursor::new(batch.into_line())), answer_bytes, limit)
    }

    fn exchange_line(
        &mut self,
        request: Request,
        answer_bytes: usize,
        limit: Duration,
    ) -> Result<(), Trouble> {
        if self.first_run.as_ref().is_some_and(FirstRun::calls_it_off) {
            return Err(Error::Interrupted.into());
        }
        let patience = self.patience(limit);
        let (process, start) = (self.process()?, Instant::now());
        let sent = process.send(request, answer_bytes);
        let answered = sent.map_err(Trouble::Error).and_then(|()| process.receive(patience));
        self.history.spent += if answered.is_ok() { start.elapsed() } else { Duration::ZERO };
        self.line = answered?;
        Ok(())
    }

    /// The answers in `line`, of which there must be one for each op.
    fn parse(&mut self, count: usize) -> Result<Vec<Answer>, Stop> {
        match serde_json::from_slice::<Vec<Answer>>(&self.line) {
            Ok(answers) if answers.len() == count => Ok(answers),
            Ok(answers) => Err(self.broken(&format!("{} results for {count} ops", answers.len()))),
            Err(cause) => Err(self.broken(&cause.to_string())),
        }
    }

    /// Ends the process, for trouble that needs no tracing.
    fn give_up(&mut self, trouble: Trouble) -> Stop {
        self.process = None;
        trouble.into()
    }

    /// Sends a batch that stands for one op, so a halt is that op's.
    fn send_one(&mut self, batch: Batch, verb: Verb, limit: Duration) -> Result<Vec<Answer>, Stop> {
        let count = batch.count;
        if let Err(trouble) = self.exchange(batch, limit) {
            if matches!(trouble, Trouble::Overdue(_)) {
                self.pool.timings.note_hang(verb);
            }
            return Err(self.give_up(trouble));
        }
        let took = self.process()?.time_used();
        if !took.is_zero() {
            self.pool.timings.note_answer(verb, took);
        }
        self.parse(count)
    }

    fn broken(&mut self, cause: &str) -> Stop {
        let mut process = self.process.take().expect("it has just answered");
        Stop::Error(process.blame("broke the protocol", cause, &self.line))
    }

    /// For an answer that is not the result that was asked for.
    fn unexpected(&mut self, answer: Answer, op: &str) -> Stop {
        match answer {
            Answer::Error(message) => {
                let process = self.process.as_ref().expect("it has just answered");
                // Whatever a filter says after a damaged file is fair, so there is nothing to settle.
                match message.split_once(NO_VERDICT).filter(|_| !self.history.is_damaged()) {
                    Some((_, cause)) => Stop::Error(Error::Subject(process.redact(cause))),
                    None => Stop::Halt(process.crash(&message)),
                }
            }
            Answer::Outcome(outcome) => {
                self.broken(&format!("{} is no answer to `{op}`", outcome.json()))
            }
            Answer::Text(_) => self.broken(&format!("that string is no answer to `{op}`")),
            Answer::Refusal(_) => self.broken(&format!("`{op}` cannot be refused")),
            _ => self.broken(&format!("the answer to `{op}` has the wrong type")),
        }
    }

    fn setup(&self) -> Setup {
        self.setup.expect("the filter is open")
    }

    /// An empty line of ops for the filter that is open.
    fn batch(&self) -> Batch {
        Batch::new(self.pool.hello.key_type(&self.setup()))
    }

    fn most_counters(&self) -> usize {
        match self.setup().scaled(self.history.scale()).size {
            Size::Shape { m, .. } => m,
            Size::Capacity { capacity } | Size::Rate { capacity, .. } => {
                MAX_M.min(capacity.max(LEAST_ROOM_FOR_COUNTERS) * COUNTERS_FOR_A_KEY)
            }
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
        let (mut batch, mut taken) = (self.batch(), Vec::new());
        while taken.len() < most && !batch.is_heavy() {
            let Some(placed @ (_, op)) = ops.next() else { break };
            taken.push(placed);
            if let Some(first) = self.first_part_of(op) {
                batch.op(&first, 0);
                break;
            } else if let Op::Numbered(Verb::New, scale) = op {
                batch.open(&self.setup().scaled(*scale));
            } else {
                batch.op(op, self.most_counters());
            }
            if watch.sweeps_after(self.history.length() + taken.len() as u64) {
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
            let has_parts = self.first_part_of(op).is_some();
            let answer = if has_parts { self.rest_of(op, next())? } else { next() };
            let (mut numbers, mut reason) = (None, None);
            let outcome = match (answer, op.verb().row().gives) {
                (Answer::Outcome(outcome), Gives::OneOf(all)) if all.contains(&outcome) => outcome,
                (Answer::Unsupported, _) if op.verb() == Verb::New => Outcome::Refused,
                (Answer::Refusal(said), Gives::OneOf(all)) if all.contains(&Outcome::Refused) => {
                    reason = Some(self.process()?.crash(&said).message);
                    Outcome::Refused
                }
                (other, _) => {
                    numbers = Some(self.numbers(other, op.verb())?);
                    Outcome::Done
                }
            };
            self.history.push(op.clone(), outcome);
            let flow = if watch.sweeps_after(self.history.length()) && !has_parts {
                see(
                    index,
                    outcome,
                    Shown::Counters(&as_counters(&self.numbers(next(), Verb::Counters)?)),
                )
            } else {
                let shown =
                    numbers.as_deref().map(Shown::Numbers).or(reason.as_deref().map(Shown::Reason));
                see(index, outcome, shown.unwrap_or(Shown::Nothing))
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
        let answers = self.send_one(batch, op.1.verb(), self.limit_for(op.1))?;
        self.deliver(&taken, answers, watch, see)
    }

    fn run_batch(
        &mut self,
        batch: Batch,
        ops: &[Placed],
        watch: Watch,
        see: &mut See,
    ) -> Result<ControlFlow<()>, Stop> {
        let suspicious_time = self.suspicious_time(ops.iter().map(|(_, op)| op.verb()));
        let (count, start) = (batch.count, Instant::now());
        match self.exchange(batch, suspicious_time) {
            Ok(()) => {
                self.resize_batches(ops.len(), start.elapsed());
                let answers = self.parse(count)?;
                self.deliver(ops, answers, watch, see)
            }
            Err(trouble) if self.is_catching_up => Err(self.give_up(trouble)),
            Err(trouble) => self.trace(trouble, count, ops, watch, see),
        }
    }

    /// Makes the next batch larger or smaller, since one of this many ops took this long.
    fn resize_batches(&mut self, ops: usize, took: Duration) {
        let aim = BATCH_TIME.min(self.pool.adapter.limits.time / BATCHES_TO_A_LIMIT);
        let Some(Process { batch, .. }) = &mut self.process else { return };
        if took < aim / 2 && ops == *batch {
            *batch = MAX_BATCH.min(ops * 2);
        } else if took > aim * 2 {
            *batch = (ops / 2).max(2);
        }
    }

    /// The start of a batch that replaces the filter in use with an empty one. Its last answer is that of `new`.
    fn renewal(&mut self) -> Result<Batch, Error> {
        let (memory_mib, mut batch) = (self.memory_mib(), self.batch());
        while !self.history.has_other_filters()
            && self.process()?.fullness(memory_mib) > TOO_FULL_TO_REUSE
        {
            self.process = None;
        }
        // The process may have been left with another filter in use.
        if self.pool.hello.has(Verb::Use) {
            batch.op(&Op::Numbered(Verb::Use, self.history.in_use), 0);
        }
        batch.open(&self.setup().scaled(self.history.scale()));
        Ok(batch)
    }

    fn is_renewed(&mut self, answer: Answer) -> Result<bool, Stop> {
        match answer {
            Answer::Outcome(Outcome::Done) => Ok(true),
            Answer::Unsupported => Ok(false),
            other => Err(self.unexpected(other, "new")),
        }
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
