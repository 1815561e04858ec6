//! An adapter's standard error, of which the end is shown if something goes wrong.

use super::redaction::Redaction;
use crate::subject::halt::says_out_of_memory;
use std::collections::VecDeque;
use std::io::Read;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Go and Node say why they end, and then print every stack.
const KEPT_BYTES: usize = 1 << 20;
const SHOWN_BYTES: usize = 2000;
/// This much is redacted before the end of it is cut off, so that no cut leaves half of a secret.
pub(super) const REDACTED_BYTES: usize = 1 << 14;
/// A process that has left the adapter's group may keep the pipe open.
const WAIT_FOR_THE_END: Duration = Duration::from_millis(250);

pub(super) struct Log {
    tail: Arc<Mutex<Tail>>,
    reader: JoinHandle<()>,
}

#[derive(Default)]
struct Tail {
    bytes: VecDeque<u8>,
    since_mark: usize,
}

impl Log {
    pub fn keep(mut pipe: impl Read + Send + 'static) -> Log {
        let tail = Arc::new(Mutex::new(Tail::default()));
        let its_own = tail.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                let mut tail = its_own.lock().expect("no thread panics with the lock");
                tail.bytes.extend(&buffer[..count]);
                tail.since_mark += count;
                let excess = tail.bytes.len().saturating_sub(KEPT_BYTES);
                tail.bytes.drain(..excess);
            }
        });
        Log { tail, reader }
    }

    /// What was written until now is about earlier ops.
    pub fn mark(&self) {
        self.tail.lock().expect("no thread panics with the lock").since_mark = 0;
    }

    /// Waits for the last of it, once the adapter has been killed.
    pub fn finish(&self) {
        let start = Instant::now();
        while !self.reader.is_finished() && start.elapsed() < WAIT_FOR_THE_END {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// What was written since the mark, as it was written.
    pub fn recent(&self) -> String {
        self.last(|tail| tail.since_mark)
    }

    /// The end of the log, after the line that says why the process ended if that is further up.
    pub fn last_words(&self, redaction: &Redaction) -> String {
        let (recent, end) = (self.recent(), redaction.apply(&self.last(|_| REDACTED_BYTES)));
        let end = String::from_utf8_lossy(last_of(end.as_bytes(), SHOWN_BYTES));
        let lines = || recent.lines().filter(|line| !line.trim().is_empty());
        let why = lines().find(|line| says_out_of_memory(line)).or(lines().next());
        match why.filter(|why| why.len() < SHOWN_BYTES).map(|why| redaction.apply(why)) {
            Some(why) if !end.contains(&why) => {
                let whole_lines = end.split_once('\n').map_or("", |(_, rest)| rest);
                format!("{why}\n...\n{}", whole_lines.trim_end())
            }
            _ => end.trim().into(),
        }
    }

    fn last(&self, count: impl Fn(&Tail) -> usize) -> String {
        let mut tail = self.tail.lock().expect("no thread panics with the lock");
        let count = count(&tail);
        String::from_utf8_lossy(last_of(tail.bytes.make_contiguous(), count)).into()
    }
}

fn last_of(bytes: &[u8], count: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(count)..]
}
