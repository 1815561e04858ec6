//! The fault behind a guard that `BLOOMCHECK_GUARD` names.

#![no_main]

bloomcheck::fuzz_target!(bloomcheck_fuzz::guarded());
