//! What the judges need from a subject, wherever it runs.

use crate::case::{Key, Outcome, Setup, Step};
use crate::error::Error;
use crate::record::Kind;
use std::ops::ControlFlow;

/// Runs ops on one filter at a time. After a [`Stop`] or a break, only `open` makes sense.
pub(crate) trait Driver {
    /// Replaces the filter with an empty one. False if the subject cannot take this setup.
    fn open(&mut self, setup: &Setup) -> Result<bool, Stop>;

    /// Runs the steps, and calls `see` after each op. A halt belongs to the first op not seen.
    fn run(&mut self, steps: &[Step], watch: Watch, see: &mut See) -> Result<(), Stop>;

    fn counters(&mut self) -> Result<Vec<u32>, Stop>;

    fn probes(&mut self, keys: &[&Key]) -> Result<Vec<Vec<usize>>, Stop>;

    /// How many keys the filter says it holds.
    fn count(&mut self) -> Result<u64, Stop>;

    fn set_pace(&mut self, _pace: Pace) {}
}

/// Takes the index of the op's step, its result, and the counters after it.
pub(crate) type See<'a> = dyn FnMut(usize, Outcome, Counters) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy)]
pub(crate) enum Counters<'a> {
    Unread,
    All(&'a [u32]),
    /// Reads one counter.
    Each(&'a dyn Fn(usize) -> Option<u32>),
}

/// After which ops all counters are read. Ops are numbered from 1, from the last `open`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Watch {
    Never,
    /// `every` is a power of two.
    Sweeps {
        every: u64,
        last: u64,
    },
}

impl Watch {
    pub fn sweeps_after(self, op: u64) -> bool {
        matches!(self, Watch::Sweeps { every, last } if op & (every - 1) == 0 || op == last)
    }
}

/// How an adapter is driven. It changes how long an answer takes, and never the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    Batches,
    /// Short cases go op by op, because they are expected to end the process.
    Stepwise,
    /// Stepwise, and a hang gets the full time limit even though one has been seen before.
    Confirming,
}

/// The subject crashed, hung or passed the memory cap.
#[derive(Clone, Debug)]
pub(crate) struct Halt {
    pub kind: Kind,
    pub message: String,
}

#[derive(Debug)]
pub(crate) enum Stop {
    Halt(Halt),
    /// The subject halted during a batch, but not when the batch was run again op by op.
    Untraced(Halt),
    Error(Error),
}

/// How Rust, Python, Java, Node and Go, and C++ say it.
const OUT_OF_MEMORY: [&str; 4] =
    ["memory allocation of", "MemoryError", "out of memory", "bad_alloc"];

impl Halt {
    /// An error or an exit. The system may refuse one huge allocation while little is resident.
    pub fn crash(message: impl Into<String>) -> Halt {
        let message = message.into();
        let starved = OUT_OF_MEMORY.iter().any(|words| message.contains(words));
        Halt { kind: if starved { Kind::Memory } else { Kind::Crash }, message }
    }

    /// The words that stay the same each time one fault strikes: no numbers, and no keys.
    pub fn signature(&self) -> String {
        let first_line =
            self.message.lines().next().filter(|_| self.kind == Kind::Crash).unwrap_or("");
        let words = first_line.split(|c: char| !c.is_alphanumeric());
        let plain = words.filter(|word| {
            (3..24).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_alphabetic())
        });
        plain.take(12).collect::<Vec<_>>().join(" ")
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Error(error)
    }
}

/// For callers that have no case to turn a halt into a finding.
impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        match stop {
            Stop::Halt(halt) | Stop::Untraced(halt) => {
                Error::Subject(format!("the subject failed: {}", halt.message))
            }
            Stop::Error(error) => error,
        }
    }
}
