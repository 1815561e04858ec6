//! The audit as a job: a survey of sizes, the evidence for a pass, the profile, and then the search.

use super::coverage::Coverage;
use super::profile::{EXPERIMENTS, Profiler};
use crate::engine::{Job, Need, Piece, Scope, Settings, Wave};
use crate::error::Result;
use crate::generate::{Plan, Planned, Reach, Sizes};
use crate::judge::{Class, Detail, Failure, Held, Judge, Ruling, confirm_on_fresh_keys};
use crate::spec::{Case, Size, Verb};
use crate::store::KnownFailures;
use crate::store::Report;
use crate::subject::Subject;
use crate::triage::{Counting, Experiments};
use bloomcheck_oracle::Overflow;
use fastrand::Rng;

/// Waves grow from the first size to the second, so that the search soon steers round a plain fault.
const WAVES: (u64, u64) = (32, 512);
/// A longer case would take up too much of a suite.
const MOST_STEPS_KEPT: usize = 20_000;
/// A suite is picked from the first so many cases that pass, so a long search needs no more memory.
const MOST_CASES_KEPT: usize = 10_000;
const SHORT_CASES_IN_A_PIECE: u64 = 16;

pub(crate) struct Search<'a> {
    subject: &'a Subject,
    seed: u64,
    tolerance: Option<f64>,
    /// The size that the user named.
    only: Option<Size>,
    extent: Extent,
    evidence: Vec<Planned>,
    /// `None` until they have been surveyed.
    sizes: Option<(Sizes, Plan)>,
    coverage: Coverage,
    /// If it is `Some`, the cases that pass are kept here.
    pub passed: Option<Vec<Passed>>,
}

pub(crate) struct Passed {
    pub scenario: &'static str,
    pub case: Case,
    pub refused: Vec<u64>,
    /// It gathers what a pass needs.
    pub is_evidence: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    ProfileAlone,
    OneRound,
    Endless,
}

enum Work {
    Case(Planned),
    Experiment(usize),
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
            extent,
            evidence: Plan::evidence(&subject.hello),
            sizes: None,
            coverage: Coverage::default(),
            passed: None,
        }
    }

    pub fn surveyed(&self) -> Option<&Sizes> {
        self.sizes.as_ref().map(|(sizes, _)| sizes)
    }

    /// The evidence that every shard gathers.
    fn evidence(&self) -> u64 {
        if self.extent == Extent::ProfileAlone { 0 } else { self.evidence.len() as u64 }
    }

    fn opening(&self) -> u64 {
        // A pair has no profile of its own.
        self.evidence()
            + if self.subject.hello.pairing.is_some() { 0 } else { EXPERIMENTS.len() as u64 }
    }

    fn work(&self, plan: &Plan, number: u64) -> Work {
        match (number.checked_sub(self.evidence()), number.checked_sub(self.opening())) {
            (None, _) => Work::Case(self.evidence[number as usize]),
            (Some(experiment), None) => Work::Experiment(experiment as usize),
            (_, Some(number)) => Work::Case(plan.case(number)),
        }
    }

    fn play(
        &self,
        case: Planned,
        number: u64,
        held: &mut Held,
        sizes: &Sizes,
        learnt: &mut Coverage,
    ) -> Result<Ruling> {
        let rng =
            Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed));
        let play = |held: &mut Held, luck, reach: &mut Reach| {
            let played = case.play(held, sizes, self.tolerance, rng.clone(), luck, reach);
            held.finish(played)
        };
        let failures = match play(held, 0, &mut learnt.reach)? {
            Ruling::Fail(failures) => failures,
            Ruling::Pass
                if self.passed.is_some()
                    && !case.has_threads()
                    && held.played().0.steps.len() <= MOST_STEPS_KEPT =>
            {
                let (scenario, is_evidence) = (case.scenario(), number < self.evidence());
                let (case, refused) = (held.played().0.clone(), held.refused().into());
                learnt.passed.push(Passed { scenario, case, refused, is_evidence });
                return Ok(Ruling::Pass);
            }
            ruling => return Ok(ruling),
        };
        let (doubtful, mut failures): (Vec<_>, Vec<_>) =
            failures.into_iter().partition(|f| f.class.is_statistical());
        let mut classes = Vec::new();
        for suspect in doubtful {
            if classes.contains(&suspect.class) {
                continue;
            }
            classes.push(suspect.class.clone());
            let keys = suspect.case.setup.size.capacity();
            let fresh = |luck| Ok(play(held, luck, &mut Reach::default())?.failures());
            match confirm_on_fresh_keys(&suspect.class, keys, fresh)? {
                None => learnt.note(format!(
                    "One filter was unlucky, and others of its size were not: {}.",
                    suspect.summary()
                )),
                Some(failure) if is_for_narrow_counters(&failure, held)? => learnt.note(
                    "Sticky counters of 2 bits fill up under churn, so false positives were judged only when fresh.".into(),
                ),
                Some(failure) => failures.push(failure),
            }
        }
        Ok(if failures.is_empty() { Ruling::Pass } else { Ruling::Fail(failures) })
    }
}

