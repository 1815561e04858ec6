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

use crate::deadline::{Deadline, interrupted};
use crate::error::{Error, Result};
use crate::shrink::compare;
use crate::spec::Size;
use crate::store::{FORMAT, Finding, KnownFailures, Report, without_commands};
use crate::subject::Subject;
use crate::text::{counted, thousands};
use findings::{Due, Findings};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MAX_JOBS: usize = 1024;
/// A fault that loses keys often breaks a lesser law too. So that it is reported as the loss that
/// it is, lesser failures wait for this many cases.
const CASES_BEFORE_LESSER_FAULTS: u64 = 256;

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

    /// `None` for a job that is no search.
    fn case_counts(&self) -> Option<CaseCounts> {
        None
    }

    /// Adds what it has learnt to the report, and says what a pass needs.
    fn conclude(&mut self, report: &mut Report, known: &KnownFailures) -> Vec<Need>;

    /// What to say of an entry in the list of known failures that matched nothing.
    fn unmatched(&self, _entry: &str) -> &'static str {
        "was not found in this run"
    }
}

pub(crate) struct CaseCounts {
    /// A run that time cuts shorter than this is no pass.
    pub needed: u64,
    /// How many a search has when it is given no budget, and how many this one has at most.
    pub usual: u64,
    pub planned: u64,
}

impl CaseCounts {
    /// Says in the report if fewer cases than usual were run, and why.
    fn settle(
        self,
        done: u64,
        asked: Option<u64>,
        has_time_run_out: bool,
        report: &mut Report,
    ) -> Option<Need> {
        let planned = self.planned.min(asked.unwrap_or(u64::MAX));
        let [ran, usual] = [done, self.usual].map(thousands);
        if has_time_run_out && done < self.needed.min(planned) {
            let needed = counted(self.needed.min(planned), "case");
            return Some(Need::new(
                false,
                format!(
                    "Time ran out after {ran} of the {needed} that a pass needs. Allow more time."
                ),
            ));
        } else if has_time_run_out && done < self.usual.min(planned) {
            report.notes.push(format!("Time ran out after {ran} of the usual {usual} cases."));
        } else if planned < self.usual {
            report.notes.push(format!(
                "As asked, it was limited to {} of the usual {usual}.",
                counted(planned, "case")
            ));
        }
        None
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
    /// Its cases depend on what earlier ones reached, so each shard has its own, and they take no numbers either.
    Unnumbered,
}

impl Scope {
    fn is_numbered(self) -> bool {
        matches!(self, Scope::Shared | Scope::EveryShard)
    }
}

/// If an error follows a finding, the report has both. Without a finding there is only the error.
pub(crate) fn run<J: Job>(job: &mut J, subject: &Subject, settings: &Settings) -> Result<Report> {
    settings.check()?;
    let known = KnownFailures::read(settings.known_failures.as_deref(), settings.out.as_deref())?;
    let deadline = Deadline::after(settings.time);
    let mut run = Run {
        job,
        settings,
        deadline,
        threads: threads(settings.jobs)?,
        stops_at_a_failure: settings.fail_fast && known.is_empty(),
        findings: Findings::new(subject, settings, &known, deadline),
        done: 0,
        report: Report {
            format: FORMAT,
            command: J::COMMAND.into(),
            subject: subject.hello.name.clone(),
            subject_args: without_commands(&subject.args),
            replay_args: subject.args.clone(),
            seed: settings.seed,
            shard: settings.shard.name(),
            notes: subject.hello.ignored(),
            ..Report::default()
        },
    };
    let ended = run.all_waves();
    let Run { findings, done, mut report, .. } = run;
    let mut needs = findings.close(&mut report);
    match ended {
        Err(error) if report.findings.is_empty() => return Err(error),
        Err(error) => needs.push(Need::new(false, format!("The run ended in an error: {error}"))),
        Ok(()) => {}
    }
    if J::MINIMISES {
        sort(&mut report.findings);
    }
    needs.extend(job.conclude(&mut report, &known));
    let has_time_run_out = deadline.has_passed() && !interrupted();
    needs.extend(
        job.case_counts()
            .and_then(|counts| counts.settle(done, settings.cases, has_time_run_out, &mut report)),
    );
    let unmatched = known.unmatched(&report.findings);
    report.notes.extend(unmatched.map(|entry| {
        format!("{entry} is listed as a known failure, and {}.", job.unmatched(entry))
    }));
    verdict::settle(&mut report, needs);
    Ok(report)
}

struct Run<'a, J> {
    job: &'a mut J,
    settings: &'a Settings,
    deadline: Deadline,
    threads: Option<rayon_core::ThreadPool>,
    stops_at_a_failure: bool,
    findings: Findings<'a>,
    /// Every case with a lower number has run to its end, or belongs to another shard.
    done: u64,
    report: Report,
}

