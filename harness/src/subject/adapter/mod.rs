//! A subject in another process, which speaks the adapter protocol.

mod clock;
pub(super) mod conversation;
mod family;
mod log;
mod pipes;
mod process;
mod redaction;
mod remote;
mod report;
mod spool;
mod usage;

use super::{DEFAULT_MEMORY_MIB, Stop, Subject};
use crate::error::{Error, Result};
use crate::spec::{Hello, PROTOCOL};
use crate::text::without_folders;
use process::{Patience, Process};
use redaction::{Redaction, file_name};
use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tempfile::TempPath;

/// An error answer with these words is no crash. The adapter cannot tell what its library meant,
/// and the rest of the message says why.
pub(super) const NO_VERDICT: &str = "bloomcheck has no verdict: ";
/// The variable that names the file in which `serve` keeps a binding for its later processes.
pub(super) const BINDING: &str = "BLOOMCHECK_BINDING";
/// What results call an adapter that gives no name. Its command may hold a secret.
const UNNAMED: &str = "unnamed adapter";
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
    /// The harness wrote the command itself, so its words may stay in the adapter's messages.
    pub(crate) is_own_command: bool,
    pub(crate) limits: Limits,
    /// It only passes ops on to a server, which this variable of its environment names. It keeps
    /// the limits itself, and its end is an error and no finding.
    pub(crate) relay: Option<(&'static str, String)>,
    /// A file that all of its processes are told of, in case it is a `serve` that binds a class.
    pub(crate) binding: Option<Arc<TempPath>>,
}

/// What one op may use before it counts as a hang or as runaway memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Duration,
    /// Resident, because Node and the JVM reserve far more than they use.
    pub memory_mib: u64,
}

impl Limits {
    pub const DEFAULT: Limits =
        Limits { time: Duration::from_secs(5), memory_mib: DEFAULT_MEMORY_MIB };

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
        let limits = Limits::DEFAULT;
        Adapter { command, is_own_command: false, limits, relay: None, binding: None }
    }

    /// Starts it and asks what it is. Its processes end when the subject is dropped.
    pub(crate) fn start(&self) -> Result<Subject> {
        let (process, mut hello) = self.launch()?;
        let words: Vec<String> = self.command.iter().map(|w| w.to_string_lossy().into()).collect();
        hello.restarts = true;
        hello.name =
            if hello.name.is_empty() { UNNAMED.into() } else { without_folders(&hello.name) };
        let idle = Mutex::new(vec![process]);
        let pool = Arc::new(Pool {
            adapter: self.clone(),
            hello: hello.clone(),
            idle,
            timings: Default::default(),
        });
        Ok(Subject {
            hello,
            args: self.limits.flags().chain(["--".into()]).chain(words).collect(),
            is_adapter: true,
            drivers: Box::new(move || Box::new(remote::Remote::new(pool.clone()))),
        })
    }

    fn to_command(&self) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).envs(self.relay.clone());
        command.envs(self.binding.iter().map(|path| (BINDING, path.as_os_str())));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        report::leave_symbols_to_us(&mut command);
        command
    }

    fn redaction(&self) -> Redaction {
        if self.is_own_command { Redaction::default() } else { Redaction::of(&self.command) }
    }

    fn launch(&self) -> Result<(Process, Hello)> {
        let program = self.command.first().ok_or(Error::Usage("the command is empty".into()))?;
        let mut process = Process::spawn(self).map_err(|cause| did_not_start(program, &cause))?;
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

/// A page may show this error, so it names only the program's file. A first word with a space or
/// an `=` in it is likely to be more of a command than a file.
fn did_not_start(program: &OsStr, cause: &std::io::Error) -> Error {
    let program = program.to_string_lossy();
    Error::Subject(if program.contains([' ', '=']) && !std::path::Path::new(&*program).exists() {
        format!(
            "the adapter did not start: {cause}. Its command is run without a shell, so its first \
             word must be the program alone"
        )
    } else {
        format!("the adapter {:?} did not start: {cause}", file_name(&program))
    })
}

/// The adapter's processes. A driver borrows one, and gives it back when it is dropped.
struct Pool {
    adapter: Adapter,
    hello: Hello,
    idle: Mutex<Vec<Process>>,
    timings: remote::Timings,
}

impl Pool {
    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Process>> {
        self.idle.lock().expect("no thread panics with the lock")
    }
}
