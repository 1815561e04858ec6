//! What a case exercises, in terms of the oracle. Two cases with the same features are alike.

use crate::judge::Model;
use crate::spec::{Case, Outcome, Verb};
use bloomcheck_oracle::{Policy, contract};
use foldhash::HashSet;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Feature {
    /// An op met a counter at this level, in this place among the item's probes.
    Met { verb: Verb, result: Outcome, level: Level, place: Place, repeated: bool },
    /// The same by the counter's place in the array: the last one or not, and odd or even.
    Stored { verb: Verb, level: Level, last: bool, odd: bool },
    /// An item's result, after the one that the same item had before.
    Followed(Option<Outcome>, Outcome),
    /// A quantity, by the bytes that it takes. For m and k, by the bits.
    Reached(&'static str, u32),
    /// What a black box's case does.
    Event(crate::generate::features::Feature),
    /// The subject fails the case. `at_the_end` if its results and last counters show that.
    Catches { subject: String, at_the_end: bool },
    /// The case was recorded as this fault of this subject.
    Recorded { subject: Option<String>, summary: String },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Level {
    Zero,
    One,
    Between,
    BelowTop,
    Top,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    First,
    Middle,
    Last,
}

impl Level {
    fn of(counter: u32, policy: Policy) -> Level {
        match (counter, policy.top() - counter) {
            (0, _) => Level::Zero,
            (_, 0) => Level::Top,
            (1, _) => Level::One,
            (_, 1) => Level::BelowTop,
            _ => Level::Between,
        }
    }
}

/// The oracle must have no objection to the case.
pub(super) fn features(case: &Case) -> HashSet<Feature> {
    let (m, k) = case.setup.shape().expect("the oracle judges only cases with a shape");
    let bits = |number: u64| u64::BITS - number.leading_zeros();
    let mut features = HashSet::from_iter([
        Feature::Reached("m", bits(m as u64 - 1)),
        Feature::Reached("k", bits(k as u64 - 1)),
        Feature::Reached("length", bits(case.length()).div_ceil(8)),
    ]);
    let (mut model, mut last_result) = (Model::new(&case.setup), foldhash::HashMap::default());
    for step in &case.steps {
        let (key, verb) = (&step.op.keys()[0], step.op.verb());
        features.extend(key.item().map(|item| Feature::Reached("item", bits(item).div_ceil(8))));
        let probes = model.probes(key);
        let (distinct, positions) = (contract::positions(&probes), model.oracle.positions(&probes));
        for _ in 0..step.times {
            let level = |&p: &usize| Level::of(model.oracle.counters()[p], case.setup.policy);
            let levels: Vec<_> = distinct.iter().map(level).collect();
            let result = model.apply(&step.op, &positions);
            features.insert(Feature::Followed(last_result.insert(key, result), result));
            for (rank, (&index, level)) in distinct.iter().zip(levels).enumerate() {
                let place = match rank {
                    0 => Place::First,
                    _ if rank + 1 == distinct.len() => Place::Last,
                    _ => Place::Middle,
                };
                let repeated = distinct.len() < k;
                features.insert(Feature::Met { verb, result, level, place, repeated });
                let (last, odd) = (index + 1 == m, index % 2 == 1);
                features.insert(Feature::Stored { verb, level, last, odd });
            }
        }
    }
    features
}
