//! Flags that several commands share.

use crate::deadline::INTERRUPTED;
use crate::engine::{Settings, Shard};
use crate::error::{Error, Result};
use crate::subject::{Adapter, Limits, Subject, builtins};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use serde::de::DeserializeOwned;
use serde::de::value::{self, StringDeserializer};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
#[command(next_help_heading = "Subject")]
pub(super) struct SubjectArgs {
    /// A built-in filter (`bloomcheck list` shows them)
    #[arg(long = "impl", value_name = "NAME", conflicts_with_all = ["command", "class"])]
    builtin: Option<String>,
    #[command(flatten)]
    class: super::class::ClassArgs,
    #[command(flatten)]
    redis: super::redis::RedisArgs,
    #[command(flatten)]
    pair: super::pair::PairArgs,
    /// Processor time, or time spent blocked, after which one op is a hang
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// Resident memory past which an adapter is stopped
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.memory_mib, value_parser = value_parser!(u64).range(1..))]
    max_memory: u64,
    /// An adapter and its arguments, started without a shell
    #[arg(last = true, conflicts_with = "class")]
    command: Vec<OsString>,
}

impl SubjectArgs {
    pub fn is_given(&self) -> bool {
        self.builtin.is_some()
            || self.class.named().is_some()
            || self.redis.is_given()
            || self.pair.is_given()
            || !self.command.is_empty()
    }

    pub fn is_a_pair(&self) -> bool {
        self.pair.is_given()
    }

    /// From here on, Ctrl-C ends the run in order: findings are kept, and adapters are stopped.
    pub fn start(&self) -> Result<Subject> {
        stop_in_order_on_ctrl_c();
        let limits = Limits { time: self.timeout, memory_mib: self.max_memory };
        if let Some(server) = self.redis.start(limits) {
            return server;
        }
        if let Some(class) = self.class.bind(limits)? {
            return class.start();
        }
        match &self.builtin {
            Some(name) => builtins::named(name)?.subject(limits),
            None if self.pair.is_given() => self.pair.start(limits),
            None if self.is_given() => Adapter { limits, ..Adapter::new(&self.command) }.start(),
            None => Err(Error::Usage(
                "name a subject: `--impl NAME`, `--python MODULE:CLASS`, `--node PACKAGE:EXPORT`, \
                 `--redis URL` or `-- COMMAND...`"
                    .into(),
            )),
        }
    }
}

/// A second Ctrl-C ends the run at once. SIGHUP is left as it is, for `nohup`.
pub(super) fn stop_in_order_on_ctrl_c() {
    for signal in [SIGINT, SIGTERM] {
        let exit = flag::register_conditional_shutdown(
            signal,
            super::Exit::NoVerdict as i32,
            INTERRUPTED.clone(),
        );
        exit.and_then(|_| flag::register(signal, INTERRUPTED.clone()))
            .expect("these signals can be caught");
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Picks the cases; the same seed and --cases give the same findings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where findings are saved [default: bloomcheck-findings; matrix saves none]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
}

impl SearchArgs {
    pub fn settings(&self) -> Settings {
        let rest = self.work.settings();
        Settings { seed: self.seed, out: self.out.clone().or(rest.out.clone()), ..rest }
    }
}

#[derive(Args)]
pub(super) struct WorkArgs {
    /// How many cases to run
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Run for this long, or until --cases is reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// How many threads, or adapter processes [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Run only part I of N, counted from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl WorkArgs {
    pub fn settings(&self) -> Settings {
        let (&WorkArgs { cases, time, jobs, shard }, default) = (self, Settings::default());
        Settings { cases, time, jobs, shard: shard.unwrap_or(default.shard), ..default }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Policy (the default is the contract)")]
pub(super) struct PolicyArgs {
    /// The width of a counter
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=32))]
    bits: u32,
    /// What happens to a counter at its top value
    #[arg(long, value_name = "RULE", default_value = "sticky", value_parser = one_of::<Overflow>(&["sticky", "decrement", "wrap"]))]
    overflow: Overflow,
    /// How often a repeated probe counts
    #[arg(long, value_name = "RULE", default_value = "once", value_parser = one_of::<Repeats>(&["once", "each"]))]
    repeats: Repeats,
    /// What a remove does when a position is zero
    #[arg(long, value_name = "RULE", default_value = "atomic", value_parser = one_of::<Removal>(&["atomic", "partial", "blind"]))]
    removal: Removal,
}

impl PolicyArgs {
    pub fn policy(&self) -> Policy {
        let rules = Policy::CONTRACT.with_overflow(self.overflow).with_repeats(self.repeats);
        rules.with_removal(self.removal).with_bits(self.bits)
    }
}

fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names)
        .try_map(|name| T::deserialize(StringDeserializer::<value::Error>::new(name)))
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, from 0.001 up")
}
