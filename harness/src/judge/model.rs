//! The oracle, fed with a case's ops.

use crate::spec::{Case, Key, Op, Outcome, Setup};
use bloomcheck_oracle::{Oracle, contract};

#[derive(Clone)]
pub(crate) struct Model {
    pub oracle: Oracle,
    m: usize,
    k: usize,
}

impl Model {
    /// The setup must be a shape.
    pub fn new(setup: &Setup) -> Model {
        let (m, k) = setup.shape().expect("the oracle judges only cases with a shape");
        Model { oracle: Oracle::new(m, setup.policy), m, k }
    }

    /// Why the contract has no answer for this case, if it has none.
    pub fn objection(case: &Case) -> Option<String> {
        if let Some((index, key)) = case.first_text_key().filter(|_| !case.is_black_box()) {
            return Some(format!(
                "ops[{index}]: the oracle takes integer items, and {:?} is not one",
                key.to_string()
            ));
        }
        let only_items = case.first_text_key().is_none()
            && case.steps.iter().all(|step| step.op.key().is_some());
        (case.setup.shape().is_none() || !only_items)
            .then(|| "the case is for a filter with its own hashing, so it needs a subject".into())
    }

    /// The results and the final counters of a case to which there is no objection.
    pub fn eval(case: &Case) -> (Vec<Outcome>, Vec<u32>) {
        let mut model = Model::new(&case.setup);
        let mut results = Vec::new();
        for step in &case.steps {
            let positions = model.oracle.positions(&model.probes(&step.op.keys()[0]));
            results.extend((0..step.times).map(|_| model.apply(&step.op, &positions)));
        }
        (results, model.oracle.counters().to_vec())
    }

    /// The contract's probes for a key, which must be an item.
    pub fn probes(&self, key: &Key) -> Vec<usize> {
        contract::probes(
            key.item().expect("the contract has probes only for items"),
            self.m,
            self.k,
        )
    }

    #[inline]
    pub fn apply(&mut self, op: &Op, positions: &[usize]) -> Outcome {
        match op {
            Op::Add(_) => {
                self.oracle.add(positions);
                Outcome::Added
            }
            Op::Remove(_) => Outcome::of_remove(Some(self.oracle.remove(positions))),
            _ => Outcome::of_has(self.oracle.has(positions)),
        }
    }
}
