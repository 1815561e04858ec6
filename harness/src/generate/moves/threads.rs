//! The moves that run several threads on one filter.
//!
//! Each thread adds a few keys, looks some up and removes its own again, over and over. What
//! varies is where that happens: in a tiny table near full, among colliding keys, or as it grows.

use crate::generate::{Player, Style};
use crate::judge::Play;
use crate::spec::{Key, Op, Outcome, Step, Verb, in_threads};

/// A thread must run for far longer than it takes to start one.
const OPS_OF_A_THREAD: usize = 2000;
/// On a busy machine threads take turns of milliseconds, so they get up to this many ops to overlap.
const MOST_OPS_OF_A_THREAD: usize = 64_000;
const TRIES_TO_OVERLAP: usize = 40;
/// A thread proves that it overlapped with the next if it sees this many of that one's keys arrive.
const WITNESSES: usize = 3;
const MOST_IN_A_POOL: usize = 256;

impl Player<'_, '_> {
    /// Runs threads in a roomy filter, until they are seen to overlap.
    pub(super) fn overlap(&mut self) -> Play {
        if !self.may(Verb::Parallel) {
            return Ok(());
        }
        self.fill(self.capacity / 8, 1)?;
        let (pools, mut ops) = (self.pools(2, self.capacity / 16), OPS_OF_A_THREAD);
        for _ in 0..TRIES_TO_OVERLAP {
            let before = self.reach.threads.overlapped;
            self.together(&pools, ops)?;
            if self.reach.threads.is_established() || !has_two_cores() {
                break;
            }
            ops =
                MOST_OPS_OF_A_THREAD.min(ops << u32::from(self.reach.threads.overlapped == before));
        }
        Ok(())
    }

    pub(super) fn race(&mut self) -> Play {
        if !self.may(Verb::Parallel) {
            return Ok(());
        }
        self.keys.style = Style::Random;
        let (threads, eighths) = (self.one_of(&[2, 2, 2, 3]), self.one_of(&[0, 2, 4, 6, 7]));
        self.fill(self.capacity * eighths / 8, 1)?;
        let grows = self.session.hello.grows;
        let room = self.one_of(if grows { &[8, 32, 128, 512] } else { &[7, 8, 9, 12] })
            * self.capacity
            / 8;
        let mut pools = self.pools(threads, room.saturating_sub(self.load()) / threads);
        match self.rng.u8(..8) {
            0 => pools[1] = pools[0].clone(),
            1 if self.load() > 0 => {
                let candidates = self.keys.take(1000);
                let collisions = self.look_up(&candidates)?.into_iter().take(2 * threads);
                collisions.enumerate().for_each(|(n, key)| pools[n % threads].insert(0, key));
            }
            2 if self.may(Verb::Remove) => {
                let (hot, top) = (self.keys.take(1), self.one_of(&[15, 255]));
                self.add(&hot, top - 1)?;
                pools.iter_mut().for_each(|pool| pool.insert(0, hot[0].clone()));
            }
            _ => {}
        }
        self.together(&pools, OPS_OF_A_THREAD)?;
        self.sweep()
    }

    fn pools(&mut self, threads: usize, keys: usize) -> Vec<Vec<Key>> {
        let most = if self.may(Verb::Remove) && !self.session.hello.grows {
            MOST_IN_A_POOL
        } else {
            OPS_OF_A_THREAD
        };
        (0..threads).map(|_| self.keys.take(keys.clamp(1, most))).collect()
    }

    /// Each thread has about this many ops, on the keys of its pool.
    fn together(&mut self, pools: &[Vec<Key>], ops: usize) -> Play {
        let residents = self.some_held(64);
        let witnesses: Vec<_> = pools.iter().map(|_| self.keys.take(WITNESSES)).collect();
        let threads: Vec<Vec<_>> = (0..pools.len())
            .map(|n| {
                let watch = || witnesses[(n + 1) % pools.len()].iter().cloned().map(Op::Has);
                let arrive = witnesses[n].iter().cloned().map(Op::Add);
                let work = self.ops_of_a_thread(&pools[n], &residents, ops);
                watch().chain(arrive).chain(work).chain(watch()).map(|op| op.times(1)).collect()
            })
            .collect();
        let (steps_before, before) = self
            .session
            .send()
            .map(|()| (self.session.played().0.steps.len(), self.session.played().1.len()))?;
        self.session.play(in_threads(threads))?;
        let (case, outcomes) = self.session.played();
        let ops = case.steps[steps_before..]
            .iter()
            .flat_map(|Step { op, times }| std::iter::repeat_n(op, *times as usize));
        let said: Vec<_> =
            ops.zip(&outcomes[before..]).filter(|(op, _)| op.verb() == Verb::Has).collect();
        let arrived = |key: &Key| {
            let answers =
                said.iter().filter(|(op, _)| op.key() == Some(key)).map(|(_, said)| **said);
            answers.take(2).eq([Outcome::No, Outcome::Yes])
        };
        self.reach.threads.runs += 1;
        self.reach.threads.overlapped +=
            u64::from(has_two_cores() && witnesses.iter().any(|keys| keys.iter().all(arrived)));
        self.remove(&witnesses.concat(), 1)
    }

    /// The pool goes in and out, and is in at the end. Without removal, lookups fill the time.
    fn ops_of_a_thread(&mut self, pool: &[Key], residents: &[Key], length: usize) -> Vec<Op> {
        let (mut ops, lookups) = (Vec::new(), self.one_of(&[0, 1, 1, 3]));
        loop {
            let is_in = !ops.is_empty() && !self.may(Verb::Remove);
            for key in pool {
                ops.push(if is_in { Op::Has(key.clone()) } else { Op::Add(key.clone()) });
                ops.extend(
                    (0..lookups).flat_map(|_| self.rng.choice(residents)).cloned().map(Op::Has),
                );
            }
            if ops.len() >= length {
                return ops;
            }
            for key in pool.iter().filter(|_| self.may(Verb::Remove)) {
                ops.extend([Op::Has(key.clone()), Op::Remove(key.clone())]);
            }
        }
    }
}

/// On one core, threads only take turns.
fn has_two_cores() -> bool {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES > 1
}
