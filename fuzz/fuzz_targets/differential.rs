//! Built-in filters against the oracle, under the contract.

#![no_main]

bloomcheck::fuzz_target!(bloomcheck_fuzz::chosen());
