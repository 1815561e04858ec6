//! Runs the binary as a user would. All modules are one test program, which links only once.

mod adapters;
mod audit;
mod by_name;
mod by_name_ops;
mod check;
mod corpus;
mod crashes;
mod earned;
mod eval;
mod export;
mod families;
mod first_run;
mod flags;
mod generated_code;
mod halts;
mod init;
mod interpreted;
mod lab;
mod outputs;
mod prove;
mod released;
mod repeated_signals;
mod replay;
mod report;
mod sandbox;
mod trust;
