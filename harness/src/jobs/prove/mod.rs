//! Exhaustive checking: every state that a filter of one small shape can reach.

mod items;
mod walk;

use crate::engine::{self, Settings};
use crate::error::{Error, Result};
use crate::spec::{Setup, Size, Verb};
use crate::store::Report;
use crate::subject::Subject;
use crate::text::thousands;
use bloomcheck_oracle::{Filter, Policy, Sizing};
use std::hash::Hash;
use std::path::PathBuf;
use walk::Walk;

pub(crate) const MAX_STATES: u32 = 1 << 21;
/// A shape may cost this many probes for each state that is allowed.
const PROBES_FOR_A_STATE: u64 = 1024;

/// A breadth-first walk over every state of a filter and of the oracle, for one shape.
///
/// A state is the filter's whole value, so `Eq` must compare all that its answers depend on.
/// A pass holds for every sequence of the items that were tried, and a finding is the shortest one.
#[derive(Clone, Debug)]
pub struct Prove {
    settings: Settings,
    m: usize,
    k: usize,
    policy: Policy,
    max_states: u32,
}

impl Prove {
    /// For `m` counters and `k` probes.
    pub fn new(m: usize, k: usize) -> Prove {
        let (settings, policy) = (Settings::default(), Policy::CONTRACT);
        Prove { settings, m, k, policy, max_states: MAX_STATES }
    }

    /// The rules that the filter means to follow. The default is the contract.
    #[must_use]
    pub fn policy(mut self, policy: Policy) -> Prove {
        self.policy = policy;
        self
    }

    /// The most states to keep in memory. The default is 2^21.
    #[must_use]
    pub fn max_states(mut self, states: u32) -> Prove {
        self.max_states = states;
        self
    }

    /// Where a finding is saved. The default is `bloomcheck-findings`.
    #[must_use]
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Prove {
        self.settings.out = Some(folder.into());
        self
    }

    /// Saves nothing. A finding is still in the report.
    #[must_use]
    pub fn without_files(mut self) -> Prove {
        self.settings.out = None;
        self
    }

    pub(crate) fn with_settings(self, settings: Settings) -> Prove {
        Prove { settings, ..self }
    }

    /// Runs the walk.
    ///
    /// # Errors
    /// If the shape is too large, or `F` declines it, has its own hashing, or forbids some ops.
    pub fn run<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync + 'static>(
        &self,
    ) -> Result<Report> {
        self.run_on::<F>(&Subject::of::<F>())
    }

    pub(crate) fn run_on<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync>(
        &self,
        subject: &Subject,
    ) -> Result<Report> {
        let setup = self.setup().map_err(Error::Usage)?;
        if let Some(cause) = objection(subject) {
            return Err(Error::Usage(format!("prove cannot walk this filter: {cause}")));
        }
        engine::run(&mut Walk::<F>::new(subject, setup, self.max_states), subject, &self.settings)
    }

    /// The error says why the shape is refused.
    fn setup(&self) -> Result<Setup, String> {
        let Prove { m, k, policy, max_states, .. } = *self;
        let size = Size::Shape { m, k }.checked()?;
        if !(1..=32).contains(&policy.bits) {
            return Err(format!("bits is {}, but must be from 1 to 32", policy.bits));
        }
        let (bits, limit) = (m as u64 * u64::from(policy.bits), u64::from(max_states));
        if bits >= 32 || 1 << bits > limit {
            return Err(format!(
                "{size} has up to 2^{bits} states, and the limit is {}; lower m or the counters' bits",
                thousands(limit)
            ));
        }
        let probes = (items::ops_in_a_state(m as u64) * k as u64) << bits;
        if probes > limit * PROBES_FOR_A_STATE {
            return Err(format!(
                "{size} takes up to {} probes, and the limit is {}; lower m or k",
                thousands(probes),
                thousands(limit * PROBES_FOR_A_STATE)
            ));
        }
        Ok(Setup::of_shape(m, k, policy))
    }
}

fn objection(subject: &Subject) -> Option<&'static str> {
    let hello = &subject.hello;
    if hello.sizing != Sizing::Shape {
        Some("it is not sized by m and k")
    } else if hello.has(Verb::Positions) {
        Some("it has its own hashing, so no short list of items stands for all")
    } else if !hello.duplicates || !hello.remove_absent {
        Some("it forbids duplicates or absent removes, and the walk makes both")
    } else {
        None
    }
}

#[cfg(test)]
mod tests;
