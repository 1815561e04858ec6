//! Flags that several commands share.

use super::verdict;
use crate::engine::{DEFAULT_OUT, Settings, Shard};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use serde::de::DeserializeOwned;
use serde::de::value::{self, StringDeserializer};
use std::path::PathBuf;
use std::time::Duration;

pub(super) const SEARCH: &str = "Search";

/// The flags of a search that goes through numbered cases, and saves what it finds.
#[derive(Args)]
#[command(next_help_heading = SEARCH)]
pub(super) struct SearchArgs {
    /// Picks the cases; the same seed and --cases give the same findings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    shard: ShardArgs,
    /// Stop at the first fault that is not known
    #[arg(long)]
    fail_fast: bool,
    /// Where findings are saved
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT, help_heading = verdict::HEADING)]
    out: PathBuf,
}

impl SearchArgs {
    pub fn settings(&self) -> Settings {
        let rest = self.shard.apply(self.budget.settings());
        Settings { seed: self.seed, fail_fast: self.fail_fast, out: Some(self.out.clone()), ..rest }
    }
}

#[derive(Args)]
pub(super) struct BudgetArgs {
    /// How many cases to run
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Run for this long, or until --cases is reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// How many threads, or adapter processes [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
}

impl BudgetArgs {
    pub fn settings(&self) -> Settings {
        let &BudgetArgs { cases, time, jobs } = self;
        Settings { cases, time, jobs, ..Settings::default() }
    }
}

#[derive(Args)]
pub(super) struct ShardArgs {
    /// Run only part I of N, counted from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl ShardArgs {
    pub fn apply(&self, settings: Settings) -> Settings {
        Settings { shard: self.shard.unwrap_or(settings.shard), ..settings }
    }
}

#[derive(Args)]
#[command(next_help_heading = verdict::HEADING)]
pub(super) struct ToleranceArgs {
    /// A false-positive rate above this multiple of the promise is a finding [default: 1.5 with
    /// 1,000 keys or more, and looser for smaller filters]
    #[arg(long, value_name = "X", value_parser = multiple)]
    tolerance: Option<f64>,
}

impl ToleranceArgs {
    pub fn apply(&self, settings: Settings) -> Settings {
        Settings { tolerance: self.tolerance, ..settings }
    }
}

fn multiple(text: &str) -> Result<f64, &'static str> {
    let multiple = text.parse().ok().filter(|multiple| (1.0..f64::INFINITY).contains(multiple));
    multiple.ok_or("expected a multiple of the promised rate, from 1 up")
}

#[derive(Args)]
#[command(next_help_heading = "Policy (the default is the contract)")]
pub(super) struct PolicyArgs {
    /// The width of a counter [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=32))]
    bits: Option<u32>,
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
        rules.with_removal(self.removal).with_bits(self.bits.unwrap_or(Policy::CONTRACT.bits))
    }

    /// `--bits 4` names the contract.
    pub fn is_given(&self) -> bool {
        self.bits.is_some() || self.policy() != Policy::CONTRACT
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
