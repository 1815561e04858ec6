//! Built-in black boxes, or a fault from a seed, judged as an audit does.

#![no_main]

bloomcheck::fuzz_target!(bloomcheck_fuzz::black_boxes());
