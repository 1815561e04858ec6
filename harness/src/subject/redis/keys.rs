//! The keys of a run on the server: their names, their expiry and their end.

use super::link::Link;
use crate::error::Result;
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

    /// The one filter of this process.
    pub fn own(&self) -> String {
        format!("{}{}", self.prefix, std::process::id())
    }

    /// A set of the filters' names, so that nobody has to scan the server for them.
    fn index(&self) -> String {
        format!("{}index", self.prefix)
    }

    /// These go before a command that creates the filter.
    pub fn make_way(&self) -> [Cmd; 3] {
        [
            cmd("SADD").arg(self.index()).arg(self.own()).take(),
            expire(self.index()),
            cmd("DEL").arg(self.own()).take(),
        ]
    }

    /// The last reply says whether the filter exists.
    pub fn renew(&self) -> [Cmd; 2] {
        [expire(self.index()), expire(self.own())]
    }

    pub fn delete_all(&self, link: &mut Link) -> Result<()> {
        let mut names: Vec<String> = link.ask(cmd("SMEMBERS").arg(self.index()))?;
        names.retain(|name| name.starts_with(&self.prefix));
        link.ask(cmd("DEL").arg(names).arg(self.index()))
    }
}

fn expire(key: String) -> Cmd {
    cmd("EXPIRE").arg(key).arg(EXPIRY_SECONDS).take()
}