/// Counters of two bits stick at 3, so ordinary churn fills them for good. That is how they are meant to work.
fn is_for_narrow_counters(failure: &Failure, held: &mut Held) -> Result<bool> {
    let is_after_churn = matches!((&failure.class, &failure.detail), (Class::FalsePositives, Detail::Rate(rate)) if rate.churned);
    held.avoided.clear();
    Ok(is_after_churn
        && held.hello.duplicates
        && held.hello.has(Verb::Remove)
        && Experiments::new(held).counting(failure.case.setup.size, 2)?
            == Counting::Counters(2, Overflow::Sticky))
}

impl Job for Search<'_> {
    const COMMAND: &'static str = "audit";
    type Learnt = (Option<Sizes>, Coverage);

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        let Some((_, plan)) = &self.sizes else {
            return Some(Wave { cases: 1, piece: 1, scope: Scope::Preparation });
        };
        let Some(searched) = done.checked_sub(self.opening()) else {
            return Some(Wave { cases: self.opening(), piece: 1, scope: Scope::EveryShard });
        };
        let end = match self.extent {
            Extent::ProfileAlone => 0,
            Extent::OneRound => plan.round(),
            Extent::Endless => u64::MAX,
        };
        let numbers = (searched..end).take(searched.clamp(WAVES.0, WAVES.1) as usize);
        let has_threads = plan.case(searched).has_threads();
        let numbers = numbers.take_while(|&number| plan.case(number).has_threads() == has_threads);
        let long = numbers.clone().filter(|&number| plan.case(number).is_long()).count() as u64;
        let (cases, scope) = (numbers.count() as u64, Scope::Shared);
        (cases > 0).then_some(Wave {
            cases,
            piece: if has_threads {
                cases
            } else if long > 2 {
                1
            } else {
                SHORT_CASES_IN_A_PIECE
            },
            scope,
        })
    }

    fn run(&self, piece: &mut Piece, (surveyed, learnt): &mut Self::Learnt) -> Result<()> {
        let mut held = Held::new(self.subject);
        (held.deadline, held.size_is_named) = (Some(piece.deadline), self.only.is_some());
        let Some((sizes, plan)) = &self.sizes else {
            let (sizes, failures) = Sizes::survey(&mut held, self.only)?;
            *surveyed = Some(sizes);
            failures.into_iter().for_each(|failure| piece.fail(failure));
            return Ok(());
        };
        while let Some(number) = piece.next() {
            let before = held.ops();
            held.avoided = piece.to_avoid(number);
            let (scenario, ruling) = match self.work(plan, number) {
                Work::Case(case) if self.coverage.is_too_slow(case.scenario()) => continue,
                Work::Case(case) => {
                    // What became of each shape is wanted even once one is known to be lost.
                    held.avoided.retain(|_| case.shape().is_none());
                    let ruling = self.play(case, number, &mut held, sizes, learnt);
                    if let (Some(shape), Ok(ruling)) = (case.shape(), &ruling) {
                        learnt.note_fate(shape.name(held.hello.takes_text()), ruling);
                    }
                    (case.scenario(), ruling)
                }
                Work::Experiment(which) => {
                    ("profile", Profiler::run(which, &mut held, sizes, self.seed, learnt))
                }
            };
            piece.count_ops(held.ops() - before);
            learnt.count(scenario, ruling.is_ok(), held.ops() - before, held.went_through);
            piece.record(ruling?);
        }
        Ok(())
    }

    fn learn(&mut self, (surveyed, mut learnt): Self::Learnt) {
        if let Some(passed) = &mut self.passed {
            passed.append(&mut learnt.passed);
            passed.truncate(MOST_CASES_KEPT);
        }
        if let Some(sizes) = surveyed {
            let plan = Plan::new(&self.subject.hello, &sizes);
            self.sizes = Some((sizes, plan));
        }
        self.coverage.extend(learnt);
    }

    fn sizes(&self) -> &[Size] {
        self.sizes.as_ref().map_or(&[], |(sizes, _)| sizes.all())
    }

    fn usual_cases(&self) -> Option<u64> {
        let searched = self.sizes.as_ref().filter(|_| self.extent != Extent::ProfileAlone);
        Some(self.opening() + searched.map_or(0, |(_, plan)| plan.round()))
    }

    fn conclude(&mut self, report: &mut Report, _: &KnownFailures) -> Vec<Need> {
        let needs = self.coverage.needs(&self.subject.hello, self.sizes(), report);
        std::mem::take(&mut self.coverage).describe(&self.subject.hello, self.sizes(), report);
        needs
    }
}
