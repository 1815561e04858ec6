//! Runs a job: its threads, budgets and shard, what becomes of each failure, and the verdict.
//!
//! Cases are numbered, and come in waves. The pieces of a wave run side by side, and its failures
//! are then examined in a fixed order. So the number of threads changes no finding.

mod confirm;
mod findings;
mod piece;
mod settings;
mod verdict;

pub(crate) use piece::Piece;
pub(crate) use settings::{DEFAULT_OUT, Progress, Settings, Shard, settings_methods};
pub(crate) use verdict::Need;

use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::shrink::compare;
use crate::spec::Size;
use crate::store::{FORMAT, Finding, KnownFailures, Report};
use crate::subject::Subject;
use findings::Findings;
use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

const MAX_JOBS: usize = 1024;

/// A source of cases, and a list of what a pass needs.
pub(crate) trait Job: Sync {
    /// As it is written in a result.
    const COMMAND: &'static str;
    /// False if its cases are to be reported as they are, and in their own order.
    const MINIMISES: bool = true;
    /// What the job learns from one piece, besides its failures.
    type Learnt: Default + Send;

    /// The cases that come after the first `done`. `None` if there are no more.
    fn next_wave(&mut self, done: u64) -> Option<Wave>;

    /// Runs each case that the piece gives it. What is learnt before an interruption is kept.
    fn run(&self, piece: &mut Piece, learnt: &mut Self::Learnt) -> Result<()>;

    /// Takes what a piece has learnt, in the order of the cases.
    fn learn(&mut self, _learnt: Self::Learnt) {}

    /// The sizes that a black box's case may be moved to while it is minimised.
    fn sizes(&self) -> &[Size] {
        &[]
    }

    /// Adds what it has learnt to the report, and says what a pass needs.
    fn conclude(&mut self, report: &mut Report) -> Vec<Need>;

    /// What to say of an entry in the list of known failures that matched nothing.
    fn unmatched(&self, _entry: &str) -> &'static str {
        "was not found in this run"
    }
}

pub(crate) struct Wave {
    pub cases: u64,
    /// How many cases one thread takes at a time.
    pub piece: u64,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// The shards share its cases out.
    Shared,
    /// It gathers what a pass needs, so every shard runs it.
    EveryShard,
    /// It only prepares the job, so its pieces take no numbers from the cases.
    Preparation,
}

pub(crate) fn run<J: Job>(job: &mut J, subject: &Subject, settings: &Settings) -> Result<Report> {
    let known = KnownFailures::read(settings.known_failures.as_deref())?;
    let (threads, deadline) = (threads(settings.jobs)?, Deadline::after(settings.time));
    let mut findings = Findings::new(subject, settings, &known, deadline);
    let mut report = Report {
        format: FORMAT,
        command: J::COMMAND.into(),
        subject: subject.hello.name.clone(),
        subject_args: subject.args.clone(),
        seed: settings.seed,
        shard: settings.shard.name(),
        notes: subject.hello.ignored(),
        ..Report::default()
    };
    let (mut done, most) = (0, settings.cases.unwrap_or(u64::MAX));
    while done < most && !deadline.has_passed() && !findings.end_the_search() {
        let Some(wave) = job.next_wave(done) else { break };
        let end = if wave.scope == Scope::Preparation {
            done + wave.cases
        } else {
            most.min(done + wave.cases)
        };
        let stops_at_a_failure = settings.fail_fast && known.is_empty();
        let triggers = findings.triggers();
        let run = |first: u64| {
            let shard = Some(settings.shard).filter(|_| wave.scope == Scope::Shared);
            let numbers = first..end.min(first + wave.piece);
            let mut piece = Piece::new(numbers, shard, deadline, &triggers, stops_at_a_failure);
            let mut learnt = J::Learnt::default();
            match job.run(&mut piece, &mut learnt) {
                Ok(()) | Err(Error::Interrupted) => settings.progress.advance(&piece.tally),
                Err(error) => return Err(error),
            }
            Ok((piece.tally, learnt))
        };
        let firsts: Vec<_> = (done..end).step_by(wave.piece as usize).collect();
        let pieces: Vec<_> = firsts.iter().map(|_| Mutex::new(None)).collect();
        for_each(threads.as_ref(), firsts.len(), &|place| {
            run(firsts[place])
                .map(|ran| *pieces[place].lock().expect("it is locked once") = Some(ran))
        })?;
        for (tally, learnt) in pieces.into_iter().flat_map(|ran| ran.into_inner().ok().flatten()) {
            report.cases += tally.cases;
            report.skipped += tally.skipped;
            report.ops_checked += tally.ops;
            findings.receive(tally);
            job.learn(learnt);
        }
        // The cases that gather evidence are long, and the next wave may lose a key in a shorter one.
        if wave.scope != Scope::EveryShard || findings.has_urgent_failures() {
            findings.examine(J::MINIMISES.then(|| job.sizes()))?;
        }
        settings.progress.findings.store(findings.count(), Relaxed);
        done = if wave.scope == Scope::Preparation { done } else { end };
    }
    findings.examine(J::MINIMISES.then(|| job.sizes()))?;
    let mut needs = findings.close(&mut report);
    if J::MINIMISES {
        sort(&mut report.findings);
    }
    needs.extend(job.conclude(&mut report));
    let unmatched = known.unmatched(&report.findings);
    report.notes.extend(unmatched.map(|entry| {
        format!("{entry} is listed as a known failure, and {}.", job.unmatched(entry))
    }));
    verdict::settle(&mut report, needs);
    Ok(report)
}

/// Begins the pieces in their order, so that a run which is cut short has done the first.
fn for_each(
    threads: Option<&rayon::ThreadPool>,
    pieces: usize,
    run: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    match threads {
        None => (0..pieces).try_for_each(run),
        Some(pool) => pool.install(|| (0..pieces).par_bridge().try_for_each(run)),
    }
}

fn sort(findings: &mut [Finding]) {
    let order =
        |finding: &Finding| finding.case.is_black_box().then(|| (finding.kind(), finding.cause()));
    findings.sort_by(|a, b| order(a).cmp(&order(b)).then_with(|| compare(&a.case, &b.case)));
}

/// `None` for one job, which runs on the calling thread.
fn threads(jobs: Option<usize>) -> Result<Option<rayon::ThreadPool>> {
    match jobs {
        Some(1) => Ok(None),
        Some(jobs) if !(1..=MAX_JOBS).contains(&jobs) => {
            Err(Error::Usage(format!("jobs is {jobs}, but must be from 1 to {MAX_JOBS}")))
        }
        _ => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build();
            pool.map(Some).map_err(|cause| Error::Usage(format!("cannot start the jobs: {cause}")))
        }
    }
}
