//! Makes a failing case as simple as it will go, without leaving its class of failure.
//!
//! Cases are in a total order: by length, then size, then verbs, then keys. Every pass moves down
//! that order, and the passes repeat until none does. So different seeds tend to meet at one case.

mod filters;
mod items;
mod keys;
mod ops;
mod reroll;
mod shape;
mod size;

pub(crate) use reroll::without_lookups;

use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::judge::{Failure, Judge, Ruling};
use crate::spec::{Case, Kind, Op, Size, Takes, Verb};
use crate::subject::Pace;
use std::cmp::Ordering;

/// What a run costs beyond its ops, in ops.
const RUN_COST: u64 = 10;
/// Making a filter, and each op on the whole of it, costs an op for each so many keys of its capacity.
const KEYS_TO_AN_OP: u64 = 256;
/// The cost of a run that starts threads and has them meet.
const THREADS_COST: u64 = 2000;
/// The same, for a run that waits for a hang or fills the memory.
const WAIT_COST: u64 = 25_000;
/// An unsteady subject's case is dependable if it fails this many times before it passes this many.
const DEPENDABLE: (u32, u32) = (10, 7);
/// Until one is, this many failures are enough. So they are for a case that is too long to run often.
const OFTEN_ENOUGH: u32 = 3;
const LONG_CASE: u64 = 2000;

/// How hard to try. It is counted in ops, so that the result can be repeated if time does not run out.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub ops: u64,
    /// The subject has randomness that the case does not seed, so one run proves little.
    pub unsteady: bool,
    pub deadline: Deadline,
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
    /// The sizes that a black box's case may move to, the simplest first.
    sizes: &'a [Size],
    improvements: u64,
    /// The subject did not take the last candidate's size.
    declined: bool,
    /// An unsteady subject's case has been seen to fail most of the time.
    is_dependable: bool,
}

/// For a case that the oracle judges.
pub(crate) fn minimise(judge: &mut dyn Judge, failure: Failure, effort: Effort) -> Result<Failure> {
    Minimiser::new(judge, failure, effort, &[]).run(&[
        Minimiser::focus,
        Minimiser::leave_large_shape,
        Minimiser::drop_keys,
        Minimiser::drop_steps,
        Minimiser::shrink_shape,
        Minimiser::reduce_repeats,
        Minimiser::merge_keys,
        Minimiser::reorder,
        Minimiser::shift_repeats,
        Minimiser::try_small_shapes,
        Minimiser::lower_items,
        Minimiser::try_one_op_fewer,
    ])
}

/// For a black box's case. It only takes away, which is quick and enough to tell the cause.
pub(crate) fn trim(judge: &mut dyn Judge, failure: Failure, effort: Effort) -> Result<Failure> {
    Minimiser::new(judge, failure, effort, &[]).run(&[
        Minimiser::drop_lookups,
        Minimiser::focus,
        Minimiser::drop_keys,
        Minimiser::reduce_repeats,
        Minimiser::drop_steps,
        Minimiser::shorten_lists,
        Minimiser::merge_keys,
    ])
}

/// For a black box's case that has been trimmed. It also tries other keys, seeds and `sizes`.
pub(crate) fn polish(
    judge: &mut dyn Judge,
    failure: Failure,
    effort: Effort,
    sizes: &[Size],
) -> Result<Failure> {
    // The search for luck can use up any effort, so some is kept for tidying what it finds.
    let tidy: &[fn(&mut Minimiser) -> Pass] = &[
        |this| this.hasten_growth(),
        |this| this.drop_lookups(),
        |this| this.drop_keys(),
        |this| this.reduce_repeats(),
        |this| this.drop_steps(),
        |this| this.shorten_lists(),
        |this| this.use_plain_adds(),
        |this| this.regroup_filters(),
        |this| this.merge_keys(),
        |this| this.reorder(),
        |this| this.try_round_sizes(),
        |this| this.lower_the_rate_and_capacity(),
    ];
    let share = |tenths| Effort { ops: effort.ops / 10 * tenths, ..effort };
    let search = [tidy, &[|this| this.redraw_shorter()]].concat();
    let shortest = Minimiser::new(judge, failure, share(9), sizes).run(&search)?;
    Minimiser::new(judge, shortest, share(1), sizes).run(&[
        Minimiser::plain_keys,
        Minimiser::use_the_first_type_of_key,
        Minimiser::simplify_text,
        Minimiser::reorder,
    ])
}

