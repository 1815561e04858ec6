//! What the audit runs for each case of each phase.

use super::{Learnt, Passed, Phase, Search};
use crate::engine::Piece;
use crate::error::Result;
use crate::generate::{Drawn, Move, Program, Sizes};
use crate::jobs::audit::LargeSample;
use crate::jobs::audit::guided::Guided;
use crate::jobs::audit::profile::Profiler;
use crate::judge::{Judge, Ruling, Session};
use crate::spec::{Feature, Verb};

/// A longer case would take up too much of a suite.
const MOST_STEPS_KEPT: usize = 20_000;
const TRIES_TO_OVERLAP: u32 = 3;

impl Search<'_> {
    pub(super) fn survey(
        &self,
        session: &mut Session,
        piece: &mut Piece,
        learnt: &mut Learnt,
    ) -> Result<()> {
        let (sizes, failures, declined) = Sizes::survey(session, self.only)?;
        learnt.sizes = Some(sizes);
        declined.into_iter().for_each(|(size, error)| learnt.summary.note_declined(size, error));
        failures.into_iter().for_each(|failure| piece.fail(failure));
        Ok(())
    }

    fn play(
        &self,
        number: u64,
        drawn: &Drawn,
        session: &mut Session,
        learnt: &mut Learnt,
    ) -> Result<Ruling> {
        let (Drawn { scenario, program, shape }, prepared) =
            (drawn, self.prepared.as_ref().expect("it has drawn"));
        // What became of each shape is wanted even once one is known to be lost.
        let shape = shape.clone().filter(|_| session.hello.pairing.is_some());
        session.avoided.retain(|_| shape.is_none());
        let (before, mut tries) = (learnt.summary.reach.threads, 1);
        let mut ruling = prepared.referee().rule_on(program, session, &mut learnt.summary)?;
        // Threads that have only taken turns have shown little, so on a busy machine they run again.
        while program.moves.contains(&Move::Threads)
            && matches!(ruling, Ruling::Pass)
            && learnt.summary.reach.threads.overlapped == before.overlapped
            && tries < TRIES_TO_OVERLAP
        {
            (learnt.summary.reach.threads, tries) = (before, tries + 1);
            ruling = prepared.referee().rule_on(program, session, &mut learnt.summary)?;
        }
        shape.into_iter().for_each(|shape| learnt.summary.note_fate(shape, &ruling));
        let case = session.played().0;
        let is_worth_keeping = !program.has_threads()
            && !case.uses(Verb::Damage)
            && case.steps.len() <= MOST_STEPS_KEPT;
        if matches!(ruling, Ruling::Pass) && self.passed.is_some() && is_worth_keeping {
            let (case, refused, is_evidence) =
                (case.clone(), session.refused().into(), number < prepared.sequence.evidence);
            learnt.passed.push(Passed {
                scenario,
                program: Some(program.clone()),
                case,
                outcomes: session.played().1.into(),
                refused,
                is_evidence,
            });
        }
        Ok(ruling)
    }

    /// Runs the case with this number. `None` if it is left out.
    pub(super) fn run_case(
        &self,
        number: u64,
        piece: &Piece,
        session: &mut Session,
        learnt: &mut Learnt,
    ) -> Option<Ran> {
        let prepared = self.prepared.as_ref()?;
        let (before, mut program, mut other_ops) = (session.ops(), None, 0);
        session.avoided = piece.to_avoid(number);
        let (scenario, ruling) = match self.phase {
            Phase::Survey => return None,
            Phase::Experiment(which) => {
                session.avoided.clear();
                let design = learnt.design.insert(self.design.clone());
                ("profile", Profiler::run(which, session, &prepared.sizes, self.seed, design))
            }
            Phase::Guided { first } => {
                // A record of coverage stays in its process.
                session.avoided.push(Feature::Uses(Verb::Restart));
                let mut guided = Guided {
                    prepared,
                    corpus: &self.corpus,
                    additions: &mut learnt.corpus,
                    summary: &mut learnt.summary,
                };
                let played =
                    guided.play(self.corpus.played + number - first, self.guided_seed, session);
                (
                    "guided",
                    played.map(|(played, ruling)| {
                        program = Some(played);
                        ruling
                    }),
                )
            }
            Phase::Sequence => {
                match prepared.sequence.draw(number, self.seed, session.hello, &prepared.sizes) {
                    Drawn { scenario, .. } if self.summary.is_too_slow(scenario) => return None,
                    Drawn { scenario, program, .. } if program.is_the_large_sample() => {
                        if self.only.is_some() || self.summary.has_crawled() {
                            return None;
                        }
                        let mut sample =
                            LargeSample::new(self.subject, self.tolerance, piece.deadline);
                        let ruling = sample.take(program.seed as u32);
                        learnt.summary.reach.rates.extend(sample.rate.take());
                        other_ops = sample.ops();
                        (scenario, ruling)
                    }
                    drawn => {
                        let ruling = self.play(number, &drawn, session, learnt);
                        program = Some(drawn.program);
                        (drawn.scenario, ruling)
                    }
                }
            }
        };
        Some(Ran { scenario, program, ruling, ops: session.ops() - before + other_ops })
    }
}

pub(super) struct Ran {
    pub scenario: &'static str,
    pub program: Option<Program>,
    pub ruling: Result<Ruling>,
    pub ops: u64,
}
