//! The black-box audit: can a filter with its own hashing lose a key, crash or hang?

pub(crate) mod coverage;
mod guided;
mod large_sample;
mod prepared;
mod profile;
mod referee;
mod scope;
mod search;
mod summary;

use crate::engine::{self, Settings, settings_methods};
use crate::error::{Error, Result};
use crate::spec::{Hello, OracleRules, Size};
use crate::store::Report;
use crate::subject::Subject;
use bloomcheck_oracle::{Filter, Policy, Sizing};
pub(crate) use large_sample::LargeSample;
pub(crate) use prepared::Prepared;
pub(crate) use referee::Referee;
pub(super) use search::{Extent, Passed, Search};
pub(crate) use summary::Summary;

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
/// have those reported too, [`serve`](crate::serve) the filter and audit it as an adapter.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    pub(crate) settings: Settings,
    pub(crate) capacity: Option<usize>,
    pub(crate) rate: Option<f64>,
    pub(crate) shape: Option<(usize, usize)>,
    pub(crate) is_quick: bool,
    /// From `check`, which names the oracle's policy.
    pub(crate) policy: Option<Policy>,
}

impl Audit {
    /// The default settings, which try sizes from one key to millions.
    pub fn new() -> Audit {
        Audit::default()
    }

    settings_methods!();

    /// Runs only the start of the usual audit, which has all that a pass needs.
    #[must_use]
    pub fn quick(self) -> Audit {
        Audit { is_quick: true, ..self }
    }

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

    /// The line for rates, as a multiple of the promise. The default is 1.5, or 3 for a filter of under 1,000 keys.
    #[must_use]
    pub fn tolerance(mut self, tolerance: f64) -> Audit {
        self.settings.tolerance = Some(tolerance);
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

    /// The search that these settings ask for, and what the engine is to run it with.
    pub(super) fn search<'a>(&self, subject: &'a Subject) -> Result<(Search<'a>, Settings)> {
        let (extent, cases) = match (self.settings.cases, self.settings.time) {
            (Some(0), _) => (Extent::ProfileAlone, None),
            (cases, _) if self.is_quick => (Extent::Quick, cases),
            (None, None) => (Extent::OneRound, None),
            (cases, None) => (Extent::Endless, cases),
            (cases, Some(_)) => (Extent::Timed, cases),
        };
        let mut search =
            Search::new(subject, &self.settings, self.only_size(&subject.hello)?, extent);
        search.oracle = self.policy.map(OracleRules::of);
        Ok((search, Settings { cases, ..self.settings.clone() }))
    }

    pub(crate) fn run_on(&self, subject: &Subject) -> Result<Report> {
        let (mut search, settings) = self.search(subject)?;
        let report = engine::run(&mut search, subject, &settings)?;
        Ok(if subject.hello.pairing.is_some() {
            Report { command: "diff".into(), ..report }
        } else {
            report
        })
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