/// `Less` means simpler.
pub(crate) fn compare(a: &Case, b: &Case) -> Ordering {
    let verbs = |case| Case::ops(case).map(Op::verb);
    let keys = |case| Case::ops(case).flat_map(Op::keys);
    let numbers = |case| {
        Case::ops(case)
            .filter_map(|op| if let Op::Numbered(_, number) = op { Some(*number) } else { None })
    };
    // Each key of a list counts as an op, so that plain adds are simpler than a list of the same keys.
    let length = |case: &Case| {
        let lists = case.steps.iter().filter(|step| step.op.verb().row().takes == Takes::Keys);
        let listed = lists.map(|step| step.op.keys().len() as u64 * u64::from(step.times));
        case.length() + listed.sum::<u64>()
    };
    // A reader can work out where the oracle's items meet, but not where a black box's keys do.
    let unrelated_keys = |case: &Case| case.setup.seed.map(|_| case.keys().len());
    // A black box's fault tells more at a size that is in use, however short its case is at another.
    // A static filter's capacity is only the length of its list.
    let oddness = |case: &Case| {
        let size = case.setup.size;
        let size = if case.uses(Verb::Build) { size.with_capacity(usize::MAX) } else { size };
        case.setup.seed.map(|_| size.oddness())
    };
    (oddness(a).cmp(&oddness(b)))
        .then_with(|| length(a).cmp(&length(b)))
        .then_with(|| a.setup.keys.is_some().cmp(&b.setup.keys.is_some()))
        .then_with(|| unrelated_keys(a).cmp(&unrelated_keys(b)))
        .then_with(|| a.setup.size.rank().cmp(&b.setup.size.rank()))
        .then_with(|| verbs(a).cmp(verbs(b)))
        .then_with(|| keys(a).cmp(keys(b)))
        .then_with(|| numbers(a).cmp(numbers(b)))
        .then_with(|| a.setup.seed.cmp(&b.setup.seed))
}

impl<'a> Minimiser<'a> {
    fn new(judge: &'a mut dyn Judge, best: Failure, effort: Effort, sizes: &'a [Size]) -> Self {
        judge.driver().set_pace(if best.class.kind().is_costly() {
            Pace::Stepwise
        } else {
            Pace::Batches
        });
        Minimiser {
            judge,
            best,
            effort,
            sizes,
            improvements: 0,
            declined: false,
            is_dependable: false,
        }
    }

    fn run(mut self, passes: &[fn(&mut Self) -> Pass]) -> Result<Failure> {
        match self.repeat(passes) {
            Ok(()) | Err(Quit::Spent | Quit::Error(Error::Interrupted)) => Ok(self.best),
            Err(Quit::Error(error)) => Err(error),
        }
    }

    fn repeat(&mut self, passes: &[fn(&mut Self) -> Pass]) -> Pass {
        if self.effort.unsteady && self.case().length() <= LONG_CASE {
            self.fails_as_often(&self.case().clone())?;
        }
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
        if self.effort.unsteady && !self.fails_as_often(&failure.case)? {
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
        if self.effort.ops == 0 || self.effort.deadline.has_passed() {
            return Err(Quit::Spent);
        }
        let before = self.judge.ops();
        let ruling = self.judge.judge(case).map_err(Quit::Error)?;
        self.declined = matches!(ruling, Ruling::Declined);
        let failures = ruling.failures();
        let hung = failures.iter().any(|failure| failure.class.kind().is_costly());
        // A case that stays just under the memory cap is as slow as one that passes it.
        let wait = if hung || self.best.class.kind() == Kind::Memory { WAIT_COST } else { 0 };
        let run = if case.uses(Verb::Parallel) { THREADS_COST } else { RUN_COST };
        let whole_ops = 1 + case.steps.iter().filter(|step| step.op.key().is_none()).count();
        let tables = (whole_ops * case.setup.size.rank().0) as u64 / KEYS_TO_AN_OP;
        let cost = self.judge.ops() - before + run + tables + wait;
        self.effort.ops = self.effort.ops.saturating_sub(cost);
        Ok(failures.into_iter().find(|failure| self.best.class.may_become(&failure.class)))
    }

    /// Whether it fails often enough to keep. Once a case fails most of the time, so must the next.
    fn fails_as_often(&mut self, case: &Case) -> Pass<bool> {
        let enough = if case.length() > LONG_CASE { OFTEN_ENOUGH } else { DEPENDABLE.0 };
        let (mut failed, mut passed) = (0, 0);
        while failed < enough && passed < DEPENDABLE.1 {
            *if self.fails(case)?.is_some() { &mut failed } else { &mut passed } += 1;
        }
        self.is_dependable |= failed == DEPENDABLE.0;
        Ok(failed >= if self.is_dependable { enough } else { OFTEN_ENOUGH })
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
