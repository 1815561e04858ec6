//! Finds out what went wrong in a request with many ops, by running them again one at a time.
//!
//! That second run is in a new process, which is first brought to the same state. If an op halts
//! there, it is the cause. If none does, the second run shows how much time and memory the ops
//! really need. A request that took far more has halted by chance, and that is reported too.

use super::{Placed, Remote};
use crate::deadline::interrupted;
use crate::spec::{Kind, Op, Outcome};
use crate::subject::adapter::process::{Patience, Process, Trouble, WAIT_AFTER_CTRL_C};
use crate::subject::wire::{Answer, Batch};
use crate::subject::{Driver, Halt, See, Shown, Stop, Watch};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The first run of some ops may need this many times what the second did, and be no worse.
const MARGIN: u32 = 2;
/// A batch has passed the cap by itself if it took this share of the room under the cap, beyond what
/// its ops need. Less than that may be garbage, which a runtime collects when it likes.
const RUNAWAY_SHARE: f64 = 1.0 / 3.0;

/// Runs the ops of a request again in smaller parts, on the driver that it is given.
pub(super) type InParts<'a> = dyn FnMut(&mut Remote) -> Result<(), Stop> + 'a;

struct SecondRun {
    driver: Remote,
    /// It began from the state that the first run did, as far as results show. A filter with
    /// randomness of its own may not, and threads would not run in the same order again.
    is_faithful: bool,
    ended: Result<(), Stop>,
    /// The time of the ops, and their share of the room under the cap on memory.
    took: Duration,
    grew: f64,
}

/// What an op has shown in a second run, until it is known whether the judge may see that.
enum Kept {
    Nothing,
    Numbers(Vec<usize>),
    Counters(Vec<u32>),
}

impl Kept {
    fn of(shown: Shown) -> Kept {
        match shown {
            Shown::Numbers(numbers) => Kept::Numbers(numbers.to_vec()),
            Shown::Counters(counters) => Kept::Counters(counters.to_vec()),
            _ => Kept::Nothing,
        }
    }

    fn shown(&self) -> Shown<'_> {
        match self {
            Kept::Nothing => Shown::Nothing,
            Kept::Numbers(numbers) => Shown::Numbers(numbers),
            Kept::Counters(counters) => Shown::Counters(counters),
        }
    }
}

/// What the driver of a second run knows about the first.
pub(super) struct FirstRun {
    ended: Instant,
    wait: Option<Arc<Mutex<SharedWait>>>,
}

impl FirstRun {
    /// Whether the second run should be given up: for Ctrl-C, or because it is not needed any more.
    pub fn calls_it_off(&self) -> bool {
        interrupted() && self.ended.elapsed() > WAIT_AFTER_CTRL_C
            || self.wait.as_ref().is_some_and(|wait| lock(wait).is_answered_in_time)
    }
}

