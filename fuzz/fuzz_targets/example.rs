//! Fuzzes one filter against the oracle.

#![no_main]

use bloomcheck::{Fuzz, FuzzInput};
use bloomcheck_fuzz::MyFilter; // Yours, which implements `bloomcheck::Filter`.
use std::sync::LazyLock;

static FUZZ: LazyLock<Fuzz> = LazyLock::new(Fuzz::new::<MyFilter>);

libfuzzer_sys::fuzz_target!(|input: FuzzInput| FUZZ.run(input));
