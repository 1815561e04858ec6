//! One adapter process: a line in, a line out, within limits.

use super::meter::{Meter, Usage};
use crate::error::Error;
use crate::record::Kind;
use crate::run::interrupted;
use crate::subject::Halt;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(20);
/// Processor time is counted in ticks of about 10 ms, so a shorter window would look idle.
const WINDOW: Duration = Duration::from_millis(100);
const LOG_BYTES: usize = 2000;
/// Room in any answer, beyond what its ops call for.
const SPARE_BYTES: usize = 1 << 20;

pub(super) struct Process {
    child: Child,
    requests: Sender<Vec<u8>>,
    /// Lines end in a newline, unless the output ended or passed `max_line`.
    lines: Receiver<Vec<u8>>,
    max_line: Arc<AtomicUsize>,
    log: Arc<Mutex<VecDeque<u8>>>,
    log_reader: JoinHandle<()>,
    meter: Meter,
    /// How many ops to send at once. It follows the adapter's speed.
    pub batch: usize,
}

/// Time spent waiting for a processor counts towards neither limit, so a busy machine is no hang.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Processor time.
    pub busy: Duration,
    /// Time asleep or blocked.
    pub idle: Duration,
    pub memory_mib: u64,
}

/// After either, the process is of no more use.
pub(super) enum Failure {
    Halt(Halt),
    Error(Error),
}

impl Process {
    pub fn spawn(command: &[OsString]) -> io::Result<Process> {
        let mut launch = Command::new(&command[0]);
        launch
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut launch, 0);
        let mut child = launch.spawn()?;
        let (mut stdin, stdout, stderr) =
            (|| Some((child.stdin.take()?, child.stdout.take()?, child.stderr.take()?)))()
                .expect("all three are piped");

        // A thread for each pipe, because the adapter may block on any of them.
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || to_write.iter().try_for_each(|request| stdin.write_all(&request)));
        let (line_sender, lines) = mpsc::sync_channel(1);
        let max_line = Arc::new(AtomicUsize::new(SPARE_BYTES));
        let limit = max_line.clone();
        thread::spawn(move || forward_lines(stdout, &limit, &line_sender));
        let log = Arc::new(Mutex::new(VecDeque::new()));
        let tail = log.clone();
        let log_reader = thread::spawn(move || keep_tail(stderr, &tail));
        Ok(Process {
            meter: Meter::new(child.id()),
            child,
            requests,
            lines,
            max_line,
            log,
            log_reader,
            batch: 64,
        })
    }

    pub fn find_descendants(&mut self) {
        self.meter.find_descendants();
    }

    /// Sends a line and waits for one, which may be `expected_bytes` long and a little more.
    pub fn exchange(
        &mut self,
        request: Vec<u8>,
        expected_bytes: usize,
        patience: Patience,
    ) -> Result<Vec<u8>, Failure> {
        if let Ok(line) = self.lines.try_recv() {
            return Err(Failure::Error(self.blame(
                "wrote a line that nobody asked for",
                "",
                &line,
            )));
        }
        self.max_line.store(SPARE_BYTES + expected_bytes, Relaxed);
        // If its input is closed, no answer comes, and the wait below says why.
        let delivered = self.requests.send(request).is_ok();
        let start = Instant::now();
        let mut clock = None;
        loop {
            match self.lines.recv_timeout(POLL) {
                Ok(line) if line.ends_with(b"\n") => {
                    // Memory cannot grow by much in less time than it takes to measure it.
                    if start.elapsed() > Duration::from_micros(500) {
                        self.within_memory(patience)?;
                    }
                    return Ok(line);
                }
                Ok(line) if line.len() > self.max_line.load(Relaxed) => {
                    return Err(Failure::Error(self.blame("floods its output", "", &line)));
                }
                Ok(line) => return Err(self.ended(&line)),
                Err(RecvTimeoutError::Disconnected) => return Err(self.ended(b"")),
                Err(RecvTimeoutError::Timeout)
                    if !delivered || self.child.try_wait().is_ok_and(|s| s.is_some()) =>
                {
                    // Its last line may still be on the way.
                    return self.lines.recv_timeout(WINDOW).map_err(|_| self.ended(b""));
                }
                // A quick answer is still awaited, so that the findings so far can be confirmed.
                Err(RecvTimeoutError::Timeout) if interrupted() && start.elapsed() > WINDOW * 5 => {
                    return Err(Failure::Error(Error::Interrupted));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let usage = self.within_memory(patience)?;
                    let clock = clock.get_or_insert_with(|| Clock::new(usage));
                    if clock.advance(usage) {
                        self.meter.find_descendants();
                    }
                    if clock.busy > patience.busy || clock.idle > patience.idle {
                        let state = if clock.busy > patience.busy { "running" } else { "blocked" };
                        let seconds =
                            if clock.busy > patience.busy { patience.busy } else { patience.idle };
                        let message = format!(
                            "gave no answer in {:.1} s, and was still {state}",
                            seconds.as_secs_f64()
                        );
                        return Err(Failure::Halt(Halt { kind: Kind::Hang, message }));
                    }
                }
            }
        }
    }

    fn within_memory(&mut self, patience: Patience) -> Result<Usage, Failure> {
        let usage = self.meter.read();
        if usage.memory_mib <= patience.memory_mib {
            return Ok(usage);
        }
        let message = format!("passed the cap of {} MiB of resident memory", patience.memory_mib);
        Err(Failure::Halt(Halt { kind: Kind::Memory, message }))
    }

    /// A pipe has closed. That is a crash if the process exits, and a broken adapter if it lives on.
    fn ended(&mut self, unfinished: &[u8]) -> Failure {
        for _ in 0..2000 {
            if let Ok(Some(status)) = self.child.try_wait() {
                let log = self.final_log();
                return Failure::Halt(Halt::crash(
                    format!("the process ended with {status}\n{log}").trim_end(),
                ));
            }
            thread::sleep(Duration::from_millis(1));
        }
        Failure::Error(self.blame("closed a pipe and went on running", "", unfinished))
    }

    /// The error for an adapter that breaks the protocol. It shows what was said, and the log.
    pub fn blame(&mut self, what: &str, cause: &str, said: &[u8]) -> Error {
        let mut message = format!("the adapter {what}");
        if let Some(cause) = cause.lines().next() {
            message += &format!(": {cause}");
        }
        if !said.is_empty() {
            let more = if said.len() > 300 { " ..." } else { "" };
            message += &format!(
                "\nit said: {}{more}",
                String::from_utf8_lossy(&said[..said.len().min(300)]).trim_end()
            );
        }
        let log = self.final_log();
        Error::Subject(
            message
                + &if log.is_empty() {
                    "\nits log is empty".into()
                } else {
                    format!("\nits log ends:\n{log}")
                },
        )
    }

    fn final_log(&mut self) -> String {
        self.kill();
        let start = Instant::now();
        while !self.log_reader.is_finished() && start.elapsed() < WINDOW * 5 {
            thread::sleep(Duration::from_millis(1));
        }
        let mut log = self.log.lock().expect("no thread panics with the lock");
        String::from_utf8_lossy(log.make_contiguous()).trim().to_owned()
    }

    /// Failure here means that it has gone already.
    fn kill(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        _ = self.child.wait();
    }
}

