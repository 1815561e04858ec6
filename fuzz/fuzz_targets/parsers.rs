//! The parsers of case files and of the adapter protocol.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bloomcheck::fuzz_parsers(bytes));
