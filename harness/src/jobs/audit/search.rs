//! The audit as a job: a survey of sizes, the profile, the evidence for a pass, and then the search.

mod cases;

use super::guided::Corpus;
use super::prepared::Prepared;
use super::profile::{Design, EXPERIMENTS};
use super::scope::describe;
use super::summary::Summary;
use crate::engine::{CaseCounts, Job, Need, Piece, Scope, Settings, Wave};
use crate::error::Result;
use crate::generate::{Program, Sequence, Sizes};
use crate::judge::Session;
use crate::spec::{Case, Laws, OracleRules, Outcome, Size, Verb};
use crate::store::{KnownFailures, Report};
use crate::subject::Subject;
use cases::Ran;
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Waves grow from the first size to the second, so that the search soon steers round a plain fault.
const FIRST_WAVE: u64 = 32;
const LARGEST_WAVE: u64 = 512;
const SHORT_CASES_IN_A_PIECE: u64 = 16;
/// A wave with more long cases than this gives each of its cases a piece.
const FEW_LONG_CASES: usize = 2;
/// The guided search gets this share of a budget of time.
const SHARE_WITH_COVERAGE: f64 = 0.5;
const SHARE_WITHOUT_COVERAGE: f64 = 0.25;
/// A suite is picked from the first so many cases that pass, so a long search needs no more memory.
const MOST_CASES_KEPT: usize = 10_000;

pub(crate) struct Search<'a> {
    subject: &'a Subject,
    seed: u64,
    tolerance: Option<f64>,
    /// The size that the user named.
    only: Option<Size>,
    /// The rules that the user has named for the oracle, in place of those that the profile finds.
    pub oracle: Option<OracleRules>,
    extent: Extent,
    phase: Phase,
    /// `None` until the sizes have been surveyed.
    prepared: Option<Prepared>,
    design: Design,
    summary: Summary,
    corpus: Corpus,
    /// Each shard has its own.
    guided_seed: u64,
    guided_wave: u64,
    /// When the run began, when the last wave did, and how much of the time so far was guided.
    start: Instant,
    wave_start: Instant,
    guided_time: Duration,
    /// If it is `Some`, the cases that pass are kept here.
    pub passed: Option<Vec<Passed>>,
}

pub(crate) struct Passed {
    pub scenario: &'static str,
    pub program: Option<Program>,
    pub case: Case,
    pub outcomes: Vec<Outcome>,
    pub refused: Vec<u64>,
    /// It gathers what a pass needs.
    pub is_evidence: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    ProfileAlone,
    Quick,
    OneRound,
    Endless,
    /// It goes on until the time is up, and part of it is guided.
    Timed,
}

/// What the wave that is running does.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Survey,
    Experiment(usize),
    Sequence,
    /// With the number that the engine gives its first case.
    Guided {
        first: u64,
    },
}

#[derive(Default)]
pub(crate) struct Learnt {
    sizes: Option<Sizes>,
    design: Option<Design>,
    summary: Summary,
    passed: Vec<Passed>,
    corpus: Corpus,
}

impl<'a> Search<'a> {
    pub fn new(
        subject: &'a Subject,
        settings: &Settings,
        only: Option<Size>,
        extent: Extent,
    ) -> Self {
        Search {
            subject,
            seed: settings.seed,
            tolerance: settings.tolerance,
            only,
            oracle: None,
            extent,
            phase: Phase::Survey,
            prepared: None,
            design: Design::default(),
            summary: Summary::default(),
            corpus: Corpus::default(),
            guided_seed: xxh3_64_with_seed(
                settings.shard.name().unwrap_or_default().as_bytes(),
                settings.seed,
            ),
            guided_wave: SHORT_CASES_IN_A_PIECE
                * 2
                * settings.jobs.unwrap_or_else(rayon_core::current_num_threads) as u64,
            start: Instant::now(),
            wave_start: Instant::now(),
            guided_time: Duration::ZERO,
            passed: None,
        }
    }

    /// `None` until the sizes have been surveyed.
    pub fn prepared(&self) -> Option<&Prepared> {
        self.prepared.as_ref()
    }

    pub(super) fn into_prepared(self) -> Option<Prepared> {
        self.prepared
    }

    /// Under a budget of time, the guided search gets its share of it once the quick audit is over.
    fn is_guidance_due(&self, done: u64, sequence: &Sequence) -> bool {
        let share = if self.subject.hello.has(Verb::Coverage) {
            SHARE_WITH_COVERAGE
        } else {
            SHARE_WITHOUT_COVERAGE
        };
        self.extent == Extent::Timed
            && done >= sequence.quick
            && self.guided_time < self.start.elapsed().mul_f64(share)
    }

    fn end_of(&self, sequence: &Sequence) -> u64 {
        match self.extent {
            Extent::ProfileAlone => 0,
            Extent::Quick => sequence.quick,
            Extent::OneRound => sequence.round(),
            Extent::Endless | Extent::Timed => u64::MAX,
        }
    }

