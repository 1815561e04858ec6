//! Runs the binary as a user would. All modules are one test program, which links only once.

mod adapters;
mod audit;
mod check;
mod eval;
mod export;
mod sandbox;
