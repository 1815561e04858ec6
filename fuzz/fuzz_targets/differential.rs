//! Built-in filters against the oracle, under the contract.

#![no_main]

use bloomcheck::{Fuzz, FuzzInput};
use std::sync::LazyLock;

static FILTERS: LazyLock<Vec<Fuzz>> = LazyLock::new(bloomcheck_fuzz::chosen);

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&FILTERS), |input: FuzzInput| {
    FILTERS.iter().for_each(|filter| filter.run(input));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let size = libfuzzer_sys::fuzzer_mutate(data, size, most);
    FILTERS[0].trim(&mut data[..size], seed)
});
