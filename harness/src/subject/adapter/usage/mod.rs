//! What an adapter and its descendants use, taken together. A wrapper such as `npx` or a shell
//! script runs the filter in a child.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
use linux::Tree;
#[cfg(not(target_os = "linux"))]
use portable::Tree;
use std::time::{Duration, Instant};

/// While an adapter is known to be at work, new descendants are looked for only this often.
const BETWEEN_SEARCHES: Duration = Duration::from_millis(250);
/// While it looks blocked they are looked for more often, but in only one part in so many of the time.
const TIME_TO_A_SEARCH: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// Resident memory, in bytes.
    pub memory: u64,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "a system gives either the first two, or the last")]
pub(super) enum State {
    /// Some thread wants a processor or the disk, and may be waiting for its turn.
    Runnable,
    /// No thread does.
    Blocked,
    /// The system does not say.
    Unknown,
}

pub(super) struct Meter {
    tree: Tree,
    searched: Instant,
    /// How long the last search took. That grows with the number of processes on the machine.
    search_time: Duration,
}

impl Meter {
    pub fn of(pid: u32) -> Meter {
        Meter { tree: Tree::of(pid), searched: Instant::now(), search_time: Duration::ZERO }
    }

    pub fn find_descendants(&mut self) {
        let start = Instant::now();
        self.tree.find_descendants();
        (self.searched, self.search_time) = (Instant::now(), start.elapsed());
    }

    /// The resident memory, in bytes, of the processes that have been found so far.
    pub fn resident(&mut self) -> u64 {
        self.tree.resident()
    }

    pub fn usage(&mut self) -> Usage {
        let usage = self.tree.usage();
        // An adapter that looks blocked may be waiting for a child that it has just started.
        let pause = match usage.state {
            State::Blocked => BETWEEN_SEARCHES.min(self.search_time * TIME_TO_A_SEARCH),
            _ => BETWEEN_SEARCHES,
        };
        if self.searched.elapsed() < pause {
            return usage;
        }
        self.find_descendants();
        self.tree.usage()
    }
}
