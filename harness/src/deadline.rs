//! When work must stop: at a time, or at Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// The command's signal handler sets it.
pub(crate) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    /// With no time, only Ctrl-C ends the work.
    pub fn after(time: Option<Duration>) -> Deadline {
        Deadline(time.and_then(|time| Instant::now().checked_add(time)))
    }

    pub fn extended(self, by: Duration) -> Deadline {
        Deadline(self.0.and_then(|end| end.checked_add(by)))
    }

    pub fn has_passed(self) -> bool {
        interrupted() || self.0.is_some_and(|end| Instant::now() > end)
    }
}
