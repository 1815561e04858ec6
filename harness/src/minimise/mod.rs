//! Makes a failing case as simple as it will go, without leaving its class of failure.
//!
//! Cases are in a total order: by length, then size, then verbs, then keys. Every pass moves down
//! that order, and the passes repeat until none does. So different seeds tend to meet at one case.

mod items;
mod ops;
mod shape;

use crate::case::{Case, Op};
use crate::error::{Error, Result};
use crate::judge::{Failure, Judge, Ruling};
use crate::record::Kind;
use crate::run::interrupted;
use crate::subject::Pace;
use std::cmp::Ordering;

/// What a run costs beyond its ops, in ops.
const RUN_COST: u64 = 10;

/// How hard to try. It is counted in ops, never in time, so that the result can be repeated.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub ops: u64,
    /// The subject has randomness that the case does not seed, so one run proves little.
    pub unsteady: bool,
}

/// Why the minimiser stops early.
enum Quit {
    Spent,
    Error(Error),
}

type Pass<T = ()> = Result<T, Quit>;

struct Minimiser<'a> {
    judge: &'a mut dyn Judge,
    best: Failure,
    effort: Effort,
    improvements: u64,
    /// The subject did not take the last candidate's size.
    declined: bool,
}

pub(crate) fn minimise(judge: &mut dyn Judge, failure: Failure, effort: Effort) -> Result<Failure> {
    let ends_the_process = matches!(failure.class.kind(), Kind::Hang | Kind::Memory);
    judge.set_pace(if ends_the_process { Pace::Stepwise } else { Pace::Batches });
    let mut minimiser =
        Minimiser { judge, best: failure, effort, improvements: 0, declined: false };
    match minimiser.run() {
        Ok(()) | Err(Quit::Spent | Quit::Error(Error::Interrupted)) => Ok(minimiser.best),
        Err(Quit::Error(error)) => Err(error),
    }
}

/// `Less` means simpler.
pub(crate) fn compare(a: &Case, b: &Case) -> Ordering {
    let verbs = |case| Case::ops(case).map(Op::verb);
    let keys = |case| Case::ops(case).flat_map(Op::keys);
    let merged = |case: &Case| {
        case.steps.iter().map(|step| step.op.keys().len().saturating_sub(1)).sum::<usize>()
    };
    (a.length().cmp(&b.length()))
        .then_with(|| merged(a).cmp(&merged(b)))
        .then_with(|| a.setup.size.rank().cmp(&b.setup.size.rank()))
        .then_with(|| verbs(a).cmp(verbs(b)))
        .then_with(|| keys(a).cmp(keys(b)))
        .then_with(|| a.setup.seed.cmp(&b.setup.seed))
}

impl Minimiser<'_> {
    fn run(&mut self) -> Pass {
        let passes: &[fn(&mut Self) -> Pass] = &[
            Self::focus,
            Self::drop_keys,
            Self::drop_steps,
            Self::shrink_shape,
            Self::reduce_repeats,
            Self::merge_keys,
            Self::reorder,
            Self::try_small_shapes,
            Self::lower_items,
        ];
        let mut idle = 0;
        for pass in passes.iter().cycle() {
            let before = self.improvements;
            pass(self)?;
            idle = if self.improvements == before { idle + 1 } else { 0 };
            if idle == passes.len() {
                break;
            }
        }
        Ok(())
    }

    fn case(&self) -> &Case {
        &self.best.case
    }

    /// Keeps the candidate if it fails in the same way and is simpler.
    fn attempt(&mut self, candidate: Case) -> Pass<bool> {
        self.declined = false;
        if compare(&candidate, self.case()).is_ge() {
            return Ok(false);
        }
        let Some(failure) = self.fails(&candidate)? else { return Ok(false) };
        // Luck must not lead to a case that hardly ever fails.
        if self.effort.unsteady && !self.fails_again(&failure.case)? {
            return Ok(false);
        }
        let simpler = compare(&failure.case, self.case()).is_lt();
        if simpler {
            self.best = failure;
            self.improvements += 1;
        }
        Ok(simpler)
    }

    /// Stops at the first candidate that is kept.
    fn attempt_any(&mut self, candidates: impl IntoIterator<Item = Case>) -> Pass<bool> {
        for candidate in candidates {
            if self.attempt(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fails(&mut self, case: &Case) -> Pass<Option<Failure>> {
        if self.effort.ops == 0 || interrupted() {
            return Err(Quit::Spent);
        }
        let before = self.judge.ops();
        let ruling = self.judge.judge(case).map_err(Quit::Error)?;
        self.declined = matches!(ruling, Ruling::Declined);
        let failure = ruling.failure();
        let wait = match failure.as_ref().map(|failure| failure.class.kind()) {
            Some(Kind::Hang | Kind::Memory) => 20_000,
            _ => 0,
        };
        let cost =
            self.judge.ops() - before + RUN_COST + case.setup.size.rank().0 as u64 / 256 + wait;
        self.effort.ops = self.effort.ops.saturating_sub(cost);
        Ok(failure.filter(|failure| failure.class == self.best.class))
    }

    /// Three failures before five passes.
    fn fails_again(&mut self, case: &Case) -> Pass<bool> {
        let (mut failed, mut passed) = (0, 0);
        while failed < 3 && passed < 5 {
            *if self.fails(case)?.is_some() { &mut failed } else { &mut passed } += 1;
        }
        Ok(failed == 3)
    }

    /// Looks for the lowest value from `low` that works, given that `high` does.
    fn bisect(
        &mut self,
        mut low: u64,
        mut high: u64,
        mut works: impl FnMut(&mut Self, u64) -> Pass<bool>,
    ) -> Pass {
        // Most values go all the way down or not at all.
        if low >= high || works(self, low)? || high - 1 == low {
            return Ok(());
        }
        if !works(self, high - 1)? && (high - 2 == low || !works(self, low.midpoint(high))?) {
            return Ok(());
        }
        high -= 1;
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if works(self, middle)? { &mut high } else { &mut low } = middle;
        }
        Ok(())
    }
}
