//! One adapter process: a line in, a line out, within limits on time and memory.

use super::Adapter;
use super::clock::{Clock, TICK};
use super::family::{Family, Streams};
use super::log::{Log, REDACTED_BYTES};
use super::pipes::{Heard, Pipes, Request};
use super::redaction::Redaction;
use super::report;
use super::spool::Spool;
use super::usage::Meter;
use crate::deadline::interrupted;
use crate::error::Error;
use crate::spec::Kind;
use crate::subject::halt::says_out_of_memory;
use crate::subject::{Halt, Stop};
use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// After Ctrl-C an answer is awaited this long, so that the findings so far can be confirmed.
pub(super) const WAIT_AFTER_CTRL_C: Duration = Duration::from_millis(500);
/// A process closes its pipes a moment before it can be seen to have ended.
const WAIT_FOR_AN_EXIT: Duration = Duration::from_secs(2);
/// Memory cannot grow by much in less time than this, so after such answers it is measured only
/// now and then.
const TOO_QUICK_TO_GROW: Duration = Duration::from_millis(2);
const BETWEEN_MEASUREMENTS: Duration = Duration::from_millis(50);
/// Room in any answer, beyond what its ops call for.
const SPARE_BYTES: usize = 1 << 20;
/// How much of a wrong answer is shown.
const SHOWN_BYTES: usize = 300;
const FIRST_BATCH: usize = 64;

/// The limits on one answer. Time spent waiting for a processor counts towards neither limit on
/// time, so a busy machine is no hang.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Processor time.
    pub busy: Duration,
    /// Time asleep or blocked.
    pub idle: Duration,
    pub memory_mib: u64,
}

/// Why there is no answer.
pub(super) enum Trouble {
    /// The time is up. The process is still at work, and `receive` can go on waiting for it.
    Overdue(Halt),
    /// The process has been killed for passing the cap on memory.
    OverCap(Halt),
    /// The process has ended by itself.
    Exit(Halt),
    Error(Error),
}

pub(super) struct Process {
    family: Family,
    pipes: Pipes,
    log: Log,
    meter: Meter,
    redaction: Redaction,
    is_relay: bool,
    /// The output that has been read, and not yet returned as a line.
    received: Vec<u8>,
    /// If there is one, it takes what has been read of an answer whenever that gets long.
    pub spool: Option<Spool>,
    wait: Wait,
    /// The resident bytes when it had started, and when they were last measured.
    memory_at_start: u64,
    memory: u64,
    measured: Instant,
    /// How many ops to send at once. It follows the adapter's speed.
    pub batch: usize,
}

/// The wait for one answer.
struct Wait {
    start: Instant,
    last_look: Instant,
    clock: Clock,
    most_bytes: usize,
    memory_before: u64,
}

impl Wait {
    fn new(most_bytes: usize, memory_before: u64) -> Wait {
        let start = Instant::now();
        Wait { start, last_look: start, clock: Clock::default(), most_bytes, memory_before }
    }

    fn is_interrupted(&self) -> bool {
        interrupted() && self.start.elapsed() > WAIT_AFTER_CTRL_C
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Trouble {
        Trouble::Error(error)
    }
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Stop {
        match trouble {
            Trouble::Overdue(halt) | Trouble::OverCap(halt) | Trouble::Exit(halt) => {
                Stop::Halt(halt)
            }
            Trouble::Error(error) => Stop::Error(error),
        }
    }
}

fn hang(limit: Duration, state: &str) -> Halt {
    let message = format!("gave no answer in {:.1} s, and was still {state}", limit.as_secs_f64());
    Halt::of_kind(Kind::Hang, message)
}

impl Process {
    pub fn spawn(adapter: &Adapter) -> io::Result<Process> {
        let (family, Streams { input, output, log }) = Family::spawn(adapter.to_command())?;
        Ok(Process {
            meter: Meter::of(family.id()),
            family,
            pipes: Pipes::new(input, output)?,
            log: Log::keep(log),
            redaction: adapter.redaction(),
            is_relay: adapter.relay.is_some(),
            received: Vec::new(),
            spool: None,
            wait: Wait::new(0, 0),
            memory_at_start: 0,
            memory: 0,
            measured: Instant::now(),
            batch: FIRST_BATCH,
        })
    }

