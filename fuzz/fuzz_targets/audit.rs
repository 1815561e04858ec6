//! Built-in black boxes, or a fault from a seed, judged by their held keys.

#![no_main]

use bloomcheck::{Fuzz, FuzzInput};
use std::sync::LazyLock;

static FILTERS: LazyLock<Vec<Fuzz>> = LazyLock::new(bloomcheck_fuzz::black_boxes);

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&FILTERS), |input: FuzzInput| {
    FILTERS.iter().for_each(|filter| filter.run(input));
});
