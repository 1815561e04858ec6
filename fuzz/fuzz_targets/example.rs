//! Fuzzes one filter against the oracle.

#![no_main]

use bloomcheck_fuzz::MyFilter; // Yours, which implements `bloomcheck::Filter`.

bloomcheck::fuzz_target!(bloomcheck::Fuzz::new::<MyFilter>());
