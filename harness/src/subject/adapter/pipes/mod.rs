//! An adapter's standard input and output, as calls that never wait longer than they are told to.
//!
//! A plain read could wait for ever, since a process that we cannot kill may hold the pipe open.

#[cfg(unix)]
mod polled;
#[cfg(any(test, not(unix)))]
mod threaded;

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;

/// The most that one call reads.
const CHUNK_BYTES: usize = 1 << 16;

/// A line for the adapter. A long one is read from a file as it is written.
pub(super) type Request = Box<dyn std::io::BufRead + Send>;

/// What came of one wait for an adapter's output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Heard {
    Bytes,
    Nothing,
    /// The adapter has closed one of the two pipes.
    Closed,
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    /// Sends more than a pipe holds to a program that answers as it reads, and then ends it.
    macro_rules! echo_test {
        ($name:ident, $pipes:ty) => {
            #[test]
            fn $name() {
                let mut cat = Command::new("cat");
                let mut cat = cat.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
                let (input, output) = (cat.stdin.take().unwrap(), cat.stdout.take().unwrap());
                let (mut pipes, mut echo) = (<$pipes>::new(input, output).unwrap(), Vec::new());
                assert_eq!(pipes.read(&mut echo, Duration::from_millis(1)), Heard::Nothing);

                let request: Vec<u8> = (0..1_000_000_u32).map(|n| (n % 251) as u8).collect();
                pipes.send(Box::new(std::io::Cursor::new(request.clone())));
                while echo.len() < request.len() {
                    assert_ne!(pipes.read(&mut echo, Duration::from_secs(60)), Heard::Closed);
                }
                assert!(echo == request);

                cat.kill().and_then(|()| cat.wait()).unwrap();
                assert_eq!(pipes.read(&mut echo, Duration::from_secs(60)), Heard::Closed);
            }
        };
    }

    echo_test!(polled_pipes_write_and_read_at_once, polled::Pipes);
    echo_test!(threaded_pipes_write_and_read_at_once, threaded::Pipes);
}
