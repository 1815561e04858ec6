#![no_main]

use bloomcheck::{Fuzz, FuzzInput};
use std::sync::LazyLock;

static FUZZ: LazyLock<Fuzz> = LazyLock::new(Fuzz::audit::<adapter::Subject>);

libfuzzer_sys::fuzz_target!(|input: FuzzInput| FUZZ.run(input));
