//! A process that is watched as an adapter is, but is sent lines that are no part of the protocol.

use super::process::{Patience, Process};
use super::{Adapter, BUSY_AT_START, IDLE_AT_START, Limits};
use crate::subject::Stop;

/// The most that an answer may take.
const ANSWER_BYTES: usize = 16 << 20;

pub(in crate::subject) struct Conversation {
    process: Process,
    /// For the next line. The first also waits for the process to start.
    patience: Patience,
    limits: Limits,
}

impl Conversation {
    pub fn start(adapter: &Adapter) -> std::io::Result<Conversation> {
        // A line holds many calls, so a limit that was lowered for one op does not apply.
        let limits = Limits {
            time: adapter.limits.time.max(Limits::DEFAULT.time),
            memory_mib: adapter.limits.memory_mib.max(Limits::DEFAULT.memory_mib),
        };
        let idle = limits.time.max(IDLE_AT_START);
        let patience =
            Patience { busy: idle.saturating_mul(BUSY_AT_START), idle, memory_mib: u64::MAX };
        Ok(Conversation { process: Process::spawn(adapter)?, patience, limits })
    }

    /// After a [`Stop`], the conversation is over.
    pub fn ask(&mut self, line: &str) -> Result<Vec<u8>, Stop> {
        let Limits { time, memory_mib } = self.limits;
        let next = Patience { busy: time, idle: time, memory_mib };
        let patience = std::mem::replace(&mut self.patience, next);
        self.process.exchange(format!("{line}\n").as_bytes(), ANSWER_BYTES, patience)
    }
}
