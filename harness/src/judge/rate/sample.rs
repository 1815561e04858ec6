//! A case's sample: the run of lookups at its end, each of a key that is not held and that the case
//! has not asked about before. So the keys are new or removed, and none was picked for its answer.

use crate::spec::{Case, Contents, Effect, Key, Op, Outcome};
use foldhash::HashMap;

#[derive(Default)]
pub(super) struct Sample {
    pub lookups: usize,
    pub positives: usize,
    /// How many of its keys were once held, and how many look like the output of a hash.
    pub removed: usize,
    pub hashed: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Before {
    Unseen,
    Held,
    Removed,
    Asked,
}

pub(super) fn of(case: &Case, outcomes: &[Outcome], filter: &Contents) -> Sample {
    let last_lookups =
        case.ops().rev().map_while(|op| if let Op::Has(key) = op { Some(key) } else { None });
    let mut run: Vec<&Key> = last_lookups.take_while(|key| filter.copies_of(key) == 0).collect();
    run.reverse();
    let start = outcomes.len() - run.len();
    let mut before: HashMap<&Key, Before> = run.iter().map(|&key| (key, Before::Unseen)).collect();
    for (op, &outcome) in case.ops().zip(&outcomes[..start]) {
        let now = match op.verb().row().effect {
            Effect::Adds if outcome != Outcome::Refused => Before::Held,
            Effect::Removes => Before::Removed,
            _ => Before::Asked,
        };
        for key in op.keys() {
            // A lookup of a key that is held says nothing of whether it will be a false positive later.
            let is_news = |was: &&mut Before| {
                **was != Before::Asked && (**was, now) != (Before::Held, Before::Asked)
            };
            before.get_mut(key).filter(is_news).into_iter().for_each(|was| *was = now);
        }
    }
    let mut sample = Sample::default();
    for (key, said) in run.into_iter().zip(&outcomes[start..]) {
        match before.insert(key, Before::Asked) {
            Some(Before::Asked) => sample = Sample::default(),
            was => {
                sample.lookups += 1;
                sample.positives += usize::from(*said == Outcome::Yes);
                sample.removed += usize::from(was != Some(Before::Unseen));
                sample.hashed += usize::from(key.looks_hashed());
            }
        }
    }
    sample
}
