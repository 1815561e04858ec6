//! Runs a Rust filter's shared ops on several threads.

use super::lend_all;
use crate::spec::{Op, Outcome, Step};
use crate::subject::{Halt, panics};
use bloomcheck_oracle::{Key, Shared};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// Threads that meet this often in a row have most likely been given a core each, even on a busy machine.
const MEETINGS: usize = 12;
/// On a machine that has no two cores to give, longer would only make it busier.
const MOST_SPINNING: Duration = Duration::from_millis(25);

pub(super) fn run<K: Key + ?Sized>(
    filter: &dyn Shared<K>,
    threads: &[&[Step]],
) -> Result<Vec<Vec<Outcome>>, Halt> {
    let fits = std::thread::available_parallelism().is_ok_and(|cores| threads.len() <= cores.get());
    let start = &Start { threads: threads.len(), fits, arrivals: AtomicUsize::new(0) };
    std::thread::scope(|scope| {
        let spawn = |&steps| scope.spawn(move || panics::catch(|| run_one(filter, steps, start)));
        let running: Vec<_> = threads.iter().map(spawn).collect();
        running.into_iter().map(|thread| thread.join().expect("its panic is caught")).collect()
    })
}

/// A barrier that spins, since waking a thread takes longer than all of its ops.
struct Start {
    threads: usize,
    /// There is a core for each.
    fits: bool,
    arrivals: AtomicUsize,
}

impl Start {
    fn wait(&self) {
        let start = Instant::now();
        for meeting in 1..=MEETINGS {
            self.arrivals.fetch_add(1, SeqCst);
            while self.arrivals.load(SeqCst) < meeting * self.threads {
                if self.fits && start.elapsed() < MOST_SPINNING {
                    std::hint::spin_loop()
                } else {
                    std::thread::yield_now()
                }
            }
        }
    }
}

fn run_one<K: Key + ?Sized>(filter: &dyn Shared<K>, steps: &[Step], start: &Start) -> Vec<Outcome> {
    let ops: Vec<_> =
        steps.iter().flat_map(|step| std::iter::repeat_n(&step.op, step.times as usize)).collect();
    let (mut scratch, mut refused) = (vec![String::new(); ops.len()], foldhash::HashSet::default());
    let keys = lend_all(ops.iter().flat_map(|op| op.key()), &mut scratch);
    start.wait();
    let run = |(op, key): (&&Op, _)| match *op {
        Op::Add(name) if filter.add_shared(key) => {
            refused.remove(name);
            Outcome::Added
        }
        Op::Add(name) => {
            refused.insert(name.clone());
            Outcome::Refused
        }
        Op::Remove(name) if refused.remove(name) => Outcome::Skipped,
        Op::Remove(_) => Outcome::of_remove(filter.remove_shared(key)),
        _ => Outcome::of_has(filter.has_shared(key)),
    };
    ops.iter().zip(keys).map(run).collect()
}