    fn wave_of(&self, sequence: &Sequence, done: u64) -> Option<Wave> {
        let end = self.end_of(sequence);
        if done < sequence.evidence.min(end) {
            return Some(Wave {
                cases: sequence.evidence - done,
                piece: 1,
                scope: Scope::EveryShard,
            });
        }
        // The quick audit ends with a wave, so that it finds what the start of a longer one does.
        let end = if done < sequence.quick { end.min(sequence.quick) } else { end };
        let has_threads = sequence.has_threads(done);
        let numbers = (done..end).take(done.clamp(FIRST_WAVE, LARGEST_WAVE) as usize);
        let numbers = numbers.take_while(|&number| sequence.has_threads(number) == has_threads);
        let long_cases = numbers.clone().filter(|&number| sequence.is_long(number)).count();
        let cases = numbers.count() as u64;
        let piece = match (has_threads, long_cases > FEW_LONG_CASES) {
            (true, _) => cases,
            (false, true) => 1,
            (false, false) => SHORT_CASES_IN_A_PIECE,
        };
        (cases > 0).then_some(Wave { cases, piece, scope: Scope::Shared })
    }
}

impl Job for Search<'_> {
    const COMMAND: &'static str = "audit";
    type Learnt = Learnt;

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        let preparation = Some(Wave { cases: 1, piece: 1, scope: Scope::Preparation });
        let Some(Prepared { sequence, .. }) = &self.prepared else { return preparation };
        let last_wave = std::mem::replace(&mut self.wave_start, Instant::now()).elapsed();
        self.guided_time +=
            if let Phase::Guided { .. } = self.phase { last_wave } else { Duration::ZERO };
        // A pair has no profile of its own.
        let experiments = if self.subject.hello.pairing.is_some() { 0 } else { EXPERIMENTS.len() };
        self.phase = match self.phase {
            Phase::Survey if experiments > 0 => Phase::Experiment(0),
            Phase::Experiment(last) if last + 1 < experiments => Phase::Experiment(last + 1),
            _ if self.is_guidance_due(done, sequence) => Phase::Guided { first: done },
            _ => Phase::Sequence,
        };
        match self.phase {
            Phase::Sequence => self.wave_of(sequence, done),
            Phase::Guided { .. } => Some(Wave {
                cases: self.guided_wave,
                piece: SHORT_CASES_IN_A_PIECE,
                scope: Scope::Unnumbered,
            }),
            _ => preparation,
        }
    }

    fn run(&self, piece: &mut Piece, learnt: &mut Learnt) -> Result<()> {
        let mut session = Session::new(self.subject);
        (session.deadline, session.size_is_named) = (Some(piece.deadline), self.only.is_some());
        if self.prepared.is_none() {
            return self.survey(&mut session, piece, learnt);
        }
        while let Some(number) = piece.next() {
            let Some(Ran { scenario, program, ruling, ops }) =
                self.run_case(number, piece, &mut session, learnt)
            else {
                continue;
            };
            piece.count_ops(ops);
            learnt.summary.count(scenario, ruling.is_ok(), ops, session.went_through);
            match self.phase {
                Phase::Experiment(_) => {
                    ruling?.failures().into_iter().for_each(|failure| piece.fail(failure))
                }
                _ => piece.record_played(ruling?, program),
            }
        }
        Ok(())
    }

    fn learn(&mut self, mut learnt: Learnt) {
        if let Some(passed) = &mut self.passed {
            passed.append(&mut learnt.passed);
            passed.truncate(MOST_CASES_KEPT);
        }
        if let Some(sizes) = learnt.sizes {
            let sequence = Sequence::new(&self.subject.hello, &sizes);
            self.prepared = Some(Prepared { sizes, sequence, laws: Laws::default() });
        }
        if let Some(design) = learnt.design {
            self.design = design;
        }
        if let Some(Prepared { laws, .. }) = &mut self.prepared {
            *laws = Laws {
                tolerance: self.tolerance,
                oracle: self.oracle.or(self.design.laws.oracle),
                ..self.design.laws
            };
        }
        self.summary.extend(learnt.summary);
        self.corpus.extend(learnt.corpus);
    }

    fn sizes(&self) -> &[Size] {
        self.prepared.as_ref().map_or(&[], |prepared| prepared.sizes.round())
    }

    fn case_counts(&self) -> Option<CaseCounts> {
        let sequence = &self.prepared.as_ref()?.sequence;
        Some(CaseCounts {
            needed: sequence.quick,
            usual: sequence.round(),
            planned: self.end_of(sequence),
        })
    }

    fn conclude(&mut self, report: &mut Report, _: &KnownFailures) -> Vec<Need> {
        let (hello, summary) = (&self.subject.hello, std::mem::take(&mut self.summary));
        let Some(Prepared { sizes, sequence, laws }) = &self.prepared else {
            return vec![Need::new(
                false,
                "Time ran out, or the run was stopped, before a filter was tested.",
            )];
        };
        let mut needs = summary.needs(hello, sizes.round(), sequence, report);
        let was_compared = summary.reach.matched_the_oracle;
        needs.extend(self.oracle.map(|_| {
            Need::new(was_compared, "The oracle could follow no case with a key to its end.")
        }));
        describe(
            summary,
            Design { laws: *laws, ..self.design.clone() },
            hello,
            sizes.round(),
            report,
        );
        self.corpus.describe(report);
        needs
    }
}