    /// Notes what the adapter consists of, and how much memory it takes with no filter.
    pub fn mark_started(&mut self) {
        self.meter.find_descendants();
        self.memory_at_start = self.resident();
    }

    /// Measures the resident memory, in bytes.
    pub fn resident(&mut self) -> u64 {
        (self.memory, self.measured) = (self.meter.resident(), Instant::now());
        self.memory
    }

    /// How much of the room under this cap it had taken at the last measurement: 0 is none, and 1 all.
    /// The room is what the adapter left when it had started.
    pub fn fullness(&self, memory_mib: u64) -> f64 {
        self.fullness_at(self.memory, memory_mib)
    }

    /// The same, before the last request was sent.
    pub fn fullness_before(&self, memory_mib: u64) -> f64 {
        self.fullness_at(self.wait.memory_before, memory_mib)
    }

    fn fullness_at(&self, memory: u64, memory_mib: u64) -> f64 {
        let room = memory_mib.saturating_mul(1 << 20).saturating_sub(self.memory_at_start);
        memory.saturating_sub(self.memory_at_start) as f64 / room.max(1) as f64
    }

    /// Since it started.
    pub fn processor_time(&mut self) -> Duration {
        self.meter.usage().cpu
    }

    /// How much of its limit on time the last request has used.
    pub fn time_used(&self) -> Duration {
        self.wait.clock.running().max(self.wait.clock.blocked())
    }

    /// Sends a line and waits for one, which may be `expected_bytes` long and a little more.
    /// After a [`Stop`], the process is of no more use.
    pub fn exchange(
        &mut self,
        request: &[u8],
        expected_bytes: usize,
        patience: Patience,
    ) -> Result<Vec<u8>, Stop> {
        self.send(Box::new(io::Cursor::new(request.to_vec())), expected_bytes)?;
        Ok(self.receive(patience).inspect_err(|_| self.family.kill())?)
    }

    pub fn send(&mut self, request: Request, expected_bytes: usize) -> Result<(), Error> {
        if !self.received.is_empty() {
            return Err(self.blame_output("wrote a line that nobody asked for"));
        }
        self.log.mark();
        self.wait = Wait::new(SPARE_BYTES.saturating_add(expected_bytes), self.memory);
        self.pipes.send(request);
        Ok(())
    }

    /// Waits for the answer. The limits are on all the time since `send`.
    pub fn receive(&mut self, patience: Patience) -> Result<Vec<u8>, Trouble> {
        let mut has_exited = false;
        loop {
            let before = self.received.len();
            let heard = self.pipes.read(&mut self.received, TICK);
            let news = &self.received[before..];
            // `contains` is much faster than `position`, and most chunks of a long line have no end.
            if news.contains(&b'\n') {
                let end = before + news.iter().take_while(|&&byte| byte != b'\n').count();
                let rest = self.received.split_off(end + 1);
                if self.wait.start.elapsed() > TOO_QUICK_TO_GROW
                    || self.measured.elapsed() > BETWEEN_MEASUREMENTS
                {
                    self.resident();
                    self.check_memory(patience)?;
                }
                return Ok(std::mem::replace(&mut self.received, rest));
            }
            let spooled = self.spool.as_ref().map_or(0, |spool| spool.length);
            if spooled + self.received.len() as u64 >= self.wait.most_bytes as u64 {
                return Err(self.blame_output("floods its output").into());
            } else if let Some(spool) = &mut self.spool
                && self.received.len() >= SPARE_BYTES
            {
                spool.append(&self.received).map_err(Spool::error)?;
                self.received.clear();
            }
            // Once the adapter has exited, a child of it may still hold its pipes open.
            if heard == Heard::Closed || heard == Heard::Nothing && has_exited {
                return Err(self.why_closed());
            }
            if self.wait.last_look.elapsed() >= TICK {
                has_exited = self.family.exit_status().is_some();
                self.check_limits(patience)?;
            }
        }
    }