impl<J: Job> Run<'_, J> {
    fn may_go_on(&self) -> bool {
        !self.deadline.has_passed() && !self.findings.end_the_search()
    }

    fn all_waves(&mut self) -> Result<()> {
        let most = self.settings.cases.unwrap_or(u64::MAX);
        while self.done < most && self.may_go_on() {
            let Some(Wave { cases, piece, scope }) = self.job.next_wave(self.done) else { break };
            let is_numbered = scope.is_numbered();
            let end = if is_numbered { most.min(self.done + cases) } else { self.done + cases };
            let firsts = (self.done..end).step_by(piece as usize);
            let mut left: Vec<_> = firsts.map(|first| first..end.min(first + piece)).collect();
            // A piece stops at a hang, and goes on once the search can steer round it.
            while !left.is_empty() && self.may_go_on() {
                left = self.pieces(&left, scope)?;
                // The cases that gather evidence are long, and the next wave may lose a key in a shorter one.
                if matches!(scope, Scope::Shared | Scope::Unnumbered)
                    || self.findings.has_urgent_failures()
                {
                    self.examine(if self.done < CASES_BEFORE_LESSER_FAULTS {
                        Due::Grave
                    } else {
                        Due::All
                    })?;
                }
            }
            if is_numbered {
                self.done = left.first().map_or(end, |numbers| numbers.start);
            }
        }
        self.examine(Due::All)
    }

    fn examine(&mut self, due: Due) -> Result<()> {
        self.findings.examine(J::MINIMISES.then(|| self.job.sizes()), due)
    }

    /// Runs the pieces side by side, and returns the cases that they have left undone.
    fn pieces(&mut self, pieces: &[Range<u64>], scope: Scope) -> Result<Vec<Range<u64>>> {
        let Run { settings, deadline, stops_at_a_failure, .. } = *self;
        let (job, triggers) = (&*self.job, self.findings.triggers());
        let shard = Some(settings.shard).filter(|_| scope == Scope::Shared);
        let results: Vec<_> = pieces.iter().map(|_| Mutex::new(None)).collect();
        let ended = for_each(self.threads.as_ref(), pieces.len(), &|place| {
            let mut piece =
                Piece::new(pieces[place].clone(), shard, deadline, &triggers, stops_at_a_failure);
            let mut learnt = J::Learnt::default();
            let ran = job.run(&mut piece, &mut learnt);
            settings.progress.advance(&piece.tally);
            let left = if scope.is_numbered() { piece.left(ran.is_ok()) } else { 0..0 };
            *results[place].lock().expect("it is locked once") = Some((piece.tally, learnt, left));
            ran.or_else(Error::unless_interrupted)
        });
        let mut undone = Vec::new();
        for (tally, learnt, left) in
            results.into_iter().flat_map(|ran| ran.into_inner().ok().flatten())
        {
            self.report.cases += tally.cases;
            self.report.skipped += tally.skipped;
            self.report.ops_checked += tally.ops;
            self.findings.receive(tally);
            self.job.learn(learnt);
            undone.extend(Some(left).filter(|left| !left.is_empty()));
        }
        ended.map(|()| undone)
    }
}

/// Begins the pieces in their order, so that a run which is cut short has done the first.
fn for_each(
    threads: Option<&rayon_core::ThreadPool>,
    pieces: usize,
    run: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let ended = taken.take_while(|&piece| piece < pieces).try_for_each(run);
        ended.inspect_err(|_| next.store(pieces, Relaxed))
    };
    match threads {
        None => work(),
        Some(pool) => pool.broadcast(|_| work()).into_iter().collect(),
    }
}

fn sort(findings: &mut [Finding]) {
    let order =
        |finding: &Finding| finding.case.is_black_box().then(|| (finding.kind(), finding.cause()));
    findings.sort_by(|a, b| order(a).cmp(&order(b)).then_with(|| compare(&a.case, &b.case)));
}

/// `None` for one job, which runs on the calling thread.
fn threads(jobs: Option<usize>) -> Result<Option<rayon_core::ThreadPool>> {
    match jobs {
        Some(1) => Ok(None),
        Some(jobs) if !(1..=MAX_JOBS).contains(&jobs) => {
            Err(Error::Usage(format!("jobs is {jobs}, but must be from 1 to {MAX_JOBS}")))
        }
        _ => {
            let pool = rayon_core::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build();
            pool.map(Some).map_err(|cause| Error::Usage(format!("cannot start the jobs: {cause}")))
        }
    }
}
