//! Exhaustive checking: every state that a filter of one small shape can reach.

mod items;
mod walk;

use crate::case::{Case, Setup, Size};
use crate::error::{Error, Result};
use crate::judge::{Failure, Judge, Lockstep, Ruling};
use crate::record::{KnownFailures, Report, confirm};
use crate::run::{Settings, Workers};
use crate::show::{counted, thousands};
use crate::subject::{Extra, Subject};
use bloomcheck_oracle::{Filter, Policy, Sizing};
use std::hash::Hash;
use std::path::PathBuf;
use walk::{End, Walk};

pub(crate) const MAX_STATES: u32 = 1 << 21;
/// A shape may cost this many probes for each state that is allowed.
const PROBES_FOR_A_STATE: u64 = 1024;

/// A breadth-first walk over every state of a filter and of the oracle, for one shape.
///
/// A state is the filter's whole value, so `Eq` must compare all that its answers depend on.
/// A pass holds for every sequence of the items that were tried, and a finding is the shortest one.
#[derive(Clone, Debug)]
pub struct Prove {
    pub(crate) settings: Settings,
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
        let known = KnownFailures::read(self.settings.known_failures.as_deref())?;
        let workers = Workers::new(&self.settings)?;
        let mut report = Report::new("prove", subject, self.settings.seed);
        match Lockstep::new(subject).judge(&Case::new(setup, []))? {
            Ruling::Pass => self.walk::<F>(setup, subject, &workers, &mut report)?,
            Ruling::Fail(failure) => self.record(&failure, subject, &mut report)?,
            Ruling::Declined => {
                return Err(Error::Usage("the subject declined this size or policy".into()));
            }
        }
        report.conclude(&known);
        Ok(report)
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

    fn walk<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync>(
        &self,
        setup: Setup,
        subject: &Subject,
        workers: &Workers,
        report: &mut Report,
    ) -> Result<()> {
        let shows_counters = subject.hello.has(Extra::Counters);
        let mut walk = Walk::<F>::new(setup, shows_counters)?;
        let end = walk.run(self.max_states, workers, &self.settings.progress)?;
        (report.states, report.ops_checked) = (Some(walk.states()), walk.ops);
        let (size, states) = (setup.size, thousands(walk.states()));
        let so_far = format!("No case of up to {} differs.", counted(walk.depth, "op"));
        match end {
            End::Exhausted => {
                report.notes.push(format!("It agrees in all {states} reachable states of {size}."))
            }
            End::Stopped => report.doubt(format!("No proof: the walk was stopped. {so_far}")),
            End::TooManyStates => report.doubt(format!(
                "No proof: the filter keeps state beside its counters, and passed the limit on states. {so_far}"
            )),
            End::Differs(case) => match Lockstep::thorough(subject).judge(&case)?.failure() {
                Some(failure) if failure.case == case => {
                    report.notes.push(format!("No shorter case differs at {size}."));
                    self.record(&failure, subject, report)?;
                }
                _ => report.doubt(
                    "No proof: a difference did not recur in a replay, so the filter has state that `Clone` or `Eq` misses.",
                ),
            },
        }
        report.notes.push(items::assumption(self.m as u64));
        report.notes.push("This assumes that the filter has no state outside its value.".into());
        if !shows_counters {
            report
                .notes
                .push("The subject hides its counters, so only results were compared.".into());
        }
        Ok(())
    }

    fn record(&self, failure: &Failure, subject: &Subject, report: &mut Report) -> Result<()> {
        let (judge, out) = (&mut Lockstep::thorough(subject), self.settings.out.as_deref());
        report.add(confirm(subject, judge, &[failure], &|_, seen| seen, out)?, failure);
        Ok(())
    }
}

fn objection(subject: &Subject) -> Option<&'static str> {
    let hello = &subject.hello;
    if hello.sizing != Sizing::Shape {
        Some("it is not sized by m and k")
    } else if hello.has(Extra::Positions) {
        Some("it has its own hashing, so no short list of items stands for all")
    } else if !hello.duplicates || !hello.remove_absent {
        Some("it forbids duplicates or absent removes, and the walk makes both")
    } else {
        None
    }
}

#[cfg(test)]
mod tests;
