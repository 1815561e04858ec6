//! Built-in filters against the oracle, under the contract.

#![no_main]

use bloomcheck::{Fuzz, FuzzInput};
use std::sync::LazyLock;

static FILTERS: LazyLock<Vec<Fuzz>> = LazyLock::new(bloomcheck_fuzz::chosen);

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&FILTERS), |input: FuzzInput| {
    FILTERS.iter().for_each(|filter| filter.run(input));
});
