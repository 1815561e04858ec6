//! Splits the time that an answer takes into running, being blocked, and waiting for the machine.

use super::usage::{State, Usage};
use std::time::Duration;

/// The time between two looks at an adapter that has not answered yet.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two looks means that this process was held up too, so no more of it counts.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// Where the system does not say whether a thread waits for a processor, an adapter is taken to be
/// blocked only once it has had no processor time for this long.
const SURELY_BLOCKED: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Clock {
    /// The adapter's processor time at the last look.
    last_cpu: Option<Duration>,
    elapsed: Duration,
    cpu: Duration,
    blocked: Duration,
    /// Time without progress that is not known to have been spent blocked.
    still: Duration,
}

impl Clock {
    /// Takes a look at the adapter, `gap` after the last one.
    pub fn advance(&mut self, gap: Duration, usage: Usage) {
        let Some(last_cpu) = self.last_cpu.replace(usage.cpu) else { return };
        let (gap, cpu) = (gap.min(LONGEST_GAP), usage.cpu.saturating_sub(last_cpu));
        self.elapsed += gap;
        self.cpu += cpu;
        match usage.state {
            State::Runnable => {}
            State::Blocked => self.blocked += gap.saturating_sub(cpu),
            State::Unknown if !cpu.is_zero() => self.still = Duration::ZERO,
            State::Unknown => self.still += gap,
        }
        if self.still >= SURELY_BLOCKED {
            self.blocked += std::mem::take(&mut self.still);
        }
    }

    /// Threads that run side by side, such as a garbage collector's, do not make time pass faster.
    pub fn running(&self) -> Duration {
        self.cpu.min(self.elapsed)
    }

    pub fn blocked(&self) -> Duration {
        self.blocked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const NONE: Duration = Duration::ZERO;

    /// The time running and the time blocked, after a second in which every so many ticks brought
    /// this much processor time.
    fn after_a_second(state: State, cpu: Duration, every: u32) -> (Duration, Duration) {
        let mut clock = Clock::default();
        for ticks in 0..=SECOND.div_duration_f64(TICK).round() as u32 {
            clock.advance(TICK, Usage { cpu: cpu * (ticks / every), memory: 0, state });
        }
        (clock.running(), clock.blocked())
    }

    #[test]
    fn waiting_for_a_processor_is_neither_running_nor_blocked() {
        assert_eq!(after_a_second(State::Runnable, TICK, 1), (SECOND, NONE));
        assert_eq!(after_a_second(State::Blocked, NONE, 1), (NONE, SECOND));
        assert_eq!(after_a_second(State::Runnable, NONE, 1), (NONE, NONE));
        assert_eq!(after_a_second(State::Runnable, TICK, 10), (SECOND / 10, NONE));
    }

    #[test]
    fn a_timer_that_wakes_now_and_then_does_not_hide_a_deadlock() {
        assert_eq!(after_a_second(State::Blocked, TICK, 10), (SECOND / 10, SECOND * 9 / 10));
    }

    #[test]
    fn several_busy_threads_count_as_one() {
        assert_eq!(after_a_second(State::Runnable, TICK * 8, 1), (SECOND, NONE));
    }

    #[test]
    fn without_the_states_of_threads_slow_progress_is_not_taken_for_being_blocked() {
        assert_eq!(after_a_second(State::Unknown, TICK, 10), (SECOND / 10, NONE));
        assert_eq!(after_a_second(State::Unknown, NONE, 1), (NONE, SECOND));
    }

    #[test]
    fn time_for_which_the_harness_was_suspended_does_not_count() {
        let (mut clock, usage) =
            (Clock::default(), Usage { cpu: NONE, memory: 0, state: State::Blocked });
        clock.advance(TICK, usage);
        clock.advance(SECOND * 3600, usage);
        assert_eq!(clock.blocked(), LONGEST_GAP);
    }
}
