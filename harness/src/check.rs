//! Differential testing: random cases, run on a filter and on the oracle together.

use crate::error::{Error, Result};
use crate::generate::{self, Bounds, CHUNK};
use crate::judge::{Class, Failure, Judge, Lockstep, Ruling, Symptom};
use crate::minimise::{Effort, minimise};
use crate::record::{KnownFailures, Report, confirm};
use crate::run::{Settings, Workers, settings_methods};
use crate::subject::{Extra, Subject};
use bloomcheck_oracle::{Filter, Policy, Sizing};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const IN_PROCESS: Budget = Budget { cases: 20_000, counters: 1 << 33 };
const THROUGH_AN_ADAPTER: Budget = Budget { cases: 3000, counters: 1 << 28 };
/// On a large filter, the rarest built-in faults can take 60 cases to show.
const LEAST_CASES: u64 = 256;
/// A wave is this many chunks for each job, once the run is under way.
const WAVE: u64 = 128;
/// A subject whose messages never repeat would otherwise give a finding for each case.
const MAX_FINDINGS: usize = 16;
const EFFORT: Effort = Effort { ops: 3_000_000, unsteady: false };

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
    fail_fast: bool,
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

/// What came of one chunk of cases.
#[derive(Default)]
struct Tally {
    cases: u64,
    skipped: u64,
    ops: u64,
    /// The first of each class.
    failures: Vec<Failure>,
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

    /// Stops at the first fault, and does not look for others.
    #[must_use]
    pub fn fail_fast(mut self) -> Check {
        self.fail_fast = true;
        self
    }

