//! The known failures that a fuzzer has met, so that it can go on past them.

use crate::engine::Settings;
use crate::error::Result;
use crate::judge::{Class, Failure};
use crate::spec::Feature;
use crate::store::{Report, Verdict};
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Of this many inputs, one goes where the known faults are, to see what lies beyond them.
const ONE_IN: u64 = 8;
/// Minimising a failure takes far longer than an input does. Those that are like a known one get this share of the time.
const SHARE_OF_THE_TIME: f64 = 0.25;

#[derive(Default)]
pub(super) struct KnownFaults(Mutex<Met>);

#[derive(Default)]
struct Met {
    triggers: Vec<Feature>,
    classes: BTreeSet<Class>,
    printed: BTreeSet<String>,
    /// When the first failure came, and how long failures have been examined since.
    first: Option<Instant>,
    spent: Duration,
}

impl KnownFaults {
    fn met(&self) -> MutexGuard<'_, Met> {
        self.0.lock().expect("a panic ends the fuzzer")
    }

    /// What this input should keep clear of, so that a known fault does not hide another.
    pub fn to_avoid(&self, input: &[u8]) -> Vec<Feature> {
        let triggers = &self.met().triggers;
        let is_steered = || !xxhash_rust::xxh3::xxh3_64(input).is_multiple_of(ONE_IN);
        if !triggers.is_empty() && is_steered() { triggers.clone() } else { Vec::new() }
    }

    /// Whether the fuzzer may go on after these failures. `pursue` minimises them, and gives the verdict.
    /// A failure that there is no time for is passed over, since the fuzzer will come to it again.
    pub fn account_for(
        &self,
        failures: &[Failure],
        settings: &Settings,
        pursue: impl Fn(&Settings) -> Result<Report>,
    ) -> Result<bool> {
        let start = Instant::now();
        let mut met = self.met();
        let allowed = met.first.get_or_insert(start).elapsed().mul_f64(SHARE_OF_THE_TIME);
        if met.spent > allowed && failures.iter().all(|one| met.classes.contains(&one.class)) {
            return Ok(true);
        }
        // A list of known failures may name the files in the folder, and nothing is to be added to those.
        let report = pursue(&Settings { saves: false, ..settings.clone() })?;
        met.spent += start.elapsed();
        met.classes.extend(failures.iter().map(|failure| failure.class.clone()));
        drop(met);
        self.learn(&report);
        Ok(report.verdict == Verdict::Pass)
    }

    /// Prints each known finding once.
    pub fn learn(&self, report: &Report) {
        let mut met = self.met();
        for finding in report.findings.iter().filter(|finding| finding.known) {
            if met.printed.insert(finding.seen.label()) {
                eprintln!("bloomcheck goes on past a known failure: {}", finding.headline());
            }
        }
        for trigger in &report.triggers {
            if !met.triggers.contains(trigger) {
                met.triggers.push(*trigger);
            }
        }
    }
}
