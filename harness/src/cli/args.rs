//! Flags that several commands share.

use crate::error::{Error, Result};
use crate::run::{self, Settings, Shard};
use crate::subject::adapter::{self, Caps};
use crate::subject::{Subject, builtins};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use serde::de::DeserializeOwned;
use serde::de::value::{self, StringDeserializer};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
#[command(next_help_heading = "Subject")]
pub(super) struct SubjectArgs {
    /// A built-in filter (`bloomcheck list` shows them)
    #[arg(long = "impl", value_name = "NAME", conflicts_with = "command")]
    builtin: Option<String>,
    /// Processor time, or time spent blocked, after which one op is a hang
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// Resident memory past which an adapter is stopped
    #[arg(long, value_name = "MIB", default_value_t = Caps::DEFAULT.memory_mib, value_parser = value_parser!(u64).range(1..))]
    max_memory: u64,
    /// An adapter and its arguments, started without a shell
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl SubjectArgs {
    pub fn is_given(&self) -> bool {
        self.builtin.is_some() || !self.command.is_empty()
    }

    /// From here on, Ctrl-C ends the run in order: findings are kept, and adapters are stopped.
    pub fn start(&self) -> Result<Subject> {
        stop_in_order_on_ctrl_c();
        let caps = Caps { time: self.timeout, memory_mib: self.max_memory };
        match &self.builtin {
            Some(name) => builtins::named(name)?.subject(caps),
            None if self.is_given() => adapter::start(&self.command, caps),
            None => Err(Error::Usage("name a subject: `--impl NAME` or `-- COMMAND...`".into())),
        }
    }
}

pub(super) fn stop_in_order_on_ctrl_c() {
    // It fails only if a handler is in place already.
    _ = ctrlc::set_handler(|| {
        if run::interrupt() {
            // A second Ctrl-C leaves just the time to stop the adapters.
            std::thread::sleep(Duration::from_secs(1));
            std::process::exit(super::Exit::NoVerdict as i32);
        }
    });
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Picks the cases; the same seed and --cases give the same findings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many cases to run
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Search for this long, or until --cases is reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Where findings are saved [default: bloomcheck-findings; matrix saves none]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
}

impl SearchArgs {
    pub fn settings(&self) -> Settings {
        let rest = self.work.settings();
        Settings {
            seed: self.seed,
            cases: self.cases,
            time: self.time,
            out: self.out.clone().or(rest.out.clone()),
            ..rest
        }
    }
}

#[derive(Args)]
pub(super) struct WorkArgs {
    /// How many threads, or adapter processes [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Run only part I of N, counted from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl WorkArgs {
    pub fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings { jobs: self.jobs, shard: self.shard.unwrap_or(default.shard), ..default }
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

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, from 0.001 up")
}
