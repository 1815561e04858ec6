//! Finds the functions and lines at an address, in the debug tables of an adapter's program.

use super::frame::{Frame, Place};
use addr2line::Loader;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The tables of each program that has crashed, if they can be read. Each part of them is parsed
/// when it is first needed, and then kept.
static PROGRAMS: Mutex<BTreeMap<String, Option<Loader>>> = Mutex::new(BTreeMap::new());

/// The frames at this offset in the frame's program, the innermost first. If it has no tables and
/// no symbols, that is the frame as it was given.
pub(super) fn look_up(frame: Frame, offset: u64) -> Vec<Frame> {
    let mut programs = PROGRAMS.lock().expect("no thread panics with the lock");
    let program = programs.entry(frame.file.clone());
    let Some(program) = program.or_insert_with(|| Loader::new(&frame.file).ok()) else {
        return vec![frame];
    };
    let mut found = Vec::new();
    if let Ok(mut inlined) = program.find_frames(offset) {
        while let Ok(Some(next)) = inlined.next() {
            let function = next.function.as_ref().and_then(|name| name.demangle().ok());
            let location = next.location.as_ref();
            found.push(Frame {
                function: function.map(String::from),
                file: location.and_then(|it| it.file).unwrap_or(&frame.file).into(),
                place: location.and_then(|it| it.line).map_or(frame.place, Place::Line),
            });
        }
    }
    if found.is_empty() {
        let symbol = program.find_symbol(offset);
        let function = symbol.map(|name| addr2line::demangle_auto(name.into(), None).into());
        found.push(Frame { function, ..frame });
    }
    found
}
