//! The black-box audit: can a filter with its own hashing lose a key, crash or hang?
//!
//! `sizes` finds what the subject can be built at, `profile` what it does, `search` its failures,
//! and `verdict` the faults behind them.

mod coverage;
mod keys;
mod profile;
mod search;
mod sizes;
mod verdict;

use crate::case::Size;
use crate::error::{Error, Result};
use crate::record::{KnownFailures, Report};
use crate::run::{Settings, Workers, settings_methods};
use crate::subject::{Hello, Subject};
use bloomcheck_oracle::{Filter, Sizing};
use coverage::Coverage;
use search::{STAGES, Search};
use sizes::Sizes;
use verdict::Inquest;

/// Audits `F` in default settings. Call it in a `#[test]`.
///
/// # Panics
/// With the findings, unless the filter passes.
#[track_caller]
pub fn audit<F: Filter + 'static>() {
    Report::assert_ok(Audit::new().run::<F>());
}

/// A black-box audit, with its settings.
///
/// In this process, a panic is a finding, but a hang or runaway memory takes the test with it. To
/// have those reported too, [`serve`](crate::serve) the filter and audit it from the command line.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    pub(crate) settings: Settings,
    pub(crate) capacity: Option<usize>,
    pub(crate) rate: Option<f64>,
    pub(crate) shape: Option<(usize, usize)>,
}

impl Audit {
    /// The default settings, which try sizes from tiny to tens of thousands.
    pub fn new() -> Audit {
        Audit::default()
    }

    settings_methods!();

    /// Audits only this capacity.
    #[must_use]
    pub fn capacity(mut self, capacity: usize) -> Audit {
        self.capacity = Some(capacity);
        self
    }

    /// The false-positive rate that goes with [`capacity`](Audit::capacity). The default is 0.01.
    #[must_use]
    pub fn rate(mut self, rate: f64) -> Audit {
        self.rate = Some(rate);
        self
    }

    /// Audits only this shape, for a filter that is sized by its counters and probes.
    #[must_use]
    pub fn shape(mut self, m: usize, k: usize) -> Audit {
        self.shape = Some((m, k));
        self
    }

    /// Runs the audit.
    ///
    /// # Errors
    /// If a setting is past its limit or does not suit `F`, `F` can be built at no size, or a
    /// finding cannot be saved.
    pub fn run<F: Filter + 'static>(&self) -> Result<Report> {
        self.run_on(&Subject::of::<F>())
    }

    pub(crate) fn run_on(&self, subject: &Subject) -> Result<Report> {
        let settings = &self.settings;
        let only = self.only_size(&subject.hello)?;
        let known = KnownFailures::read(settings.known_failures.as_deref())?;
        let (sizes, mut failures) = Sizes::survey(subject, only)?;
        let portrait = profile::portray(subject, &sizes, settings.seed)?;
        let workers = Workers::new(settings)?;
        let search = Search {
            subject,
            sizes: &sizes,
            settings,
            workers: &workers,
            never_drains: portrait.never_drains(),
        };
        let mut inquest = Inquest::new(subject, &sizes, settings, portrait.depth);
        let (mut report, mut coverage) =
            (Report::new("audit", subject, settings.seed), Coverage::default());

        let rounds = if settings.cases.is_some() || settings.time.is_some() { u64::MAX } else { 1 };
        let mut numbers = 0..settings.cases.unwrap_or(u64::MAX);
        for (round, stage) in
            (0..rounds).flat_map(|round| (0..STAGES).map(move |stage| (round, stage)))
        {
            for harvest in
                workers.map(search.plan(round, stage, &mut numbers), |series| search.run(series))?
            {
                failures.extend(coverage.record(harvest, &mut report));
            }
            inquest.hear(std::mem::take(&mut failures), &mut report)?;
            if numbers.is_empty() || workers.must_stop() {
                break;
            }
        }

        inquest.close(&mut report);
        report.findings.sort_by_key(|finding| (finding.kind(), finding.cause(), finding.length));
        report.profile = Some(portrait.profile);
        report.notes.extend(portrait.notes);
        coverage.close(&subject.hello, &sizes, &mut report);
        report.notes.extend(known.notes(&report.findings));
        report.conclude(&known);
        Ok(report)
    }

    fn only_size(&self, hello: &Hello) -> Result<Option<Size>> {
        let size = match (self.shape, self.capacity, self.rate) {
            (None, None, None) => return Ok(None),
            (Some((m, k)), None, None) => Size::Shape { m, k },
            (None, Some(capacity), None) if hello.sizing == Sizing::Capacity => {
                Size::Capacity { capacity }
            }
            (None, Some(capacity), rate) => Size::Rate { capacity, rate: rate.unwrap_or(0.01) },
            _ => {
                return Err(Error::Usage(
                    "give m and k, or a capacity with or without a rate".into(),
                ));
            }
        };
        if size.checked().map_err(Error::Usage)?.sizing() != hello.sizing {
            return Err(Error::Usage(format!(
                "the subject is sized by {}, so it cannot be audited at {size}",
                hello.sized_by()
            )));
        }
        Ok(Some(size))
    }
}