/// Splits the time of one wait into busy, idle, and waiting for the machine.
struct Clock {
    window: Instant,
    cpu: Duration,
    was_runnable: bool,
    busy: Duration,
    idle: Duration,
}

impl Clock {
    fn new(usage: Usage) -> Clock {
        Clock {
            window: Instant::now(),
            cpu: usage.cpu,
            was_runnable: false,
            busy: Duration::ZERO,
            idle: Duration::ZERO,
        }
    }

    /// True at the end of each window.
    fn advance(&mut self, usage: Usage) -> bool {
        self.was_runnable |= usage.runnable;
        if self.window.elapsed() < WINDOW {
            return false;
        }
        // A much longer window means that this process was held up as well.
        let wall = self.window.elapsed().min(WINDOW * 2);
        let cpu = usage.cpu.saturating_sub(self.cpu).min(wall);
        self.busy += cpu;
        if cpu.is_zero() && !self.was_runnable {
            self.idle += wall;
        }
        *self = Clock { busy: self.busy, idle: self.idle, ..Clock::new(usage) };
        true
    }
}

fn forward_lines(output: impl Read, max_line: &AtomicUsize, lines: &SyncSender<Vec<u8>>) {
    let mut output = BufReader::with_capacity(1 << 16, output);
    loop {
        let mut line = Vec::new();
        while !line.ends_with(b"\n") && line.len() <= max_line.load(Relaxed) {
            if output.by_ref().take(1 << 16).read_until(b'\n', &mut line).unwrap_or(0) == 0 {
                break;
            }
        }
        let whole = line.ends_with(b"\n");
        if line.is_empty() || lines.send(line).is_err() || !whole {
            return;
        }
    }
}

fn keep_tail(mut log: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = log.read(&mut buffer) {
        let mut tail = tail.lock().expect("no thread panics with the lock");
        tail.extend(&buffer[..count]);
        let excess = tail.len().saturating_sub(LOG_BYTES);
        tail.drain(..excess);
    }
}
