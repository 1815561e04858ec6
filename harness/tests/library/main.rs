//! Uses the library as a filter's author would. All modules are one test program.

mod audit;
mod check;
mod filters;
mod layers;
mod multiset;
#[path = "../released/format-1/api.rs"]
mod released_api;
mod threads;
mod verdicts;
