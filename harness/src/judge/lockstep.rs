//! The judge that runs a subject beside the oracle.

use super::table::{BLOCK, Table};
use super::{Change, Class, Detail, Evidence, Failure, Judge, Model, Ruling, Symptom};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::spec::{Case, Hello, Key, Op, Outcome, Step, Verb};
use crate::subject::{Driver, Shown, Stop, Subject, Watch};
use bloomcheck_oracle::contract;
use std::ops::ControlFlow;

/// Up to here, all counters are compared after every op.
const SMALL_M: usize = 128;
/// Beyond it, an op's own counters are compared at once, and the rest at this cost for each op.
const SWEPT_FOR_EACH_OP: usize = 32;
/// A thorough judge compares all counters after every op, up to this many in one case.
const THOROUGH_COUNTERS: u64 = 1 << 22;
const MAX_STRAYS_SHOWN: usize = 16;

pub(crate) struct Lockstep<'a> {
    hello: &'a Hello,
    driver: Box<dyn Driver>,
    thorough: bool,
    deadline: Option<Deadline>,
    ops: u64,
    table: Table,
}

/// How a run ended.
enum Run {
    Agreed,
    Declined,
    Differed(Difference),
    /// With the number of ops answered. `None` is in `new`.
    Stopped(Stop, Option<u64>),
}

struct Difference {
    op: u64,
    /// All counters were right after this op.
    swept: u64,
    expected: Outcome,
    actual: Outcome,
    /// The subject's, if all were read.
    counters: Option<Vec<u32>>,
}

