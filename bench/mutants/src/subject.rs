//! The subject's adapter. Given a number of seconds, it runs plain proptest for that long instead.

#[path = "../../src/plain_proptest.rs"]
mod plain_proptest;

use std::process::ExitCode;
use std::time::Duration;

fn run<F: bloomcheck::Filter>() -> ExitCode {
    let has_failed = match std::env::args().nth(1) {
        None => bloomcheck::serve::<F>().is_err(),
        Some(seconds) => {
            let budget = Duration::from_secs_f64(seconds.parse().expect("it is a number"));
            plain_proptest::plain_proptest::<F>(1, budget)
        }
    };
    ExitCode::from(u8::from(has_failed))
}

fn main() -> ExitCode {
    mutants::with_the_subject!(run)
}
