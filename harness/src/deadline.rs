//! When work must stop: at a time, or at Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

/// The command's signal handler sets it.
pub(crate) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// How long ago Ctrl-C was first noticed.
fn since_interrupted() -> Option<Duration> {
    static NOTICED: OnceLock<Instant> = OnceLock::new();
    interrupted().then(|| NOTICED.get_or_init(Instant::now).elapsed())
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    end: Option<Instant>,
    after_ctrl_c: Duration,
}

/// How long some work may go on after the search has had to stop.
#[derive(Clone, Copy)]
pub(crate) struct Grace {
    pub after_time: Duration,
    pub after_ctrl_c: Duration,
}

impl Deadline {
    /// With no time, only Ctrl-C ends the work.
    pub fn after(time: Option<Duration>) -> Deadline {
        let end = time.and_then(|time| Instant::now().checked_add(time));
        Deadline { end, after_ctrl_c: Duration::ZERO }
    }

    pub fn with_grace(self, Grace { after_time, after_ctrl_c }: Grace) -> Deadline {
        Deadline { end: self.end.and_then(|end| end.checked_add(after_time)), after_ctrl_c }
    }

    pub fn has_passed(self) -> bool {
        since_interrupted().is_some_and(|since| since >= self.after_ctrl_c)
            || self.end.is_some_and(|end| Instant::now() > end)
    }
}
