//! One filter on the server, and what its replies mean.

use super::link::{Link, Reply};
use super::{Commands, Plan};
use crate::error::Result;
use crate::spec::Outcome;
use redis::{Cmd, Value, cmd};
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::Barrier;

/// How RedisBloom says that a filter is full, may grow no more, or failed to grow.
const REFUSALS: [&str; 3] = ["is full", "expansions reached", "problem inserting"];
/// The most keys in one lookup, so that no command holds up the server's other clients.
const LOOKUPS: usize = 256;

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Size {
    pub capacity: u64,
    pub rate: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    Add,
    Remove,
    Has,
}

pub(super) type Call = (Action, String);
/// A piece of a dump, after the number that `LOADCHUNK` wants with it.
pub(super) type Chunk = (i64, Vec<u8>);

pub(super) struct Filter<'a> {
    plan: &'a Plan,
    key: String,
    size: Size,
    link: Link,
    /// For `parallel`.
    more_links: Vec<Link>,
}

impl<'a> Filter<'a> {
    pub fn connect(plan: &'a Plan) -> Result<Filter<'a>> {
        let (key, link) = (plan.keys.own(), plan.connect()?);
        Ok(Filter { plan, key, size: Size::default(), link, more_links: vec![] })
    }

    fn command(&self, name: &str) -> Cmd {
        cmd(&format!("{}.{name}", self.plan.commands.prefix())).arg(&self.key).take()
    }

    /// Makes an empty filter in place of the last one, or gives the reason why not.
    pub fn reserve(&mut self, size: Size) -> Result<Result<(), String>> {
        self.size = size;
        let (mut reserve, rate) = (self.command("RESERVE"), size.rate.unwrap_or(0.01));
        let (bits_for_a_key, fixed) = match self.plan.commands {
            Commands::Cf => (8.0, &["EXPANSION", "0"][..]),
            Commands::Bf => {
                reserve.arg(rate);
                (-rate.log2() / 2f64.ln(), &["NONSCALING"][..])
            }
        };
        if size.capacity as f64 * bits_for_a_key / f64::from(8 << 20) > self.plan.memory_mib as f64
        {
            return Ok(Err("the filter would pass --max-memory".into()));
        }
        reserve.arg(size.capacity).arg(if self.plan.grows { &[] } else { fixed });
        self.replace_by(reserve)
    }

    /// The expiry travels with the command that creates the key.
    fn replace_by(&mut self, create: Cmd) -> Result<Result<(), String>> {
        let keys = &self.plan.keys;
        let commands = [&keys.make_way()[..], &[create], &keys.renew()].concat();
        let mut replies = self.link.pipeline(&commands)?;
        let created = replies.remove(keys.make_way().len());
        replies.into_iter().try_for_each(|reply| self.link.read::<()>(reply))?;
        Ok(created.map(drop))
    }

    /// A filter that was evicted or deleted says no to every key, so each exchange ends by asking
    /// whether it is still there.
    fn exchange(&mut self, mut commands: Vec<Cmd>) -> Result<Vec<Reply>> {
        let count = commands.len();
        commands.extend(self.plan.keys.renew());
        let mut replies = self.link.pipeline(&commands)?;
        if !self.link.read::<bool>(replies.pop().expect("each command has a reply"))? {
            let why = "it was evicted, or another client deleted it";
            return Err(self.link.address.error("no longer has the filter", why));
        }
        replies.truncate(count);
        Ok(replies)
    }

    /// The calls must be one add, one remove, or lookups.
    fn command_for(&self, calls: &[Call]) -> Cmd {
        let mut command = match calls[0].0 {
            // A plain ADD would make a missing filter anew, with another size and no expiry.
            Action::Add => self.command("INSERT").arg("NOCREATE").arg("ITEMS").take(),
            Action::Remove => self.command("DEL"),
            Action::Has => self.command("MEXISTS"),
        };
        command.arg(calls.iter().map(|(_, key)| key).collect::<Vec<_>>()).take()
    }

    /// Each add is a command of its own, since a server treats a full filter differently in the
    /// middle of one, and an answer must not depend on how ops are batched.
    pub fn run(&mut self, calls: &[Call]) -> Result<Vec<Outcome>> {
        let runs = calls.chunk_by(|a, b| a.0 == Action::Has && b.0 == Action::Has);
        let groups: Vec<_> = runs.flat_map(|run| run.chunks(LOOKUPS)).collect();
        let replies =
            self.exchange(groups.iter().map(|calls| self.command_for(calls)).collect())?;
        let mut outcomes = Vec::with_capacity(calls.len());
        for (calls, reply) in groups.into_iter().zip(replies) {
            outcomes.extend(self.outcomes(&self.link, calls, reply)?);
        }
        Ok(outcomes)
    }

    fn outcomes(&self, link: &Link, calls: &[Call], reply: Reply) -> Result<Vec<Outcome>> {
        let items = match reply {
            Ok(Value::Array(items)) => items.into_iter().map(|item| link.sort(item)).collect(),
            other => Ok(vec![other]),
        }?;
        if items.len() != calls.len() {
            let counts = format!("{} answers for {} keys", items.len(), calls.len());
            return Err(link.address.error("gave an odd reply", counts));
        }
        let outcome = |item: Reply| match (calls[0].0, item) {
            (Action::Add, Err(words)) if is_refusal(&words) => Ok(Outcome::Refused),
            // To BF.INSERT, 0 means that the key seems to be there already.
            (Action::Add, item) => link.read(item).map(|n: i64| {
                Outcome::of_add(n > 0 || n == 0 && self.plan.commands == Commands::Bf)
            }),
            (Action::Remove, item) => link.read(item).map(Some).map(Outcome::of_remove),
            (Action::Has, item) => link.read(item).map(Outcome::of_has),
        };
        items.into_iter().map(outcome).collect()
    }

    /// Each list gets a connection, and goes op by op: a server would run a pipeline in one go.
    /// `None` is a remove that was skipped.
    pub fn parallel(&mut self, lists: &[Vec<Call>]) -> Result<Vec<Vec<Option<Outcome>>>> {
        let mut links = std::mem::take(&mut self.more_links);
        while links.len() < lists.len() {
            links.push(self.plan.connect()?);
        }
        let (this, start) = (&*self, &Barrier::new(lists.len()));
        let results = std::thread::scope(|scope| {
            let spawn = |(link, calls)| scope.spawn(move || this.run_in_turn(link, calls, start));
            let threads: Vec<_> =
                links.iter_mut().zip(lists.iter().map(Vec::as_slice)).map(spawn).collect();
            threads.into_iter().map(|thread| thread.join().expect("it does not panic")).collect()
        });
        self.more_links = links;
        self.exchange(vec![]).and(results)
    }

    fn run_in_turn(
        &self,
        link: &mut Link,
        calls: &[Call],
        start: &Barrier,
    ) -> Result<Vec<Option<Outcome>>> {
        let (mut outcomes, mut refused) = (Vec::new(), HashMap::<&str, usize>::new());
        start.wait();
        for call in calls.chunks(1) {
            let refusals = refused.entry(&call[0].1).or_default();
            if call[0].0 == Action::Remove && *refusals > 0 {
                *refusals -= 1;
                outcomes.push(None);
                continue;
            }
            let reply = link.send(&self.command_for(call))?;
            let outcome = self.outcomes(link, call, reply)?[0];
            *refusals += usize::from(outcome == Outcome::Refused);
            outcomes.push(Some(outcome));
        }
        Ok(outcomes)
    }

    fn ask<T: redis::FromRedisValue>(&mut self, command: Cmd) -> Result<T> {
        let reply = self.exchange(vec![command])?.remove(0);
        self.link.read(reply)
    }

    pub fn bytes(&mut self) -> Result<u64> {
        let mut fields: HashMap<String, Value> = self.ask(self.command("INFO"))?;
        self.link.read(Ok(fields.remove("Size").unwrap_or(Value::Nil)))
    }

    pub fn dump(&mut self) -> Result<Vec<Chunk>> {
        let mut chunks: Vec<Chunk> = Vec::new();
        loop {
            let last = chunks.last().map_or(0, |chunk| chunk.0);
            match self.ask::<(i64, Option<Vec<u8>>)>(self.command("SCANDUMP").arg(last).take())? {
                (0, _) => return Ok(chunks),
                (next, Some(data)) if next != last => chunks.push((next, data)),
                _ => return Err(self.link.address.error("gave an odd reply", "a dump stalls")),
            }
        }
    }

    /// If the server turns the dump down, an empty filter is left.
    pub fn load(&mut self, chunks: &[Chunk]) -> Result<Result<(), String>> {
        let command = |chunk: &Chunk| self.command("LOADCHUNK").arg(chunk.0).arg(&chunk.1).take();
        let mut commands = chunks.iter().map(command).collect::<Vec<_>>().into_iter();
        // RedisBloom's dump of an empty cuckoo filter has no chunks.
        let Some(first) = commands.next() else { return self.reserve(self.size) };
        let mut loaded = self.replace_by(first)?;
        if loaded.is_ok() && commands.len() > 0 {
            let replies = self.exchange(commands.collect())?;
            loaded = replies.into_iter().try_for_each(|reply| reply.map(drop));
        }
        if loaded.is_err() {
            _ = self.reserve(self.size)?;
        }
        Ok(loaded)
    }

    /// Whether the server knows this command. A known one complains of its missing arguments.
    pub fn knows(&mut self, name: &str) -> Result<bool> {
        let reply = self.link.send(&self.command(name))?;
        Ok(!reply.is_err_and(|words| words.to_lowercase().contains("unknown")))
    }
}

/// Any other error ends the run, since a filter that refused everything could lose nothing.
/// Some servers give no reason for a refusal.
fn is_refusal(words: &str) -> bool {
    words.trim().is_empty() || REFUSALS.iter().any(|refusal| words.contains(refusal))
}
