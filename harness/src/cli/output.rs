//! Results go to standard output, and progress and errors to standard error.
//!
//! Nothing here panics or ends a command: a stream that is full must not cost the run's result.

use crate::error::Error;
use crate::render::show::BAD;
use crate::text::plain;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Some output that the user asked for was not written.
static IS_INCOMPLETE: AtomicBool = AtomicBool::new(false);
static STDOUT_HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Colour is taken out unless it goes to a terminal that wants it. If standard output fails, this
/// text and all that follows go to standard error instead.
pub(super) fn print(text: impl Display) {
    let text = text.to_string();
    if !STDOUT_HAS_FAILED.load(Relaxed) {
        let Err(cause) = write(anstream::stdout(), &text) else { return };
        STDOUT_HAS_FAILED.store(true, Relaxed);
        not_written(&Error::file("standard output", cause));
    }
    _ = write(anstream::stderr(), &text);
}

pub(super) fn print_json(value: &impl serde::Serialize) {
    let json = serde_json::to_string(value).expect("results are plain JSON");
    // JSON allows this one control character, which the colour filter would take out.
    print(json.replace('\u{7f}', "\\u007f") + "\n");
}

/// Prints generated source byte for byte.
pub(super) fn print_source(source: &str) -> Result<(), Error> {
    write(io::stdout(), source).map_err(|cause| Error::file("standard output", cause))
}

/// The same, for source that is written bit by bit.
pub(super) struct Source;

impl Write for Source {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write(io::stdout(), bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub(super) fn note(line: impl Display) {
    _ = write(anstream::stderr(), format!("{line}\n"));
}

pub(super) fn complain(error: &Error) {
    note(format_args!("{BAD}error{BAD:#}: {}", plain(&error.to_string())));
}

/// Complains of an output that failed after the work was done. The command goes on to its others.
pub(super) fn not_written(error: &Error) {
    IS_INCOMPLETE.store(true, Relaxed);
    complain(error);
}

/// Whether every output of the command has been written.
pub(super) fn is_complete() -> bool {
    !IS_INCOMPLETE.load(Relaxed)
}

fn write(mut stream: impl Write, text: impl AsRef<[u8]>) -> io::Result<()> {
    match stream.write_all(text.as_ref()).and_then(|()| stream.flush()) {
        // A reader such as `head` has seen enough.
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