impl Remote {
    /// Deals with a batch of `count` requests that got no answer, and shows the judge what can be known of its ops.
    pub(super) fn trace(
        &mut self,
        trouble: Trouble,
        count: usize,
        ops: &[Placed],
        watch: Watch,
        see: &mut See,
    ) -> Result<ControlFlow<()>, Stop> {
        let mut results: Vec<(usize, Outcome, Kept)> = Vec::new();
        let one_by_one = &mut |second: &mut Remote| {
            let keep = &mut |index, outcome, shown: Shown| {
                results.push((index, outcome, Kept::of(shown)));
                ControlFlow::Continue(())
            };
            ops.iter().try_for_each(|&op| second.run_one(op, watch, keep).map(drop))
        };
        let ended = match trouble {
            Trouble::Overdue(_) => {
                let limit = self.limit_for_any(ops.iter().map(|(_, op)| *op));
                match self.wait_out(limit, one_by_one) {
                    Ok(()) => {
                        self.resize_batches(ops.len(), Duration::MAX);
                        let answers = self.parse(count)?;
                        return self.deliver(ops, answers, watch, see);
                    }
                    Err(stop) => Err(stop),
                }
            }
            Trouble::OverCap(halt) => self.trace_memory(halt, one_by_one),
            Trouble::Exit(halt) => Err(self.trace_exit(halt, one_by_one)),
            Trouble::Error(error) => Err(self.give_up(error.into())),
        };
        if matches!(ended, Ok(()) | Err(Stop::Halt(_))) {
            for (index, outcome, kept) in results {
                if see(index, outcome, kept.shown()).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        ended.map(ControlFlow::Continue)
    }

    /// Sends a request that may be slow only because it stands for many ops. Only a hang is traced.
    pub(super) fn send_many(
        &mut self,
        batch: Batch,
        ops: &[&Op],
        in_parts: &mut InParts,
    ) -> Result<Vec<Answer>, Stop> {
        let count = batch.count;
        match self.exchange(batch, self.suspicious_time(ops.iter().map(|op| op.verb()))) {
            Ok(()) => {}
            Err(Trouble::Overdue(_)) if !self.is_catching_up => {
                self.wait_out(self.limit_for_any(ops.iter().copied()), in_parts)?
            }
            Err(trouble) => return Err(self.give_up(trouble)),
        }
        self.parse(count)
    }

    /// An exit is always a failure, whether or not it happens again.
    fn trace_exit(&mut self, halt: Halt, in_parts: &mut InParts) -> Stop {
        self.process = None;
        if self.history.has_threads {
            return Stop::Untraced(halt);
        }
        match self.run_again(None, in_parts) {
            SecondRun { ended: Err(Stop::Halt(again)), is_faithful: true, .. } => Stop::Halt(again),
            _ => Stop::Untraced(halt),
        }
    }

    /// If the cause was garbage, the case goes on in the process of the second run.
    fn trace_memory(&mut self, halt: Halt, in_parts: &mut InParts) -> Result<(), Stop> {
        let first = self.process.take().expect("it has just been killed");
        let room_left = 1.0 - first.fullness_before(self.memory_mib());
        drop(first);
        let mut second = self.run_again(None, in_parts);
        let is_runaway = room_left - second.grew * f64::from(MARGIN) > RUNAWAY_SHARE;
        match second.ended {
            Err(Stop::Halt(again)) if second.is_faithful => Err(Stop::Halt(again)),
            Err(Stop::Error(error)) => Err(error.into()),
            Ok(()) if second.is_faithful && !is_runaway => {
                self.process = second.driver.process.take();
                self.history = std::mem::take(&mut second.driver.history);
                Ok(())
            }
            _ => Err(Stop::Untraced(halt)),
        }
    }

    /// Goes on waiting for a request that is overdue, while its ops run again beside it. It has hung
    /// once it has had the `limit` of one op, on top of the time that all of them turn out to need.
    fn wait_out(&mut self, limit: Duration, in_parts: &mut InParts) -> Result<(), Stop> {
        let process = self.process.take().expect("it is still at work");
        let first = Overdue::watch(process, self.patience(limit));
        let second = self.run_again(Some(first.wait.clone()), in_parts);
        let needed = match second.ended {
            Err(Stop::Halt(again)) if second.is_faithful => return Err(Stop::Halt(again)),
            Err(Stop::Halt(again) | Stop::Untraced(again)) if again.kind == Kind::Hang => {
                return Err(Stop::Untraced(again));
            }
            Err(Stop::Error(error)) if !lock(&first.wait).is_answered_in_time => {
                return Err(error.into());
            }
            // A second run that was cut short does not tell how long the ops need.
            Err(_) => second.took.max(limit),
            Ok(()) => second.took,
        };
        let (process, answered) = first.finish(limit.saturating_add(needed.saturating_mul(MARGIN)));
        self.line = answered.map_err(|trouble| match Stop::from(trouble) {
            Stop::Halt(halt) => Stop::Untraced(halt),
            other => other,
        })?;
        self.history.spent += process.time_used();
        self.process = Some(process);
        Ok(())
    }

    fn run_again(&self, wait: Option<Arc<Mutex<SharedWait>>>, in_parts: &mut InParts) -> SecondRun {
        let mut driver = Remote::new(self.pool.clone());
        driver.first_run = Some(FirstRun { ended: Instant::now(), wait });
        driver.wants_new_process = true;
        let caught_up = driver.catch_up_with(self);
        let is_faithful = caught_up.is_ok()
            && driver.history.outcomes == self.history.outcomes
            && !self.history.has_threads;
        let (start, before) = (Instant::now(), driver.fullness());
        let ended = caught_up.and_then(|()| in_parts(&mut driver));
        let (took, grew) = (start.elapsed(), (driver.fullness() - before).max(0.0));
        SecondRun { driver, is_faithful, ended, took, grew }
    }

    /// Runs all that `first` has had answered. Nothing is traced here, or tracing might never end.
    fn catch_up_with(&mut self, first: &Remote) -> Result<(), Stop> {
        self.open(&first.setup.expect("the filter is open"))?;
        (self.is_catching_up, self.history.spent) = (true, first.history.spent);
        let is_bulk = |op: &Op| matches!(op, Op::Bulk(_));
        for steps in first.history.steps.chunk_by(|a, b| !is_bulk(&a.op) && !is_bulk(&b.op)) {
            match &steps[0].op {
                Op::Bulk(bulk) => {
                    (0..steps[0].times).try_for_each(|_| self.run_bulk(**bulk).map(drop))?
                }
                _ => self.run(steps, Watch::Never, &mut |_, _, _| ControlFlow::Continue(()))?,
            }
        }
        (self.is_catching_up, self.history.spent) = (false, first.history.spent);
        self.pace = first.pace;
        Ok(())
    }

    fn fullness(&mut self) -> f64 {
        let memory_mib = self.memory_mib();
        self.process.as_mut().map_or(0.0, |process| {
            process.resident();
            process.fullness(memory_mib)
        })
    }
}

/// A process whose answer is overdue. A thread goes on waiting for it, and keeps its clock running.
struct Overdue {
    wait: Arc<Mutex<SharedWait>>,
    thread: Option<JoinHandle<Waited>>,
}

type Waited = (Process, Result<Vec<u8>, Trouble>);

struct SharedWait {
    /// When to give up. It is not known until the second run has ended.
    limit: Duration,
    /// The answer came before any one op could have used up its limit.
    is_answered_in_time: bool,
}

impl Overdue {
    fn watch(mut process: Process, patience: Patience) -> Overdue {
        let wait = SharedWait { limit: Duration::MAX, is_answered_in_time: false };
        let wait = Arc::new(Mutex::new(wait));
        let shared = wait.clone();
        let thread = std::thread::spawn(move || {
            loop {
                // With no time to spare, `receive` returns at its next look, and the limit is read again.
                let answered = process.receive(Patience {
                    busy: Duration::ZERO,
                    idle: Duration::ZERO,
                    ..patience
                });
                let mut wait = lock(&shared);
                if !matches!(answered, Err(Trouble::Overdue(_)))
                    || process.time_used() >= wait.limit
                {
                    wait.is_answered_in_time =
                        answered.is_ok() && process.time_used() <= patience.busy;
                    return (process, answered);
                }
            }
        });
        Overdue { wait, thread: Some(thread) }
    }

    /// Waits until the request has been answered, or has taken `limit` in all.
    fn finish(mut self, limit: Duration) -> Waited {
        let (process, answered) = self.join(limit).expect("it is joined once");
        match answered {
            Ok(_) | Err(Trouble::Overdue(_)) if process.time_used() >= limit => {
                let hang = process.hang(limit);
                (process, Err(Trouble::Overdue(hang)))
            }
            _ => (process, answered),
        }
    }

    fn join(&mut self, limit: Duration) -> Option<Waited> {
        lock(&self.wait).limit = limit;
        Some(self.thread.take()?.join().expect("the thread does not panic"))
    }
}

impl Drop for Overdue {
    fn drop(&mut self) {
        self.join(Duration::ZERO);
    }
}

fn lock(wait: &Mutex<SharedWait>) -> MutexGuard<'_, SharedWait> {
    wait.lock().expect("no thread panics with the lock")
}
