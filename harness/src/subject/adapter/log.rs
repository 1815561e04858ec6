//! An adapter's standard error, of which the end is shown if something goes wrong.

use crate::subject::halt::says_out_of_memory;
use std::collections::VecDeque;
use std::io::Read;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Go and Node say why they end, and then print every stack.
const KEPT_BYTES: usize = 1 << 20;
const SHOWN_BYTES: usize = 2000;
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

    /// The end of the log, after the line that says why the process ended if that is further up.
    pub fn last_words(&self) -> String {
        let start = Instant::now();
        while !self.reader.is_finished() && start.elapsed() < WAIT_FOR_THE_END {
            std::thread::sleep(Duration::from_millis(1));
        }
        let Tail { bytes, since_mark } = &mut *self.tail.lock().expect("no thread panics");
        let bytes = &*bytes.make_contiguous();
        let last =
            |count: usize| String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(count)..]);
        let (recent, end) = (last(*since_mark), last(SHOWN_BYTES));
        let lines = || recent.lines().filter(|line| !line.trim().is_empty());
        match lines().find(|line| says_out_of_memory(line)).or(lines().next()) {
            Some(why) if !end.contains(why) && why.len() < SHOWN_BYTES => {
                let whole_lines = end.split_once('\n').map_or("", |(_, rest)| rest);
                format!("{why}\n...\n{}", whole_lines.trim_end())
            }
            _ => end.trim().into(),
        }
    }
}
