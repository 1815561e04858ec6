//! The subject's fuzz target. It goes on past the faults of the library as it is published.

#![no_main]

use bloomcheck::{Filter, Fuzz};

fn target<F: Filter + 'static>() -> Fuzz {
    Fuzz::audit::<F>().known_failures("known.txt")
}

bloomcheck::fuzz_target!(mutants::with_the_subject!(target));
