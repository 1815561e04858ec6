//! What Ctrl-C and SIGTERM do to a run.

use super::Exit;
use crate::deadline::{INTERRUPTED, interrupted};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::thread;
use std::time::Duration;

/// A wrapper such as `npm run` passes on the Ctrl-C that the terminal has already sent. A second
/// one within this time is taken for such a copy, since few people press a key twice so fast.
const SAME_KEYSTROKE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(25);

/// Either signal asks the run to stop and report. A second Ctrl-C ends it at once.
///
/// A second SIGTERM does not, because GNU `timeout` sends one to its child and another to the
/// child's group. SIGHUP is left as it is, for `nohup`.
pub(super) fn stop_in_order_on_a_signal() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let ends_at_once = Arc::new(AtomicBool::new(false));
        flag::register_conditional_shutdown(SIGINT, Exit::NoVerdict as i32, ends_at_once.clone())
            .and_then(|_| flag::register(SIGINT, INTERRUPTED.clone()))
            .and_then(|_| flag::register(SIGTERM, INTERRUPTED.clone()))
            .expect("these signals can be caught");
        thread::spawn(move || {
            while !interrupted() {
                thread::sleep(POLL);
            }
            thread::sleep(SAME_KEYSTROKE);
            ends_at_once.store(true, Relaxed);
        });
    });
}
