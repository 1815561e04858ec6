//! Differential testing: random cases, run on a filter and on the oracle together.

use super::audit::Audit;
use crate::engine::{self, CaseCounts, Job, Need, Piece, Scope, Settings, Wave, settings_methods};
use crate::error::{Error, Result};
use crate::generate::contract::{self, Bounds, CHUNK};
use crate::judge::{Judge, Lockstep, Ruling, Symptom};
use crate::spec::{Kind, Verb};
use crate::store::KnownFailures;
use crate::store::Report;
use crate::subject::Subject;
use crate::text::{those_that_apply, thousands};
use crate::triage::plainest_divergence;
use bloomcheck_oracle::{Filter, Policy, Sizing};

const IN_PROCESS: Budget = Budget { cases: 20_000, counters: 1 << 33 };
const THROUGH_AN_ADAPTER: Budget = Budget { cases: 3000, counters: 1 << 28 };
/// On a large filter, the rarest built-in faults can take 60 cases to show.
const LEAST_CASES: u64 = 256;
/// Waves start at one chunk, so that a plain fault is saved at once, and double up to this many.
const MOST_CHUNKS_IN_A_WAVE: u64 = 1024;

/// Checks `F` against the contract in default settings. Call it in a `#[test]`.
///
/// # Panics
/// With the findings, unless the filter passes.
#[track_caller]
pub fn check<F: Filter + 'static>() {
    Report::assert_ok(Check::new().run::<F>());
}

/// A differential test, with its settings.
#[derive(Clone, Debug, Default)]
pub struct Check {
    pub(crate) settings: Settings,
    pub(crate) bounds: Bounds,
}

/// The size of a default run. A case builds and reads all of its counters, however short it is.
struct Budget {
    cases: u64,
    counters: u64,
}

impl Budget {
    fn cases_of(&self, m: usize) -> u64 {
        (self.counters / m as u64).clamp(LEAST_CASES, self.cases)
    }
}

impl Check {
    /// The default settings.
    pub fn new() -> Check {
        Check::default()
    }

    settings_methods!();

    /// The rules that the filter means to follow. The default is the contract.
    #[must_use]
    pub fn policy(mut self, policy: Policy) -> Check {
        self.bounds.policy = policy;
        self
    }

    /// The most counters in a case. The default is 2^20.
    #[must_use]
    pub fn max_m(mut self, m: usize) -> Check {
        self.bounds.m = (2, m);
        self
    }

    /// The most probes for an item. The default is 256.
    #[must_use]
    pub fn max_k(mut self, k: usize) -> Check {
        self.bounds.k = (1, k);
        self
    }

    /// Tests this one shape, as for a filter whose size is fixed.
    #[must_use]
    pub fn shape(mut self, m: usize, k: usize) -> Check {
        (self.bounds.m, self.bounds.k) = ((m, m), (k, k));
        self
    }

    /// The most ops in a case. The default is 2,000, or more for wide counters.
    #[must_use]
    pub fn max_ops(mut self, ops: u64) -> Check {
        self.bounds.max_ops = Some(ops);
        self
    }

    /// Runs the test.
    ///
    /// # Errors
    /// If a setting is past its limit, a finding cannot be saved, or `F` is not sized by shape and
    /// hides its counters or its probes.
    pub fn run<F: Filter + 'static>(&self) -> Result<Report> {
        self.run_on(&Subject::of::<F>())
    }

    pub(crate) fn run_on(&self, subject: &Subject) -> Result<Report> {
        let Check { settings, bounds } = self;
        bounds.validate()?;
        if subject.hello.sizing != Sizing::Shape {
            return self.at_its_own_sizes(subject);
        }
        let budget = if subject.is_adapter { THROUGH_AN_ADAPTER } else { IN_PROCESS };
        let usual_cases = budget.cases_of(bounds.m.0);
        let cases = settings.cases.or(settings.time.is_none().then_some(usual_cases));
        let job = &mut Comparison { check: self, subject, usual_cases, has_agreed: false };
        let report = engine::run(job, subject, &Settings { cases, ..settings.clone() })?;
        match report.findings.iter().find(|finding| finding.length == 0 && report.ops_checked == 0)
        {
            Some(finding) => Err(Error::unbuildable(finding.case.setup.size, finding.summary())),
            None => Ok(report),
        }
    }

    /// A filter that works out its own shape gets the audit's cases, with the oracle beside it.
    fn at_its_own_sizes(&self, subject: &Subject) -> Result<Report> {
        let (hello, Bounds { policy, m, k, max_ops }) = (&subject.hello, self.bounds);
        let refuse = |cause| {
            Err(Error::Usage(format!("the filter is sized by {}, so {cause}", hello.sized_by())))
        };
        if !hello.shows_its_counters() {
            return refuse(
                "check needs its `remove`, `counters` and `positions`; give it those, or use audit",
            );
        } else if (m, k, max_ops) != (Bounds::default().m, Bounds::default().k, None) {
            return refuse("it takes no bounds on m, k or the ops");
        }
        let audit = Audit { settings: self.settings.clone(), policy: Some(policy), ..Audit::new() };
        Ok(Report { command: "check".into(), policy: Some(policy), ..audit.run_on(subject)? })
    }
}

