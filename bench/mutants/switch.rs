//! This module is copied into each mutated crate, so that one build holds all of its mutants.

extern crate std;

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

const UNREAD: usize = usize::MAX;
const TRACING: usize = usize::MAX - 1;
const MOST_MUTANTS: usize = 4096;

static CHOSEN: AtomicUsize = AtomicUsize::new(UNREAD);
static REACHED: [AtomicBool; MOST_MUTANTS] = [const { AtomicBool::new(false) }; MOST_MUTANTS];

/// Whether `MUTANT` in the environment is this number. If it is a path, the number is added to that file.
#[inline(always)]
pub(crate) fn is(number: usize) -> bool {
    let chosen = CHOSEN.load(Relaxed);
    if chosen < TRACING { chosen == number } else { read_or_trace(number) }
}

#[cold]
fn read_or_trace(number: usize) -> bool {
    if !REACHED[number].load(Relaxed) {
        REACHED[number].store(true, Relaxed);
        let choice = std::env::var("MUTANT").expect("MUTANT is set");
        CHOSEN.store(choice.parse().unwrap_or(TRACING), Relaxed);
        if CHOSEN.load(Relaxed) == TRACING {
            let file = std::fs::OpenOptions::new().append(true).create(true).open(choice);
            let line = std::format!("{number}\n");
            file.and_then(|mut file| file.write_all(line.as_bytes())).expect("it can be written");
        }
    }
    CHOSEN.load(Relaxed) == number
}