    /// Runs the test.
    ///
    /// # Errors
    /// If a setting is past its limit, a finding cannot be saved, or `F` is not sized by shape.
    pub fn run<F: Filter + 'static>(&self) -> Result<Report> {
        self.run_on(&Subject::of::<F>())
    }

    pub(crate) fn run_on(&self, subject: &Subject) -> Result<Report> {
        let Check { settings, bounds, .. } = self;
        bounds.validate()?;
        if subject.hello.sizing != Sizing::Shape {
            let sizing = subject.hello.sized_by();
            return Err(Error::Usage(format!(
                "check needs a filter sized by m and k, and this one is sized by {sizing}; use audit"
            )));
        }
        let known = KnownFailures::read(settings.known_failures.as_deref())?;
        let workers = Workers::new(settings)?;
        let budget = if subject.is_adapter { THROUGH_AN_ADAPTER } else { IN_PROCESS };
        let cases = settings.case_count(budget.cases_of(bounds.m.0));
        let end = AtomicU64::new(cases);
        let mut report = Report::new("check", subject, settings.seed);
        let (mut classes, mut settled) = (Vec::new(), Vec::new());

        // Waves start small, so that a plain fault is saved at once. Each class is minimised from
        // its first case in the whole run, so the size of a wave changes no finding.
        let (mut next, mut wave) = (0, workers.count() as u64);
        while next < end.load(Relaxed).div_ceil(CHUNK) && !workers.must_stop() {
            let chunks = (next..cases.div_ceil(CHUNK).min(next + wave)).collect();
            (next, wave) = (next + wave, (wave * 2).min(WAVE * workers.count() as u64));
            for tally in
                workers.map(chunks, |chunk| self.run_chunk(subject, chunk, &end, &workers))?
            {
                report.cases += tally.cases;
                report.skipped += tally.skipped;
                report.ops_checked += tally.ops;
                for failure in tally.failures {
                    if !classes.contains(&failure.class) && classes.len() < self.most_findings() {
                        classes.push(failure.class.clone());
                        self.pursue(subject, failure, &mut settled, &mut report)?;
                    }
                }
            }
        }

        report.require_a_filter()?;
        report.findings.sort_by(|a, b| crate::minimise::compare(&a.case, &b.case));
        report.notes.extend(self.notes(subject, &classes, end.into_inner() < cases));
        report.notes.extend(known.notes(&report.findings));
        report.conclude(&known);
        Ok(report)
    }

    fn most_findings(&self) -> usize {
        if self.fail_fast { 1 } else { MAX_FINDINGS }
    }

    /// Runs the chunk's cases below `end`, and lowers `end` if the run should stop here.
    fn run_chunk(
        &self,
        subject: &Subject,
        chunk: u64,
        end: &AtomicU64,
        workers: &Workers,
    ) -> Result<Tally> {
        let mut judge = Lockstep::new(subject);
        let mut tally = Tally::default();
        let wanted = |index| self.settings.shard.takes(index) && index < end.load(Relaxed);
        for (index, case) in generate::chunk(self.bounds, self.settings.seed, chunk, wanted) {
            if workers.must_stop() {
                break;
            }
            let before = judge.ops();
            let ruling = match judge.judge(&case) {
                Err(Error::Interrupted) => break,
                ruling => ruling?,
            };
            tally.ops += judge.ops() - before;
            *if matches!(ruling, Ruling::Declined) {
                &mut tally.skipped
            } else {
                &mut tally.cases
            } += 1;
            let Some(failure) = ruling.failure() else { continue };
            let failure = judge.plainest(failure)?;
            // Each further hang would cost as long again.
            let costly = failure.class.is_costly();
            if !tally.failures.iter().any(|earlier| earlier.class == failure.class) {
                tally.failures.push(failure);
            }
            if self.fail_fast || costly {
                end.fetch_min(index + 1, Relaxed);
                break;
            }
        }
        self.settings.progress.advance(tally.cases + tally.skipped, tally.ops);
        Ok(tally)
    }

    /// Reports the failure, unless it turns out to be one of the faults that are `settled`.
    fn pursue(
        &self,
        subject: &Subject,
        failure: Failure,
        settled: &mut Vec<Class>,
        report: &mut Report,
    ) -> Result<()> {
        let least = least_form(subject, failure.clone())?;
        if settled.contains(&least.class) {
            return Ok(());
        }
        settled.push(least.class.clone());
        let forms = [&least, &failure];
        let out = self.settings.out.as_deref();
        let judge = &mut Lockstep::thorough(subject);
        report.add(confirm(subject, judge, &forms, &|_, seen| seen, out)?, &least);
        self.settings.progress.findings.store(report.findings.len() as u64, Relaxed);
        Ok(())
    }

    fn notes(
        &self,
        subject: &Subject,
        classes: &[Class],
        cut_short: bool,
    ) -> impl Iterator<Item = String> {
        let (hello, top, max_ops) =
            (&subject.hello, self.bounds.policy.top(), self.bounds.max_ops());
        let unfilled = format!(
            "No counter could overflow: its top is {top}, and a case has at most {max_ops} ops."
        );
        let may_hash_its_own_way = !hello.has(Extra::Positions)
            && subject.args.first().is_none_or(|arg| arg != "--impl")
            && [Symptom::WrongAdd, Symptom::WrongLookup]
                .iter()
                .any(|&s| classes.contains(&Class::Divergence(s)));
        let notes = [
            (
                !hello.has(Extra::Counters),
                "The subject hides its counters, so only results were compared.",
            ),
            (!hello.duplicates, "The subject forbids duplicates, so no held item was added again."),
            (
                !hello.remove_absent,
                "The subject forbids absent removes, so only held items were removed.",
            ),
            (u64::from(top) >= max_ops, &unfilled),
            (cut_short, "The search stopped at the first of these. There may be other faults."),
            (
                may_hash_its_own_way,
                "The oracle used the contract's probes. A filter with its own hashing must supply \
                 its probes, or be audited.",
            ),
        ];
        let notes: Vec<_> = notes
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| note.to_string())
            .collect();
        notes.into_iter()
    }
}

/// The simplest case that shows the same fault as a failure that the oracle found.
pub(crate) fn least_form(subject: &Subject, failure: Failure) -> Result<Failure> {
    let mut judge = Lockstep::new(subject);
    let least = minimise(&mut judge, failure, EFFORT)?;
    match judge.plainest(least.clone()) {
        Ok(plainer) if plainer.class != least.class => minimise(&mut judge, plainer, EFFORT),
        Ok(_) | Err(Error::Interrupted) => Ok(least),
        Err(error) => Err(error),
    }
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
