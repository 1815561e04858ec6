//! The settings that every job shares.

use crate::error::{Error, Result};
use crate::spec::Laws;
use crate::store::Finding;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) const DEFAULT_OUT: &str = "bloomcheck-findings";

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Fixed by default, so that a test that passed yesterday passes today.
    pub seed: u64,
    /// `None` is one for each core.
    pub jobs: Option<usize>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
    /// Stops at the first finding that is not known.
    pub fail_fast: bool,
    /// The line for rates, as a multiple of the promise. `None` is the default for each size.
    pub tolerance: Option<f64>,
    pub out: Option<PathBuf>,
    /// If false, that folder is only read, for the files that the known failures name.
    pub saves: bool,
    pub known_failures: Option<PathBuf>,
    pub progress: Arc<Progress>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: 1,
            jobs: None,
            cases: None,
            time: None,
            shard: Shard { index: 0, count: 1 },
            fail_fast: false,
            tolerance: None,
            out: Some(DEFAULT_OUT.into()),
            saves: true,
            known_failures: None,
            progress: Arc::default(),
        }
    }
}

impl Settings {
    /// Refuses, before any work, what would spoil its result.
    pub(super) fn check(&self) -> Result<()> {
        Laws { tolerance: self.tolerance, ..Laws::default() }.checked().map_err(Error::Usage)?;
        self.folder_to_save_in().map_or(Ok(()), super::confirm::check_folder)
    }

    pub(super) fn folder_to_save_in(&self) -> Option<&Path> {
        self.out.as_deref().filter(|_| self.saves)
    }
}

/// The builder methods of a type that has a `settings` field.
macro_rules! settings_methods {
    () => {
        /// Picks the cases. The same seed and case count give the same findings. The default is 1.
        #[must_use]
        pub fn seed(mut self, seed: u64) -> Self {
            self.settings.seed = seed;
            self
        }

        /// How many threads to use. The default is one for each core.
        #[must_use]
        pub fn jobs(mut self, jobs: usize) -> Self {
            self.settings.jobs = Some(jobs);
            self
        }

        /// How many cases to run.
        #[must_use]
        pub fn cases(mut self, cases: u64) -> Self {
            self.settings.cases = Some(cases);
            self
        }

        /// Searches for this long, or until the count given to `cases` is reached.
        #[must_use]
        pub fn time(mut self, time: std::time::Duration) -> Self {
            self.settings.time = Some(time);
            self
        }

        /// Stops at the first fault that is not known, and does not look for others.
        #[must_use]
        pub fn fail_fast(mut self) -> Self {
            self.settings.fail_fast = true;
            self
        }

        /// Where findings are saved. The default is `bloomcheck-findings`.
        #[must_use]
        pub fn out(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
            self.settings.out = Some(folder.into());
            self
        }

        /// Saves nothing. The findings are still in the report.
        #[must_use]
        pub fn without_files(mut self) -> Self {
            self.settings.out = None;
            self
        }

        /// A file that lists findings which do not fail the run, one on each line: a kind such as
        /// `crash`, a kind and cause such as `lost-key/overflow`, or a case file's name.
        #[must_use]
        pub fn known_failures(mut self, list: impl Into<std::path::PathBuf>) -> Self {
            self.settings.known_failures = Some(list.into());
            self
        }
    };
}
pub(crate) use settings_methods;

/// One of `count` equal parts of a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub fn takes(self, case: u64) -> bool {
        self.count == 1 || case % self.count == self.index
    }

    /// `I/N`, counted from 1. `None` for the whole run.
    pub fn name(self) -> Option<String> {
        let Shard { index, count } = self;
        (count > 1).then(|| format!("{}/{count}", if index == 0 { count } else { index }))
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    /// Schedulers count from 0 or from 1, so `0/N` and `N/N` are the same part.
    fn from_str(text: &str) -> Result<Shard, &'static str> {
        let numbers = text.split_once('/').map(|(i, n)| (i.parse::<u64>(), n.parse::<u64>()));
        match numbers {
            Some((Ok(index), Ok(count @ 1..))) if index <= count => {
                Ok(Shard { index: index % count, count })
            }
            _ => Err("a shard is I/N with I at most N, such as 2/4"),
        }
    }
}

/// How far a search has come, for whoever wants to show it.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub cases: AtomicU64,
    pub ops: AtomicU64,
    pub findings: AtomicU64,
    /// A line for each finding that has been confirmed, and not shown yet.
    pub news: Mutex<Vec<String>>,
}

impl Progress {
    pub(super) fn announce(&self, finding: &Finding) {
        self.findings.fetch_add(1, Relaxed);
        if !finding.is_replayed {
            self.news.lock().expect("no thread panics with the lock").push(finding.headline());
        }
    }
}
