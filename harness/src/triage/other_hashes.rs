//! Whether a finding would still show under another hash, and what to keep if it would not.

use super::{Fault, Triage};
use crate::generate::Program;
use crate::judge::Judge;
use crate::spec::{Cause, Key, Verb};

/// Other keys stand in for another hash. So many sets are tried, in a case of up to so many ops.
const DRAWS: u64 = 4;
const MOST_OPS: u64 = 20_000;

impl Triage<'_> {
    /// A program that seeks the fault, if its case depends on which keys meet. `played` is the one that found it.
    pub fn program_for_another_hash(
        &mut self,
        fault: &Fault,
        played: Option<Program>,
    ) -> Option<Program> {
        let (case, class, played) = (&fault.failure.case, &fault.failure.class, played?);
        if class.is_statistical()
            || class.kind().is_costly()
            || case.uses(Verb::Parallel)
            || case.uses(Verb::Damage)
        {
            return None;
        }
        let keys = Vec::from_iter(case.keys().into_iter().filter(Key::is_plain));
        let mut fails_with_other_keys = |draw: u64| {
            let other = case.renamed(keys.iter().zip((draw * 1_000_003..).map(Key::Item)));
            self.judge
                .session
                .judge(&other)
                .is_ok_and(|ruling| ruling.find(|its| its.kind() == class.kind()).is_some())
        };
        let needs_no_luck =
            case.length() <= MOST_OPS && (1..=DRAWS).all(&mut fails_with_other_keys);
        (!needs_no_luck).then(|| {
            if fault.cause == Some(Cause::Collision) { played.for_collisions() } else { played }
        })
    }
}
