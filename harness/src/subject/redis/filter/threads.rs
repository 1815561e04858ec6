//! Calls on one filter from several connections at once.

use super::{Action, Call, Filter};
use crate::error::Result;
use crate::spec::Outcome;
use crate::subject::redis::growth::Info;
use crate::subject::redis::link::Link;
use std::collections::HashMap;
use std::sync::{Barrier, Mutex};

/// What the threads of one `parallel` share.
struct Shared {
    start: Barrier,
    threads: u64,
    /// The most that a growing filter has been seen to hold.
    fullest: Mutex<Info>,
    room: u64,
}

impl Filter<'_> {
    /// Each list gets a connection, and goes op by op: a server would run a pipeline in one go.
    /// `None` is a remove that was skipped.
    pub fn parallel(&mut self, lists: &[Vec<Call>]) -> Result<Vec<Vec<Option<Outcome>>>> {
        let mut links = std::mem::take(&mut self.more_links);
        while links.len() < lists.len() {
            links.push(self.plan.connect()?);
        }
        let (turn, room) = self.take_turn()?;
        let shared = &Shared {
            start: Barrier::new(lists.len()),
            threads: lists.len() as u64,
            fullest: Mutex::new(self.info),
            room,
        };
        let this = &*self;
        let results: Result<Vec<_>> = std::thread::scope(|scope| {
            let spawn = |(link, calls)| scope.spawn(move || this.run_alone(link, calls, shared));
            let threads: Vec<_> =
                links.iter_mut().zip(lists.iter().map(Vec::as_slice)).map(spawn).collect();
            threads.into_iter().map(|thread| thread.join().expect("it does not panic")).collect()
        });
        self.more_links = links;
        self.exchange_and_measure(vec![], &turn)?;
        let results = results?;
        results.iter().flatten().flatten().for_each(|&outcome| self.count(outcome));
        Ok(results)
    }

    fn run_alone(
        &self,
        link: &mut Link,
        calls: &[Call],
        shared: &Shared,
    ) -> Result<Vec<Option<Outcome>>> {
        let (mut outcomes, mut refused) = (Vec::new(), HashMap::<&str, usize>::new());
        shared.start.wait();
        for call in calls.chunks(1) {
            let refusals = refused.entry(&call[0].1).or_default();
            let outcome = match call[0].0 {
                Action::Remove if *refusals > 0 => {
                    *refusals -= 1;
                    outcomes.push(None);
                    continue;
                }
                Action::Add if self.info.grows() => self.add_and_measure(link, call, shared)?,
                _ => {
                    let reply = link.send(&self.command_for(call))?;
                    self.outcomes(link, call, reply)?[0]
                }
            };
            *refusals += usize::from(outcome == Outcome::Refused);
            outcomes.push(Some(outcome));
        }
        Ok(outcomes)
    }

    fn add_and_measure(&self, link: &mut Link, call: &[Call], shared: &Shared) -> Result<Outcome> {
        let fullest = || shared.fullest.lock().expect("no thread panics with the lock");
        let before = *fullest();
        if before.bytes > self.swollen_size(before.keys) {
            return Ok(Outcome::Refused);
        }
        // Each other thread may have an add on its way.
        if before.adds_within(shared.room, u64::MAX) < shared.threads {
            return Err(self.out_of_room());
        }
        let mut replies = link.pipeline(&[self.command_for(call), self.command("INFO")])?;
        let outcome = self.outcomes(link, call, replies.remove(0))?[0];
        let after = self.read_info(replies.remove(0))?;
        let mut fullest = fullest();
        *fullest = fullest.fuller(after);
        Ok(outcome)
    }
}