    fn check_limits(&mut self, patience: Patience) -> Result<(), Trouble> {
        let gap = std::mem::replace(&mut self.wait.last_look, Instant::now()).elapsed();
        if self.wait.is_interrupted() {
            return Err(Error::Interrupted.into());
        } else if self.is_relay {
            return Ok(());
        }
        let usage = self.meter.usage();
        self.wait.clock.advance(gap, usage);
        self.memory = usage.memory;
        self.check_memory(patience)?;
        if self.wait.clock.running() > patience.busy {
            Err(Trouble::Overdue(hang(patience.busy, "running")))
        } else if self.wait.clock.blocked() > patience.idle {
            Err(Trouble::Overdue(hang(patience.idle, "blocked")))
        } else {
            Ok(())
        }
    }

    /// The halt of a request that has used up this limit.
    pub fn hang(&self, limit: Duration) -> Halt {
        let is_running = self.wait.clock.running() > self.wait.clock.blocked();
        hang(limit, if is_running { "running" } else { "blocked" })
    }

    fn check_memory(&mut self, patience: Patience) -> Result<(), Trouble> {
        if self.is_relay || self.memory >> 20 <= patience.memory_mib {
            return Ok(());
        }
        self.family.kill();
        let message = format!("passed the cap of {} MiB of resident memory", patience.memory_mib);
        Err(Trouble::OverCap(Halt::of_kind(Kind::Memory, message)))
    }

    /// A pipe has closed. That is a crash if the process exits, and a broken adapter if it lives on.
    fn why_closed(&mut self) -> Trouble {
        let status = match self.await_exit() {
            Some(status) => status,
            None if interrupted() => return Error::Interrupted.into(),
            None => return self.blame_output("closed a pipe and went on running").into(),
        };
        let (ending, log) = (format!("the process ended with {status}"), self.final_log());
        if self.is_relay {
            return Error::Subject(if log.is_empty() { ending } else { log }).into();
        }
        let recent = self.log.recent();
        Trouble::Exit(match report::summary(&recent) {
            Some(summary) => self.crash(&summary),
            None => {
                let is_about_memory = says_out_of_memory(&recent) || says_out_of_memory(&log);
                let kind = if is_about_memory { Kind::Memory } else { Kind::Crash };
                Halt::of_kind(kind, format!("{ending}\n{log}").trim_end().into())
            }
        })
    }

    /// The crash for something that the adapter said, in a form that may be stored.
    pub fn crash(&self, said: &str) -> Halt {
        Halt { message: self.redact(said), ..Halt::raised(said.into()) }
    }

    pub fn redact(&self, said: &str) -> String {
        self.redaction.apply(said)
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.family.exit_status();
            if status.is_some() || start.elapsed() > WAIT_FOR_AN_EXIT || self.wait.is_interrupted()
            {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn blame_output(&mut self, what: &str) -> Error {
        let said = std::mem::take(&mut self.received);
        self.blame(what, "", &said)
    }

    /// The error for an adapter that breaks the protocol. It shows what was said, and the log.
    pub fn blame(&mut self, what: &str, cause: &str, said: &[u8]) -> Error {
        let mut message = format!("the adapter {what}");
        if let Some(cause) = cause.lines().next() {
            message += &format!(": {}", self.redact(cause));
        }
        if !said.is_empty() {
            let said =
                self.redact(&String::from_utf8_lossy(&said[..said.len().min(REDACTED_BYTES)]));
            let said = said.as_bytes();
            let shown = String::from_utf8_lossy(&said[..said.len().min(SHOWN_BYTES)]);
            let more = if said.len() > SHOWN_BYTES { " ..." } else { "" };
            message += &format!("\nit said: {}{more}", shown.trim_end());
        }
        Error::Subject(match self.final_log() {
            log if log.is_empty() => format!("{message}\nits log is empty"),
            log => format!("{message}\nits log ends:\n{log}"),
        })
    }

    fn final_log(&mut self) -> String {
        self.family.kill();
        self.log.finish();
        self.log.last_words(&self.redaction)
    }
}