impl<'a> Lockstep<'a> {
    pub fn new(subject: &'a Subject) -> Lockstep<'a> {
        let (hello, driver) = (&subject.hello, subject.driver());
        Lockstep { hello, driver, thorough: false, deadline: None, ops: 0, table: Table::new() }
    }

    /// For a case that is run once, where time matters little.
    pub fn thorough(subject: &'a Subject) -> Lockstep<'a> {
        Lockstep { thorough: true, ..Lockstep::new(subject) }
    }

    /// Past the deadline, a case ends with [`Error::Interrupted`].
    pub fn until(self, deadline: Deadline) -> Lockstep<'a> {
        Lockstep { deadline: Some(deadline), ..self }
    }

    fn watch(&self, m: usize, length: u64) -> Watch {
        if !self.hello.has(Verb::Counters) {
            return Watch::Never;
        }
        let always = m <= SMALL_M || self.thorough && m as u64 * length <= THOROUGH_COUNTERS;
        let every = if always { 1 } else { (m / SWEPT_FOR_EACH_OP).next_power_of_two() };
        Watch::Sweeps { every: every as u64, last: length }
    }

    fn probes(&mut self, model: &Model, keys: &[&Key]) -> Result<Vec<Vec<usize>>, Stop> {
        if !self.hello.has(Verb::Positions) {
            return Ok(keys.iter().map(|key| model.probes(key)).collect());
        }
        let ops: Vec<_> = keys.iter().copied().map(Op::positions).collect();
        let (all, m) = (self.driver.read(&ops)?, model.oracle.counters().len());
        match all.iter().find(|probes| probes.is_empty() || probes.iter().any(|&probe| probe >= m))
        {
            None => Ok(all),
            Some(probes) => {
                Err(Error::Subject(format!("the subject gave the probes {probes:?}, but m is {m}"))
                    .into())
            }
        }
    }

    fn fill_table(&mut self, model: &Model, steps: &[Step]) -> Result<(), Stop> {
        let keys = self.table.assign(steps);
        if self.hello.has(Verb::Positions) {
            let own = self.probes(model, &keys)?;
            self.table.positions.extend(own.iter().map(|probes| model.oracle.positions(probes)));
        } else {
            let positions = keys.iter().map(|key| model.oracle.positions(&model.probes(key)));
            self.table.positions.extend(positions);
        }
        Ok(())
    }

    fn run(&mut self, case: &Case) -> (Run, Option<Model>) {
        match self.driver.open(&case.setup) {
            Ok(true) => {}
            Ok(false) => return (Run::Declined, None),
            Err(stop) => return (Run::Stopped(stop, None), None),
        }
        let mut model = Model::new(&case.setup);
        let watch = self.watch(model.oracle.counters().len(), case.length());
        let (mut ran, mut swept, mut end) = (0, 0, Run::Agreed);
        for steps in case.steps.chunks(BLOCK) {
            if self.deadline.is_some_and(Deadline::has_passed) {
                return (Run::Stopped(Error::Interrupted.into(), Some(ran)), None);
            }
            let result = self.fill_table(&model, steps).and_then(|()| {
                let table = &self.table;
                self.driver.run(steps, watch, &mut |step, actual, counters| {
                    let positions = table.of_step(step);
                    let expected = model.apply(&steps[step].op, positions);
                    let right = model.oracle.counters();
                    let counters_agree = match counters {
                        Shown::Counters(all) => all == right,
                        Shown::EachCounter(read) => {
                            positions.iter().all(|&p| read(p) == Some(right[p]))
                        }
                        _ => true,
                    };
                    ran += 1;
                    let all = if let Shown::Counters(all) = counters { Some(all) } else { None };
                    if counters_agree && (actual == expected || actual == Outcome::Unsaid) {
                        swept = if all.is_some() { ran } else { swept };
                        return ControlFlow::Continue(());
                    }
                    let counters = all.map(<[u32]>::to_vec);
                    end = Run::Differed(Difference { op: ran, swept, expected, actual, counters });
                    ControlFlow::Break(())
                })
            });
            if let Err(stop) = result {
                end = Run::Stopped(stop, Some(ran));
            }
            if !matches!(end, Run::Agreed) {
                break;
            }
        }
        self.ops += ran;
        (end, Some(model))
    }

    /// Between two sweeps, the op that went wrong may be earlier than the one that showed it.
    fn locate(
        &mut self,
        case: &Case,
        mut found: Difference,
        mut model: Model,
    ) -> (Difference, Model) {
        let mut good = found.swept;
        // A run ends with a sweep, and the op that showed it is the likeliest.
        let mut length = found.op - 1;
        while found.op > good + 1 {
            match self.run(&case.prefix(length)) {
                (Run::Differed(earlier), Some(then)) => (found, model) = (earlier, then),
                _ => good = length,
            }
            length = good.midpoint(found.op);
        }
        if found.counters.is_none()
            && let (Run::Differed(swept), Some(then)) = self.run(&case.prefix(found.op))
        {
            return (swept, then);
        }
        (found, model)
    }

    fn explain(&mut self, case: Case, found: Difference, after: &Model) -> Result<Failure, Stop> {
        let mut before = Model::new(&case.setup);
        let mut left = found.op - 1;
        for steps in case.steps.chunks(BLOCK) {
            self.fill_table(&before, steps)?;
            for (index, step) in steps.iter().enumerate() {
                for _ in 0..left.min(step.times.into()) {
                    before.apply(&step.op, self.table.of_step(index));
                    left -= 1;
                }
            }
        }
        let op = case.last_op().expect("a divergence has an op");
        let probes = self.probes(after, &[&op.keys()[0]])?.remove(0);
        let (before, expected) = (before.oracle.counters(), after.oracle.counters());
        let mut shown = contract::positions(&probes);
        if let Some(actual) = &found.counters {
            if actual.len() != expected.len() {
                let (count, m) = (actual.len(), expected.len());
                return Err(Error::Subject(format!(
                    "the subject gave {count} counters, but m is {m}"
                ))
                .into());
            }
            let strays =
                (0..actual.len()).filter(|&p| actual[p] != expected[p] && !probes.contains(&p));
            shown.extend(strays.take(MAX_STRAYS_SHOWN));
        }
        let change = |index: usize| {
            let actual = found.counters.as_ref().map(|actual| actual[index]);
            Change { index, before: before[index], expected: expected[index], actual }
        };
        let counters = shown.into_iter().map(change).collect();
        let mut own_probes = Vec::new();
        if self.thorough && self.hello.has(Verb::Positions) {
            let keys = case.keys();
            let probes = self.probes(after, &keys.iter().collect::<Vec<_>>())?;
            own_probes.extend(keys.into_iter().zip(probes));
        }
        let Difference { op: number, expected, actual, .. } = found;
        let evidence = Evidence { op: number, probes, expected, actual, counters, own_probes };
        let class = Class::Divergence(Symptom::of(&case, &evidence));
        Ok(Failure { case, refused: Vec::new(), class, detail: Detail::Divergence(evidence) })
    }
}

impl Judge for Lockstep<'_> {
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        let allowed = self.hello.allowed_part(case);
        let case = allowed.as_ref().unwrap_or(case);
        let failure = match self.run(case) {
            (Run::Agreed, _) => return Ok(Ruling::Pass),
            (Run::Declined, _) => return Ok(Ruling::Declined),
            (Run::Stopped(stop, None), _) => {
                Failure::of_stop(stop, &case.prefix(0), 0, Vec::new())?
            }
            (Run::Stopped(stop, Some(answered)), _) => {
                Failure::of_stop(stop, case, answered, Vec::new())?
            }
            (Run::Differed(found), model) => {
                let (mut found, mut model) = (found, model.expect("an op has run"));
                if self.hello.has(Verb::Counters)
                    && (found.op > found.swept + 1 || found.counters.is_none())
                {
                    let ops = self.ops;
                    (found, model) = self.locate(case, found, model);
                    self.ops = ops;
                }
                let case = case.prefix(found.op);
                let halted = |stop| Failure::of_stop(stop, &case, case.length(), Vec::new());
                self.explain(case.clone(), found, &model).or_else(halted)?
            }
        };
        Ok(Ruling::Fail(vec![failure]))
    }

    fn ops(&self) -> u64 {
        self.ops
    }

    fn driver(&mut self) -> &mut dyn Driver {
        &mut *self.driver
    }
}
