//! One adapter process: a line in, a line out.
//!
//! The calling thread writes and reads the pipes itself, since waking another costs more than most
//! answers do. A watchdog thread ends a wait that passes a limit, by killing the process.

use super::Adapter;
use super::family::Family;
use super::log::Log;
use super::watchdog::{Patience, Watchdog};
use crate::error::Error;
use crate::subject::{Halt, Stop};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout};

/// Room in any answer, beyond what its ops call for.
const SPARE_BYTES: usize = 1 << 20;
/// Every system's pipes take this much at once. An adapter may answer as it reads, so a longer
/// request needs a thread to write it while this one reads.
const PIPE_BYTES: usize = 1 << 14;
/// How much of a wrong answer is shown.
const SHOWN_BYTES: usize = 300;

pub(super) struct Process {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    log: Log,
    watchdog: Watchdog,
    is_relay: bool,
    /// How many ops to send at once. It follows the adapter's speed.
    pub batch: usize,
}

impl Process {
    pub fn spawn(adapter: &Adapter) -> io::Result<Process> {
        let (family, input, output, log) = Family::spawn(adapter)?;
        let output = BufReader::with_capacity(1 << 16, output);
        Ok(Process {
            input,
            output,
            log: Log::keep(log),
            watchdog: Watchdog::new(family),
            is_relay: adapter.relay.is_some(),
            batch: 64,
        })
    }

    pub fn find_descendants(&self) {
        self.watchdog.with_family(Family::find_descendants);
    }

    /// In bytes.
    pub fn resident(&self) -> u64 {
        self.watchdog.with_family(Family::usage).memory
    }

    /// Sends a line and waits for one, which may be `expected_bytes` long and a little more.
    /// After a [`Stop`], the process is of no more use.
    pub fn exchange(
        &mut self,
        request: &[u8],
        expected_bytes: usize,
        patience: Patience,
    ) -> Result<Vec<u8>, Stop> {
        if let unasked @ [_, ..] = &self.output.buffer().to_vec()[..] {
            return Err(self.blame("wrote a line that nobody asked for", "", unasked).into());
        }
        let Process { input, output, log, watchdog, .. } = self;
        let (mut line, most) = (Vec::new(), SPARE_BYTES + expected_bytes);
        let mut read = || output.take(most as u64).read_until(b'\n', &mut line);
        log.mark();
        watchdog.begin(if self.is_relay { Patience::ENDLESS } else { patience });
        // A pipe that breaks leaves the line unfinished, and the code below says why.
        if request.len() <= PIPE_BYTES {
            _ = input.write_all(request).and_then(|()| read());
        } else {
            std::thread::scope(|scope| {
                scope.spawn(|| input.write_all(request));
                if read().is_ok_and(|bytes| bytes == most) {
                    watchdog.with_family(Family::kill);
                }
            });
        }
        if line.len() == most {
            return Err(self.blame("floods its output", "", &line).into());
        }
        self.watchdog.end()?;
        if line.ends_with(b"\n") {
            return Ok(line);
        }
        // A pipe has closed. That is a crash if the process exits, and a broken adapter if it lives on.
        let Some(status) = self.watchdog.with_family(Family::exit_status) else {
            return Err(self.blame("closed a pipe and went on running", "", &line).into());
        };
        let message = format!("the process ended with {status}\n{}", self.final_log());
        if self.is_relay {
            let said = message.split_once('\n').map(|(_, log)| log).filter(|log| !log.is_empty());
            return Err(Error::Subject(said.unwrap_or(message.trim_end()).into()).into());
        }
        Err(Stop::Halt(Halt::crash(message.trim_end().into())))
    }

    /// The error for an adapter that breaks the protocol. It shows what was said, and the log.
    pub fn blame(&mut self, what: &str, cause: &str, said: &[u8]) -> Error {
        let mut message = format!("the adapter {what}");
        if let Some(cause) = cause.lines().next() {
            message += &format!(": {cause}");
        }
        if !said.is_empty() {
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
        self.watchdog.with_family(Family::kill);
        self.log.last_words()
    }
}
