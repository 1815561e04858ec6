//! Compares two filters: an audit of the two as one subject.

use super::audit::Audit;
use super::replay::Replay;
use crate::engine::{Settings, settings_methods};
use crate::error::Result;
use crate::store::Report;
use crate::subject::Subject;
use bloomcheck_oracle::Filter;
use std::path::Path;

/// Checks that what `A` saves still holds its keys when `B` loads it. Call it in a `#[test]`.
///
/// # Panics
/// With the findings, unless it does.
#[track_caller]
pub fn diff<A: Filter + 'static, B: Filter + 'static>() {
    Report::assert_ok(Diff::new().run::<A, B>());
}

/// A comparison of two filters, with its settings.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    settings: Settings,
    is_exact: bool,
}

impl Diff {
    /// The default settings, which compare only what is saved and loaded.
    pub fn new() -> Diff {
        Diff::default()
    }

    settings_methods!();

    /// Both must also give the same answer to every op, false positives included. Neither need save.
    #[must_use]
    pub fn exact(self) -> Diff {
        Diff { is_exact: true, ..self }
    }

    /// The line for rates, as a multiple of the promise. The default is 1.5, or 3 for a filter of under 1,000 keys.
    #[must_use]
    pub fn tolerance(mut self, tolerance: f64) -> Diff {
        self.settings.tolerance = Some(tolerance);
        self
    }

    /// Runs the comparison, from `A` to `B`.
    ///
    /// # Errors
    /// If the two cannot be compared, or a finding cannot be saved.
    pub fn run<A: Filter + 'static, B: Filter + 'static>(&self) -> Result<Report> {
        Audit { settings: self.settings.clone(), ..Audit::new() }.run_on(&self.pair::<A, B>()?)
    }

    /// Runs a saved finding, or a folder of them, on the same two.
    ///
    /// # Errors
    /// If the two cannot be compared.
    pub fn replay<A: Filter + 'static, B: Filter + 'static>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<Report> {
        Replay { settings: self.settings.clone(), ..Replay::new([path]) }
            .run_on(&self.pair::<A, B>()?)
    }

    fn pair<A: Filter + 'static, B: Filter + 'static>(&self) -> Result<Subject> {
        Subject::pair(Subject::of::<A>(), Subject::of::<B>(), self.is_exact)
    }
}
