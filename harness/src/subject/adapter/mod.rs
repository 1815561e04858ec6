//! A subject in another process, which speaks the adapter protocol.

mod clock;
pub(super) mod conversation;
mod family;
mod log;
mod pipes;
mod process;
mod remote;
mod usage;

use super::{Stop, Subject};
use crate::error::{Error, Result};
use crate::spec::{Hello, PROTOCOL};
use process::{Patience, Process};
use std::ffi::OsString;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// An error answer with these words is no crash. The adapter cannot tell what its library meant,
/// and the rest of the message says why.
pub(super) const NO_VERDICT: &str = "bloomcheck has no verdict: ";
/// However short the limit on an op, an adapter may be idle for this long while it starts.
const IDLE_AT_START: Duration = Duration::from_secs(10);
/// The command may be one that compiles first, so a busy start gets this many times as long.
const BUSY_AT_START: u32 = 30;

/// A program that speaks the adapter protocol, and the limits on it.
///
/// Unlike a [`Filter`](crate::Filter) in this process, it can be found to hang or to exhaust memory.
#[derive(Clone, Debug)]
pub(crate) struct Adapter {
    pub(crate) command: Vec<OsString>,
    pub(crate) limits: Limits,
    /// It only passes ops on to a server, which this variable of its environment names. It keeps
    /// the limits itself, and its end is an error and no finding.
    pub(crate) relay: Option<(&'static str, String)>,
}

/// What one op may use before it counts as a hang or as runaway memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Duration,
    /// Resident, because Node and the JVM reserve far more than they use.
    pub memory_mib: u64,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { time: Duration::from_secs(5), memory_mib: 1024 };

    /// Without these, a hang or a memory finding would not replay.
    pub fn flags(self) -> impl Iterator<Item = String> {
        let Limits { time, memory_mib } = self;
        let time = (time != Limits::DEFAULT.time)
            .then(|| ["--timeout".into(), time.as_secs_f64().to_string()]);
        let memory = (memory_mib != Limits::DEFAULT.memory_mib)
            .then(|| ["--max-memory".into(), memory_mib.to_string()]);
        [time, memory].into_iter().flatten().flatten()
    }
}

impl Adapter {
    /// The program and its arguments. It is started without a shell.
    pub fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Adapter {
        let command = command.into_iter().map(Into::into).collect();
        Adapter { command, limits: Limits::DEFAULT, relay: None }
    }

    /// Starts it and asks what it is. Its processes end when the subject is dropped.
    pub(crate) fn start(&self) -> Result<Subject> {
        let (process, mut hello) = self.launch()?;
        let words: Vec<String> = self.command.iter().map(|w| w.to_string_lossy().into()).collect();
        hello.restarts = true;
        if hello.name.is_empty() {
            hello.name = words.join(" ");
        }
        let idle = Mutex::new(vec![process]);
        let pool = Arc::new(Pool { adapter: self.clone(), idle, timings: Default::default() });
        Ok(Subject {
            hello,
            args: self.limits.flags().chain(["--".into()]).chain(words).collect(),
            is_adapter: true,
            drivers: Box::new(move || Box::new(remote::Remote::new(pool.clone()))),
        })
    }

    fn launch(&self) -> Result<(Process, Hello)> {
        let program = self.command.first().ok_or(Error::Usage("the command is empty".into()))?;
        let mut process = Process::spawn(self).map_err(|cause| {
            Error::Subject(format!("the adapter {program:?} did not start: {cause}"))
        })?;
        let idle = self.limits.time.max(IDLE_AT_START);
        let patience =
            Patience { busy: idle.saturating_mul(BUSY_AT_START), idle, memory_mib: u64::MAX };
        let line =
            match process.exchange(format!("[[\"hello\",{PROTOCOL}]]\n").as_bytes(), 0, patience) {
                Ok(line) => line,
                Err(Stop::Error(error)) => return Err(error),
                Err(stop) => {
                    return Err(process.blame("did not answer `hello`", &stop.message(), b""));
                }
            };
        let (what, cause) = match serde_json::from_slice::<[Hello; 1]>(&line) {
            Ok([hello]) if hello.protocol == PROTOCOL => {
                process.mark_started();
                return Ok((process, hello));
            }
            Ok(_) => ("speaks another protocol", format!("this is version {PROTOCOL}")),
            Err(cause) => ("gave a bad answer to `hello`", cause.to_string()),
        };
        Err(process.blame(what, &cause, &line))
    }
}

/// The adapter's processes. A driver borrows one, and gives it back when it is dropped.
struct Pool {
    adapter: Adapter,
    idle: Mutex<Vec<Process>>,
    timings: remote::Timings,
}

impl Pool {
    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Process>> {
        self.idle.lock().expect("no thread panics with the lock")
    }
}
