//! Uses the library as a filter's author would. All modules are one test program.

mod audit;
mod check;
mod earned;
mod filters;
mod layers;
mod multiset;
mod threads;
mod verdicts;
