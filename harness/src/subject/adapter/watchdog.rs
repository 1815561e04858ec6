//! Kills an adapter whose answer takes too much time or memory.

use super::family::{Family, Usage};
use crate::deadline::interrupted;
use crate::error::Error;
use crate::spec::Kind;
use crate::subject::{Halt, Stop};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// Processor time is counted in ticks of about 10 ms, so a shorter window would look idle.
const WINDOW: Duration = Duration::from_millis(100);
/// After Ctrl-C an answer is awaited this long, so that the findings so far can be confirmed.
const WAIT_AFTER_CTRL_C: Duration = Duration::from_millis(500);
/// Memory cannot grow by much in less time than this, and measuring it would take as long.
const TOO_QUICK_TO_GROW: Duration = Duration::from_millis(2);

/// Time spent waiting for a processor counts towards neither limit, so a busy machine is no hang.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Processor time.
    pub busy: Duration,
    /// Time asleep or blocked.
    pub idle: Duration,
    pub memory_mib: u64,
}

pub(super) struct Watchdog(Arc<Mutex<Option<Watched>>>);

struct Watched {
    family: Family,
    /// When the answer was asked for.
    wait: Option<(Instant, Patience)>,
    clock: Option<Clock>,
    /// Why the adapter was killed.
    reason: Option<Stop>,
}

impl Watchdog {
    pub fn new(family: Family) -> Watchdog {
        let watched = Watched { family, wait: None, clock: None, reason: None };
        let shared = Arc::new(Mutex::new(Some(watched)));
        let its_own = shared.clone();
        std::thread::spawn(move || {
            while { lock(&its_own).as_mut().map(Watched::tick) }.is_some() {
                std::thread::sleep(TICK);
            }
        });
        Watchdog(shared)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Watched) -> T) -> T {
        work(lock(&self.0).as_mut().expect("it is taken only in `drop`"))
    }

    pub fn with_family<T>(&self, work: impl FnOnce(&mut Family) -> T) -> T {
        self.with(|watched| work(&mut watched.family))
    }

    pub fn begin(&self, patience: Patience) {
        self.with(|watched| {
            (watched.wait, watched.clock) = (Some((Instant::now(), patience)), None)
        });
    }

    /// Ends the wait. The error says which limit was passed.
    pub fn end(&self) -> Result<(), Stop> {
        self.with(|watched| match (watched.wait.take(), watched.reason.take()) {
            (_, Some(reason)) => Err(reason),
            (Some((start, patience)), _) if start.elapsed() > TOO_QUICK_TO_GROW => {
                patience.allows_memory(watched.family.usage())
            }
            _ => Ok(()),
        })
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        lock(&self.0).take();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no thread panics with the lock")
}

impl Watched {
    fn tick(&mut self) {
        let Some((start, patience)) = self.wait.filter(|(start, _)| start.elapsed() > TICK) else {
            return;
        };
        self.reason = self.within_limits(start, patience).err();
        // Once the adapter has exited, a child of it may still hold its pipes open.
        if self.reason.is_some() || self.family.has_exited() {
            self.wait = None;
            self.family.kill();
        }
    }

    fn within_limits(&mut self, start: Instant, patience: Patience) -> Result<(), Stop> {
        if interrupted() && start.elapsed() > WAIT_AFTER_CTRL_C {
            return Err(Error::Interrupted.into());
        }
        let usage = self.family.usage();
        let clock = self.clock.get_or_insert_with(|| Clock::new(usage));
        clock.was_runnable |= usage.runnable;
        if clock.window.elapsed() >= WINDOW {
            clock.close_window(clock.window.elapsed(), usage);
            self.family.find_descendants();
        }
        patience.allows_memory(usage).and(patience.allows_time(clock))
    }
}

impl Patience {
    pub const ENDLESS: Patience =
        Patience { busy: Duration::MAX, idle: Duration::MAX, memory_mib: u64::MAX };

    fn allows_memory(self, usage: Usage) -> Result<(), Stop> {
        if usage.memory >> 20 <= self.memory_mib {
            return Ok(());
        }
        let message = format!("passed the cap of {} MiB of resident memory", self.memory_mib);
        Err(Stop::Halt(Halt { kind: Kind::Memory, message }))
    }

    fn allows_time(self, clock: &Clock) -> Result<(), Stop> {
        let (limit, state) = match (clock.busy > self.busy, clock.idle > self.idle) {
            (true, _) => (self.busy, "running"),
            (_, true) => (self.idle, "blocked"),
            _ => return Ok(()),
        };
        let message =
            format!("gave no answer in {:.1} s, and was still {state}", limit.as_secs_f64());
        Err(Stop::Halt(Halt { kind: Kind::Hang, message }))
    }
}

/// Splits the time of one wait into busy, idle, and waiting for the machine.
struct Clock {
    window: Instant,
    cpu: Duration,
    was_runnable: bool,
    busy: Duration,
    idle: Duration,
}

impl Clock {
    fn new(Usage { cpu, .. }: Usage) -> Clock {
        let (busy, idle) = Default::default();
        Clock { window: Instant::now(), cpu, was_runnable: false, busy, idle }
    }

    fn close_window(&mut self, length: Duration, usage: Usage) {
        // A much longer window means that this process was held up as well.
        let length = length.min(WINDOW * 2);
        let cpu = usage.cpu.saturating_sub(self.cpu).min(length);
        let idle = if cpu.is_zero() && !self.was_runnable { length } else { Duration::ZERO };
        *self = Clock { busy: self.busy + cpu, idle: self.idle + idle, ..Clock::new(usage) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What ten windows come to, under limits of half that time.
    fn hang(cpu_in_a_window: Duration, runnable: bool) -> Option<String> {
        let mut clock = Clock::new(Usage::default());
        for windows in 1..=10 {
            clock.was_runnable = runnable;
            clock
                .close_window(WINDOW, Usage { cpu: cpu_in_a_window * windows, ..Usage::default() });
        }
        let patience = Patience { busy: WINDOW * 5, idle: WINDOW * 5, memory_mib: 0 };
        patience.allows_time(&clock).err().map(Stop::message)
    }

    #[test]
    fn a_process_that_runs_or_is_blocked_hangs_and_one_that_waits_its_turn_does_not() {
        assert!(hang(WINDOW, true).unwrap().ends_with("running"));
        assert!(hang(Duration::ZERO, false).unwrap().ends_with("blocked"));
        assert_eq!(hang(Duration::ZERO, true), None);
        assert_eq!(hang(WINDOW / 10, false), None);
    }
}
