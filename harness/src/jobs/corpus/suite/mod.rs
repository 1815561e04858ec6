//! A regression suite for any policy. It is spelt out here, not searched for, so it never drifts.

mod behaviours;
mod boundaries;
mod faults;
mod walks;

use crate::judge::Expected;
use crate::spec::{Case, Key, Op, Setup, Step};
use crate::store::CaseFile;
use bloomcheck_oracle::Policy;

/// Longer cases are left out. Only the filling of wide counters gets this far.
pub(crate) const LONGEST: u32 = 1_000_000;

pub(crate) struct Suite {
    policy: Policy,
    /// A counter's top value, or one that no case within the limit reaches.
    top: u32,
    /// With their file names.
    pub cases: Vec<(String, CaseFile)>,
    pub too_long: u64,
}

impl Suite {
    pub fn new(policy: Policy, seed: u64) -> Suite {
        let top = policy.top().min(2 * LONGEST);
        let mut suite = Suite { policy, top, cases: Vec::new(), too_long: 0 };
        suite.faults();
        suite.behaviours();
        suite.boundaries();
        suite.walks(seed);
        suite
    }

    fn case(
        &mut self,
        name: &str,
        about: &str,
        (m, k): (u64, u64),
        steps: impl IntoIterator<Item = Step>,
    ) {
        let case = Case::new(Setup::of_shape(m as usize, k as usize, self.policy), steps);
        if case.length() > LONGEST.into() {
            self.too_long += 1;
        } else {
            self.cases.push((format!("{name}.json"), answered(&case, about)));
        }
    }
}

/// The case with the oracle's answer beside it.
pub(super) fn answered(case: &Case, about: &str) -> CaseFile {
    let (case, expected) = Expected::of(case);
    CaseFile { about: Some(about.into()), expected: Some(expected), ..CaseFile::bare(case) }
}

fn add(item: u64, times: u32) -> Step {
    Op::Add(Key::Item(item)).times(times)
}

fn remove(item: u64, times: u32) -> Step {
    Op::Remove(Key::Item(item)).times(times)
}

fn has(item: u64) -> Step {
    Op::Has(Key::Item(item)).times(1)
}
