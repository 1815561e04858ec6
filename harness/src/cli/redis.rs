//! The flags that name a Redis server as the subject.

use super::{Exit, output};
use crate::error::Result;
use crate::subject::redis::{self, Commands};
use crate::subject::{Limits, Subject};

#[derive(clap::Args)]
#[group(conflicts_with_all = ["builtin", "command", "ClassArgs"])]
#[command(next_help_heading = "A Redis server as the subject")]
pub(super) struct RedisArgs {
    /// A server's filter commands, at redis://[[USER]:PASSWORD@]HOST[:PORT][/DB]
    #[arg(long, value_name = "URL", group = "subject")]
    redis: Option<String>,
    /// cf for CF.*, or bf for BF.* [default: cf if the user may run them]
    #[arg(long, value_name = "SET", requires = "redis", hide_possible_values = true)]
    redis_commands: Option<Commands>,
    /// Reserve filters that do not grow
    #[arg(long, requires = "redis")]
    redis_fixed: bool,
}

impl RedisArgs {
    pub fn is_given(&self) -> bool {
        self.redis.is_some()
    }

    pub fn start(&self, limits: Limits) -> Option<Result<Subject>> {
        Some(redis::subject(self.redis.as_ref()?, self.redis_commands, !self.redis_fixed, limits))
    }
}

/// The bare message is for the parent, which shows it as its own error.
pub(super) fn relay() -> Exit {
    redis::relay().map(|()| Exit::Clean).unwrap_or_else(|error| {
        output::note(error);
        Exit::NoVerdict
    })
}
