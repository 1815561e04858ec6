//! What every search shares: its settings, its threads, and when it stops.

use crate::error::{Error, Result};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(crate) const DEFAULT_OUT: &str = "bloomcheck-findings";
const MAX_JOBS: usize = 1024;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Asks every search to stop and keep what it has. True if that was asked before.
pub(crate) fn interrupt() -> bool {
    INTERRUPTED.swap(true, Relaxed)
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Fixed by default, so that a test that passed yesterday passes today.
    pub seed: u64,
    /// `None` is one for each core.
    pub jobs: Option<usize>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
    pub out: Option<PathBuf>,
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
            out: Some(DEFAULT_OUT.into()),
            known_failures: None,
            progress: Arc::default(),
        }
    }
}

impl Settings {
    /// How many cases to run. With a time and no count, the time decides.
    pub fn case_count(&self, default: u64) -> u64 {
        self.cases.unwrap_or(if self.time.is_some() { u64::MAX } else { default })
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
}

impl Progress {
    pub fn advance(&self, cases: u64, ops: u64) {
        self.cases.fetch_add(cases, Relaxed);
        self.ops.fetch_add(ops, Relaxed);
    }
}

pub(crate) struct Workers {
    /// One job runs on the calling thread.
    pool: Option<rayon::ThreadPool>,
    deadline: Option<Instant>,
}

impl Workers {
    pub fn new(settings: &Settings) -> Result<Workers> {
        let pool = match settings.jobs {
            Some(1) => None,
            Some(jobs) if !(1..=MAX_JOBS).contains(&jobs) => {
                return Err(Error::Usage(format!(
                    "jobs is {jobs}, but must be from 1 to {MAX_JOBS}"
                )));
            }
            jobs => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build();
                Some(pool.map_err(|cause| Error::Usage(format!("cannot start the jobs: {cause}")))?)
            }
        };
        Ok(Workers {
            pool,
            deadline: settings.time.and_then(|time| Instant::now().checked_add(time)),
        })
    }

    pub fn count(&self) -> usize {
        self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    pub fn must_stop(&self) -> bool {
        interrupted() || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    /// The results keep the order of the inputs, whichever thread finished first.
    pub fn map<I: Send, T: Send>(
        &self,
        inputs: Vec<I>,
        work: impl Fn(I) -> Result<T> + Send + Sync,
    ) -> Result<Vec<T>> {
        match &self.pool {
            None => inputs.into_iter().map(work).collect(),
            Some(pool) => {
                pool.install(|| inputs.into_par_iter().with_max_len(1).map(work).collect())
            }
        }
    }
}
