//! The correct filters give the answers that the corpus stores, with no oracle at hand.

#[path = "../../corpus/replay.rs"]
mod replay;

use bloomcheck_impls::{Entry, Visitor};
use bloomcheck_oracle::Filter;

struct Replayer;

impl Visitor for Replayer {
    fn counting<F: Filter<Key = u64>>(&mut self, entry: Entry) {
        if entry.fault.is_none() {
            assert!(replay::replay::<F>() > 100, "{} declined the contract", entry.name);
        }
    }

    fn black_box<F: Filter>(&mut self, _: Entry) {}
}

#[test]
fn correct_filters_give_the_stored_answers() {
    bloomcheck_impls::catalogue(&mut Replayer);
}
