//! Turns a subject's panic into a value, and keeps it off the terminal. A panic that cannot unwind
//! ends the process instead, so that one is printed.

use super::Halt;
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static UNWINDING: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

struct Panic {
    message: String,
    file: String,
    line: u32,
}

pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Halt> {
    let (mut work, mut result) = (Some(work), None);
    catch_any(&mut || result = work.take().map(|work| work()))?;
    Ok(result.expect("the work has run"))
}

/// It is not generic, so that it is compiled once and not for each filter.
fn catch_any(work: &mut dyn FnMut()) -> Result<(), Halt> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        // Other panics still reach the hook that was there, such as a fuzzer's, which aborts.
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| match CATCHING.get() {
            true => note(info),
            false => previous(info),
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|payload| {
        let place = UNWINDING.take().map(|it| format!(" ({}:{})", short(&it.file), it.line));
        Halt::raised(format!("panicked: {}{}", text(&*payload), place.unwrap_or_default()))
    })
}

fn note(info: &PanicHookInfo) {
    let (file, line) = info.location().map_or(("", 0), |place| (place.file(), place.line()));
    let panic = Panic { message: text(info.payload()).into(), file: file.into(), line };
    // The method that says whether a panic can unwind is not stable, but its field is printed.
    if cfg!(panic = "unwind") && !format!("{info:?}").contains("can_unwind: false") {
        return UNWINDING.set(Some(panic));
    }
    // Rust raises this second panic when a first one reaches an `extern "C"` function, or is joined
    // by another from a destructor. The first says what went wrong.
    let is_second = panic.message.starts_with("panic in a ");
    print(&UNWINDING.take().filter(|_| is_second).unwrap_or(panic));
}

/// It writes to the stream itself, since what `eprintln!` prints in a test is lost in an abort.
fn print(Panic { message, file, line }: &Panic) {
    let mut log = std::io::stderr().lock();
    _ = writeln!(log, "thread panicked at {file}:{line}:\n{message}");
    // A backtrace takes time, so there is one only if the place is not in the user's code.
    if file.starts_with("/rustc/") || file.contains("rustlib") {
        _ = writeln!(log, "{}", Backtrace::force_capture());
    }
}

fn text(payload: &(dyn std::any::Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    payload.downcast_ref::<&str>().copied().or(owned).unwrap_or("no message")
}

/// The last three parts of the path name the crate and the file, and are the same on any machine.
fn short(file: &str) -> &str {
    let start = file.rmatch_indices(['/', '\\']).nth(2).map_or(0, |(slash, _)| slash + 1);
    &file[start..]
}
