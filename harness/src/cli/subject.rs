//! The flags that name the filter under test, and limit it.
//!
//! Every flag that names a subject is in the group `subject`, which takes only one of them.

use super::args::seconds;
use super::class::ClassArgs;
use super::redis::RedisArgs;
use super::signals::stop_in_order_on_a_signal;
use crate::error::{Error, Result};
use crate::subject::{Adapter, Limits, Subject, builtins};
use clap::{ArgGroup, Args, value_parser};
use std::ffi::OsString;
use std::time::Duration;

pub(super) const HEADING: &str = "Subject";

/// A built-in, a class or an adapter.
#[derive(Args)]
#[command(
    next_help_heading = HEADING,
    group(ArgGroup::new("subject").args(["builtin", "python", "node", "command"]))
)]
pub(super) struct ProgramArgs {
    /// A built-in filter (`bloomcheck list` shows them)
    #[arg(long = "impl", value_name = "NAME")]
    builtin: Option<String>,
    #[command(flatten)]
    class: ClassArgs,
    /// An adapter and its arguments, started without a shell
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    limits: LimitArgs,
}

impl ProgramArgs {
    fn is_given(&self) -> bool {
        self.builtin.is_some() || self.class.named().is_some() || !self.command.is_empty()
    }

    /// From here on, Ctrl-C ends the run in order: findings are kept, and adapters are stopped.
    /// What it takes to bind a class comes off the `time` that is left for the job.
    pub fn start(&self, time: &mut Option<Duration>) -> Result<Subject> {
        stop_in_order_on_a_signal();
        let (limits, began) = (self.limits.limits(), std::time::Instant::now());
        if let Some(class) = self.class.bind(limits, *time)? {
            *time = time.map(|time| time.saturating_sub(began.elapsed()));
            return class.start();
        }
        match &self.builtin {
            Some(name) => builtins::named(name)?.subject(limits),
            None if self.is_given() => Adapter { limits, ..Adapter::new(&self.command) }.start(),
            None => Err(Error::Usage(
                "name a subject, as with `--impl NAME`, `--python MODULE:CLASS`, \
                 `--node PACKAGE:EXPORT` or `-- COMMAND...`"
                    .into(),
            )),
        }
    }
}

/// A built-in, a class, an adapter or a Redis server.
#[derive(Args)]
pub(super) struct SubjectArgs {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    redis: RedisArgs,
}

impl SubjectArgs {
    pub fn is_given(&self) -> bool {
        self.program.is_given() || self.redis.is_given()
    }

    pub fn limits(&self) -> Limits {
        self.program.limits.limits()
    }

    /// From here on, Ctrl-C ends the run in order: findings are kept, and adapters are stopped.
    pub fn start(&self, time: &mut Option<Duration>) -> Result<Subject> {
        stop_in_order_on_a_signal();
        self.redis.start(self.limits()).unwrap_or_else(|| self.program.start(time))
    }

    /// For a command that can do without one.
    pub fn start_if_given(&self) -> Result<Option<Subject>> {
        self.is_given().then(|| self.start(&mut None)).transpose()
    }
}

#[derive(Args)]
#[group(requires = "subject")]
#[command(next_help_heading = "Limits, on a subject that can hang or run out of memory")]
pub(super) struct LimitArgs {
    /// Processor time, or time spent blocked, after which one op is a hang
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// Resident memory past which it is stopped
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.memory_mib, value_parser = value_parser!(u64).range(1..))]
    max_memory: u64,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        Limits { time: self.timeout, memory_mib: self.max_memory }
    }
}
