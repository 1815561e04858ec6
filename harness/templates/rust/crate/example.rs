//! Runs a bloomcheck command on the filter in `tests/bloomcheck/subject.rs`, such as:
//!
//! ```text
//! cargo run --example bloomcheck-adapter -- audit
//! ```
//!
//! With no arguments it is the filter's adapter, which that command starts.

#[path = "../tests/bloomcheck/subject.rs"]
mod subject;

use std::env::{args_os, current_exe};
use std::process::{Command, exit};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if args_os().len() == 1 {
        return Ok(bloomcheck::serve::<subject::Subject>()?);
    }
    let mut command = Command::new("bloomcheck");
    command.args(args_os().skip(1)).arg("--").arg(current_exe()?);
    let status = command.status().map_err(|_| "`bloomcheck` did not start; is it on the PATH?")?;
    exit(status.code().unwrap_or(2))
}
