//! Turns a subject's panic into a value, and keeps it off the terminal.

use super::Halt;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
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
            true => PLACE.set(info.location().map(|place| format!(" ({})", short(place)))),
            false => previous(info),
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|payload| {
        let text = payload
            .downcast_ref::<&str>()
            .copied()
            .or(payload.downcast_ref::<String>().map(String::as_str));
        Halt::crash(format!(
            "panicked: {}{}",
            text.unwrap_or("no message"),
            PLACE.take().unwrap_or_default()
        ))
    })
}

/// The last three parts of the path name the crate and the file, and are the same on any machine.
fn short(place: &panic::Location) -> String {
    let file = place.file();
    let start = file.rmatch_indices(['/', '\\']).nth(2).map_or(0, |(slash, _)| slash + 1);
    format!("{}:{}", &file[start..], place.line())
}
