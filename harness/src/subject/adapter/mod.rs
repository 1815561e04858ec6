//! A subject in another process, which speaks the adapter protocol.

mod meter;
mod process;
mod remote;
pub(crate) mod wire;

use super::hello::PROTOCOL;
use super::{Hello, Subject};
use crate::error::{Error, Result};
use process::{Failure, Patience, Process};
use std::ffi::OsString;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// What one op may use before it counts as a hang or as runaway memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Caps {
    pub time: Duration,
    /// Resident, because Node and the JVM reserve far more than they use.
    pub memory_mib: u64,
}

impl Caps {
    pub const DEFAULT: Caps = Caps { time: Duration::from_secs(5), memory_mib: 1024 };
}

/// The adapter's processes. A driver borrows one, so there are never more than there are jobs.
struct Pool {
    command: Vec<OsString>,
    caps: Caps,
    idle: Mutex<Vec<Process>>,
    /// One op has used the full time limit. Waiting that long again would tell nothing new.
    has_hung: AtomicBool,
}

/// Starts the adapter and asks what it is. Its processes end when the subject is dropped.
pub(crate) fn start(command: &[OsString], caps: Caps) -> Result<Subject> {
    let pool =
        Pool { command: command.to_vec(), caps, idle: Mutex::default(), has_hung: false.into() };
    let (process, mut hello) = pool.launch()?;
    pool.give_back(process);
    let words: Vec<String> = command.iter().map(|word| word.to_string_lossy().into()).collect();
    if hello.name.is_empty() {
        hello.name = words.join(" ");
    }
    let pool = Arc::new(pool);
    let args = ["--".to_owned()].into_iter().chain(words).collect();
    Ok(Subject {
        hello,
        args,
        is_adapter: true,
        drivers: Box::new(move || Box::new(remote::Remote::new(pool.clone()))),
    })
}

impl Pool {
    fn lend(&self) -> Result<Process> {
        let idle = self.idle.lock().expect("no thread panics with the lock").pop();
        idle.map_or_else(|| Ok(self.launch()?.0), Ok)
    }

    fn give_back(&self, process: Process) {
        self.idle.lock().expect("no thread panics with the lock").push(process);
    }

    fn launch(&self) -> Result<(Process, Hello)> {
        let mut process = Process::spawn(&self.command).map_err(|cause| {
            Error::Subject(format!("the adapter {:?} did not start: {cause}", self.command[0]))
        })?;
        // The command may be one that compiles first, so a busy start gets far longer than an idle one.
        let idle = self.caps.time.max(Duration::from_secs(10));
        let patience = Patience { busy: idle * 30, idle, memory_mib: u64::MAX };
        let request = format!("[[\"hello\",{PROTOCOL}]]\n");
        let line = match process.exchange(request.into_bytes(), 0, patience) {
            Ok(line) => line,
            Err(Failure::Halt(halt)) => {
                return Err(process.blame("did not answer `hello`", &halt.message, b""));
            }
            Err(Failure::Error(error)) => return Err(error),
        };
        match serde_json::from_slice::<[Hello; 1]>(&line) {
            Ok([hello]) if hello.protocol == PROTOCOL => {
                process.find_descendants();
                Ok((process, hello))
            }
            Ok(_) => Err(process.blame(
                "speaks another protocol",
                &format!("this is version {PROTOCOL}"),
                &line,
            )),
            Err(cause) => {
                Err(process.blame("gave a bad answer to `hello`", &cause.to_string(), &line))
            }
        }
    }
}
