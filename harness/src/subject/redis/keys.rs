//! The keys of a run on the server: their names, and their expiry.

use redis::{Cmd, cmd};
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};

/// Counted from a key's last use. It matters only if the run cannot delete the key itself.
pub(super) const EXPIRY_SECONDS: u64 = 600;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Keys {
    prefix: String,
}

impl Keys {
    pub fn random() -> Keys {
        let [high, low] = [0, 1].map(|half| RandomState::new().hash_one(half));
        Keys { prefix: format!("bloomcheck:{high:016x}{low:016x}:") }
    }

    /// Each process of the run has one filter.
    fn of(&self, process: u32) -> String {
        format!("{}{process}", self.prefix)
    }

    pub fn own(&self) -> String {
        self.of(std::process::id())
    }

    pub fn delete(&self, process: u32) -> Cmd {
        cmd("DEL").arg(self.of(process)).take()
    }

    /// The reply says whether this process's filter exists.
    pub fn renew(&self) -> Cmd {
        cmd("EXPIRE").arg(self.own()).arg(EXPIRY_SECONDS).take()
    }
}
