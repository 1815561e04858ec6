//! The pass for a case with several filters. It sees each op with its filter, and so needs no care for `use`.

use super::{Minimiser, Pass};
use crate::spec::{Case, Op, Step, Verb};
use indexmap::IndexSet;

/// Every op is tried in every place, so a longer case must wait for the other passes.
const MOST_STEPS: usize = 20;
const NEW: Op = Op::Numbered(Verb::New, 1);

/// A step, and the number of the filter that it goes to.
type Placed = (u8, Step);

impl Minimiser<'_> {
    /// Makes two filters one, does without a union or a copy, or moves an op so that the case changes filters less often.
    pub(super) fn regroup_filters(&mut self) -> Pass {
        let case = self.case().clone();
        if !case.uses(Verb::Use) || case.steps.len() > MOST_STEPS {
            return Ok(());
        }
        let steps = placed(&case);
        let numbers: IndexSet<u8> = steps.iter().map(|(filter, _)| *filter).collect();
        let pairs = numbers.iter().flat_map(|&from| numbers.iter().map(move |&to| (from, to)));
        let joined = pairs.filter(|(from, to)| from != to).map(|(from, to)| join(&steps, from, to));
        let inlined = (0..steps.len()).filter_map(|place| inline(&steps, place));
        let places = (0..steps.len()).flat_map(|from| (0..steps.len()).map(move |to| (from, to)));
        let moved = places.map(|(from, to)| {
            let mut steps = steps.clone();
            let step = steps.remove(from);
            steps.insert(to, step);
            steps
        });
        let all = joined.chain(inlined).chain(moved);
        self.attempt_any(all.map(|steps| case.with_steps(spelt(&steps)))).map(drop)
    }
}

/// The first filter gets a `new` like any other.
fn placed(case: &Case) -> Vec<Placed> {
    let (mut steps, mut in_use) = (vec![(0, NEW.times(1))], 0);
    for step in &case.steps {
        match step.op {
            Op::Numbered(Verb::Use, number) => in_use = number,
            _ => steps.push((in_use, step.clone())),
        }
    }
    steps
}

/// The steps of a case, in which the filters are numbered as it comes to them.
fn spelt(steps: &[Placed]) -> Vec<Step> {
    let (mut numbers, mut in_use, mut spelt) = (IndexSet::new(), 0, Vec::new());
    let mut renumbered = |number: u8| numbers.insert_full(number).0 as u8;
    for (place, (filter, step)) in steps.iter().enumerate() {
        let filter = renumbered(*filter);
        if std::mem::replace(&mut in_use, filter) != filter {
            spelt.push(Op::Numbered(Verb::Use, filter).times(1));
        }
        if place > 0 || step.op != NEW {
            spelt.push(with_other(step, &mut renumbered));
        }
    }
    spelt
}

/// The ops of one filter go to another. A union or a copy between the two is left out.
fn join(steps: &[Placed], from: u8, to: u8) -> Vec<Placed> {
    let renamed = |number: u8| if number == from { to } else { number };
    let steps =
        steps.iter().filter(|(filter, step)| *filter != from || step.op.verb() != Verb::New);
    let is_with_itself = |(filter, step): &Placed| matches!(step.op, Op::Numbered(verb, other) if verb != Verb::New && other == *filter);
    let joined = steps.map(|(filter, step)| (renamed(*filter), with_other(step, renamed)));
    joined.filter(|step| !is_with_itself(step)).collect()
}

/// If the step at this place takes from another filter, that filter's earlier ops are run in its stead.
fn inline(steps: &[Placed], place: usize) -> Option<Vec<Placed>> {
    let (taker, Step { op: Op::Numbered(verb, giver), .. }) = steps[place] else { return None };
    let is_given = |(filter, step): &&Placed| *filter == giver && step.op != NEW;
    let (given, others): (Vec<_>, Vec<_>) = steps[..place].iter().partition(is_given);
    let taken = given.into_iter().map(|(_, step)| (taker, step.clone()));
    let inlined = others.into_iter().cloned().chain(taken).chain(steps[place + 1..].to_vec());
    (verb != Verb::New).then(|| inlined.collect())
}

/// Changes the number of the other filter, if the step names one.
fn with_other(step: &Step, mut change: impl FnMut(u8) -> u8) -> Step {
    match step.op {
        Op::Numbered(verb, other) if verb != Verb::New => {
            Op::Numbered(verb, change(other)).times(step.times)
        }
        _ => step.clone(),
    }
}
