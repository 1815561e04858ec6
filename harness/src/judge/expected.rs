//! The oracle's answer, stored beside a case for readers that have no oracle.

use super::Model;
use crate::spec::{Case, Key, Outcome, Step};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expected {
    /// One for each step, which all of its repeats give.
    pub results: Vec<Outcome>,
    /// The index and the value of each counter that ends above zero, by index.
    pub counters: Vec<(usize, u32)>,
}

impl Expected {
    /// The case with its steps cut wherever the result changes, and the answer to that.
    /// The oracle must have no objection to the case.
    pub fn of(case: &Case) -> (Case, Expected) {
        Expected::with_probes(case, Model::probes)
    }

    /// The same for a filter whose probes are not the contract's.
    pub fn with_probes(
        case: &Case,
        probes: impl Fn(&Model, &Key) -> Vec<usize>,
    ) -> (Case, Expected) {
        let mut model = Model::new(&case.setup);
        let (mut steps, mut results) = (Vec::<Step>::new(), Vec::new());
        for Step { op, times } in &case.steps {
            let positions = model.oracle.positions(&probes(&model, &op.keys()[0]));
            for repeat in 0..*times {
                let result = model.apply(op, &positions);
                match steps.last_mut() {
                    Some(last) if repeat > 0 && results.last() == Some(&result) => last.times += 1,
                    _ => {
                        steps.push(op.clone().times(1));
                        results.push(result);
                    }
                }
            }
        }
        let counters = above_zero(model.oracle.counters());
        (Case { setup: case.setup, steps }, Expected { results, counters })
    }

    /// The first place where this is not the oracle's answer to the case.
    pub fn verify(&self, case: &Case) -> Result<(), String> {
        if Model::objection(case).is_some() {
            return Err("expected: the oracle has no answer for this case".into());
        }
        let (given, steps) = (self.results.len(), case.steps.len());
        if given != steps {
            return Err(format!("expected.results: it has {given} entries, and `ops` has {steps}"));
        }
        let (cut, right) = Expected::of(case);
        for (index, (given, result)) in self.results.iter().zip(&right.results).enumerate() {
            let place = format!("expected.results[{index}]");
            if given != result {
                let (given, result) = (given.json(), result.json());
                return Err(format!("{place}: it is {given}, and the oracle gives {result}"));
            } else if cut.steps[index] != case.steps[index] {
                let same = cut.steps[index].times;
                return Err(format!("{place}: the oracle's result changes after repeat {same}"));
            }
        }
        let entries = 0..self.counters.len().max(right.counters.len());
        let mut pairs = entries.map(|at| (at, self.counters.get(at), right.counters.get(at)));
        let Some((at, given, right)) = pairs.find(|(_, given, right)| given != right) else {
            return Ok(());
        };
        let [given, right] = [given, right]
            .map(|pair| pair.map_or("nothing".into(), |(index, n)| format!("[{index}, {n}]")));
        Err(format!("expected.counters[{at}]: it has {given}, and the oracle gives {right}"))
    }
}

fn above_zero(counters: &[u32]) -> Vec<(usize, u32)> {
    counters.iter().copied().enumerate().filter(|&(_, value)| value > 0).collect()
}
