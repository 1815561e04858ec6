//! Windows cannot poll a pipe, so there each of the two has a thread.

use super::{CHUNK_BYTES, Heard, Request};
use std::io::{self, Read};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::Builder;
use std::time::Duration;

/// The reading thread stays at most this many chunks ahead, so a flood fills no memory.
const WAITING_CHUNKS: usize = 4;

pub(crate) struct Pipes {
    requests: Sender<Request>,
    /// `None` says that a pipe has closed.
    chunks: Receiver<Option<Vec<u8>>>,
}

impl Pipes {
    pub fn new(mut input: ChildStdin, mut output: ChildStdout) -> io::Result<Pipes> {
        let (requests, unwritten) = mpsc::channel::<Request>();
        let (from_reader, chunks) = mpsc::sync_channel(WAITING_CHUNKS);
        let from_writer = from_reader.clone();
        Builder::new().spawn(move || {
            _ = unwritten
                .iter()
                .try_for_each(|mut request| io::copy(&mut request, &mut input).map(drop));
            _ = from_writer.send(None);
        })?;
        Builder::new().spawn(move || {
            let mut chunk = vec![0; CHUNK_BYTES];
            while let Ok(count @ 1..) = output.read(&mut chunk)
                && from_reader.send(Some(chunk[..count].to_vec())).is_ok()
            {}
            _ = from_reader.send(None);
        })?;
        Ok(Pipes { requests, chunks })
    }

    /// If the adapter has closed its input, `read` says so.
    pub fn send(&mut self, request: Request) {
        _ = self.requests.send(request);
    }

    /// Appends the adapter's next output to `bytes`.
    pub fn read(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Heard {
        match self.chunks.recv_timeout(timeout) {
            Ok(Some(chunk)) => {
                bytes.extend(chunk);
                Heard::Bytes
            }
            Err(RecvTimeoutError::Timeout) => Heard::Nothing,
            Ok(None) | Err(RecvTimeoutError::Disconnected) => Heard::Closed,
        }
    }
}