struct Comparison<'a> {
    check: &'a Check,
    subject: &'a Subject,
    usual_cases: u64,
    /// Some case with an add has run to its end.
    has_agreed: bool,
}

impl Job for Comparison<'_> {
    const COMMAND: &'static str = "check";
    type Learnt = bool;

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        Some(Wave {
            cases: done.clamp(CHUNK, CHUNK * MOST_CHUNKS_IN_A_WAVE),
            piece: CHUNK,
            scope: Scope::Shared,
        })
    }

    fn run(&self, piece: &mut Piece, has_agreed: &mut bool) -> Result<()> {
        let (mut judge, mut chunk) = (Lockstep::new(self.subject).until(piece.deadline), None);
        while let Some(number) = piece.next() {
            let Check { settings, bounds } = self.check;
            let case = chunk
                .get_or_insert_with(|| contract::chunk(*bounds, settings.seed, number / CHUNK))(
                number,
            );
            let before = judge.ops();
            let ruling = judge.judge(&case)?;
            piece.count_ops(judge.ops() - before);
            *has_agreed = *has_agreed || matches!(ruling, Ruling::Pass) && case.uses(Verb::Add);
            piece.record(plainest_divergence(&mut judge, ruling)?);
        }
        Ok(())
    }

    fn learn(&mut self, has_agreed: bool) {
        self.has_agreed |= has_agreed;
    }

    fn case_counts(&self) -> Option<CaseCounts> {
        Some(CaseCounts { needed: self.usual_cases, usual: self.usual_cases, planned: u64::MAX })
    }

    fn conclude(&mut self, report: &mut Report, _: &KnownFailures) -> Vec<Need> {
        let (bounds, hello) = (self.check.bounds, &self.subject.hello);
        let (top, max_ops) = (bounds.policy.top(), bounds.max_ops());
        let [m, k] =
            [("m", bounds.m), ("k", bounds.k)].map(|(name, (least, most))| match least == most {
                true => format!("{name}={most}"),
                false => format!("{name} from {least} to {}", thousands(most as u64)),
            });
        (report.sizes, report.policy) =
            (Some(format!("{m}, {k}, up to {} ops", thousands(max_ops))), Some(bounds.policy));
        let unfilled = format!(
            "No counter could overflow: its top is {top}, and a case has at most {max_ops} ops."
        );
        report.notes.extend(those_that_apply([
            (!hello.has(Verb::Counters), "The subject hides its counters, so only results were compared."),
            (!hello.duplicates, "The subject forbids duplicates, so no held item was added again."),
            (!hello.remove_absent, "The subject forbids absent removes, so only held items were removed."),
            (u64::from(top) >= max_ops, &unfilled),
            (
                may_have_its_own_hashing(self.subject, report),
                "The oracle used the contract's probes. A filter with its own hashing must supply its probes, or be audited.",
            ),
        ]));
        let some_case = self.has_agreed || report.findings.is_empty();
        vec![
            Need::something_run(report),
            Need::new(some_case, "No case with an add ran to its end."),
        ]
    }
}

/// Whether it differs from the oracle as a filter would whose keys merely go elsewhere.
pub(super) fn may_have_its_own_hashing(subject: &Subject, report: &Report) -> bool {
    let is_built_in = subject.args.first().is_some_and(|arg| arg == "--impl");
    let divergences = report.findings.iter().filter(|finding| finding.kind() == Kind::Divergence);
    let mut symptoms =
        divergences.filter_map(|f| Some(Symptom::of(&f.case, f.seen.evidence.as_ref()?)));
    !subject.hello.has(Verb::Positions)
        && !is_built_in
        && symptoms.any(|s| matches!(s, Symptom::WrongAdd | Symptom::WrongLookup))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_run_has_fewer_cases_only_where_every_filter_is_large() {
        let sizes = [2, 1 << 16, 1 << 20, 1 << 26];
        assert_eq!(sizes.map(|m| IN_PROCESS.cases_of(m)), [20_000, 20_000, 8192, 256]);
        assert_eq!(sizes.map(|m| THROUGH_AN_ADAPTER.cases_of(m)), [3000, 3000, 256, 256]);
    }
}
