//! On Unix the calling thread polls both pipes, since waking another thread costs more than most
//! answers do.

use super::{CHUNK_BYTES, Heard, Request};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

pub(crate) struct Pipes {
    input: ChildStdin,
    output: ChildStdout,
    unwritten: Option<Request>,
    chunk: Vec<u8>,
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Pipes> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Pipes { input, output, unwritten: None, chunk: vec![0; CHUNK_BYTES] })
    }

    /// The request is written during the calls to `read` that follow.
    pub fn send(&mut self, request: Request) {
        self.unwritten = Some(request);
    }

    /// Appends the adapter's next output to `bytes`. It may return before the timeout.
    pub fn read(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Heard {
        let is_input_open = self.write_what_fits().is_ok();
        let timeout = if is_input_open { timeout } else { Duration::ZERO };
        let timeout = Timespec::try_from(timeout).expect("the timeout is short");
        let mut pipes =
            [PollFd::new(&self.output, PollFlags::IN), PollFd::new(&self.input, PollFlags::OUT)];
        let awaited = if self.unwritten.is_none() { 1 } else { 2 };
        // A poll fails when a signal arrives, and the caller then tries again.
        if poll(&mut pipes[..awaited], Some(&timeout)).is_err() || pipes[0].revents().is_empty() {
            return if is_input_open { Heard::Nothing } else { Heard::Closed };
        }
        match self.output.read(&mut self.chunk) {
            Ok(0) | Err(_) => Heard::Closed,
            Ok(count) => {
                bytes.extend_from_slice(&self.chunk[..count]);
                Heard::Bytes
            }
        }
    }

    fn write_what_fits(&mut self) -> io::Result<()> {
        while let Some(request) = &mut self.unwritten {
            let next = request.fill_buf()?;
            if next.is_empty() {
                self.unwritten = None;
                break;
            }
            match self.input.write(next) {
                Ok(count) => request.consume(count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
