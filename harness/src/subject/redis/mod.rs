//! A server's `CF.*` or `BF.*` commands, as a subject.

mod address;
mod filter;
mod keys;
mod link;
mod relay;
mod socket;

pub(crate) use relay::relay;

use super::{Adapter, Driver, Limits, Subject};
use crate::deadline::interrupted;
use crate::error::{Error, Result};
use address::{Address, PASSWORD_VARIABLE};
use filter::{Action, Filter, Size};
use keys::{EXPIRY_SECONDS, Keys};
use link::Link;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Other users of the machine can read a command line, but not an environment.
const PLAN_VARIABLE: &str = "BLOOMCHECK_REDIS_PLAN";
/// How long the server gets to finish what a killed relay had sent.
const STRAGGLERS: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum Commands {
    Cf,
    Bf,
}

impl Commands {
    fn prefix(self) -> &'static str {
        match self {
            Commands::Cf => "CF",
            Commands::Bf => "BF",
        }
    }
}

/// All that a relay needs to know.
#[derive(Clone, Serialize, Deserialize)]
struct Plan {
    address: Address,
    keys: Keys,
    commands: Commands,
    grows: bool,
    /// The optional ops that the server has commands for.
    ops: Vec<String>,
    timeout: Duration,
    memory_mib: u64,
}

/// Without `commands`, it takes `CF.*` if the server has them, and else `BF.*`.
pub(crate) fn subject(
    url: &str,
    commands: Option<Commands>,
    grows: bool,
    limits: Limits,
) -> Result<Subject> {
    let mut plan = Plan {
        address: Address::parse(url, std::env::var(PASSWORD_VARIABLE).ok())?,
        keys: Keys::random(),
        commands: commands.unwrap_or(Commands::Cf),
        grows,
        ops: vec![],
        timeout: limits.time,
        memory_mib: limits.memory_mib,
    };
    plan.choose_commands(commands)?;
    let sweeper = Sweeper(plan.clone());
    plan.ops = plan.try_out()?;

    let program = std::env::current_exe().map_err(|cause| Error::file("bloomcheck", cause))?;
    let secret = serde_json::to_string(&plan).expect("a plan is plain JSON");
    let mut adapter = Adapter::new([program.as_os_str(), "relay-redis".as_ref()]);
    (adapter.limits, adapter.relay) = (limits, Some((PLAN_VARIABLE, secret)));
    let mut subject = adapter.start()?;

    let chosen = plan.commands.prefix().to_lowercase();
    subject.args = vec!["--redis".into(), plan.address.url, "--redis-commands".into(), chosen];
    subject.args.extend((!grows).then(|| "--redis-fixed".into()).into_iter().chain(limits.flags()));
    let run = Run { drivers: subject.drivers, _sweeper: sweeper };
    Ok(Subject { drivers: Box::new(move || run.driver()), ..subject })
}

impl Plan {
    fn connect(&self) -> Result<Link> {
        Link::open(&self.address, self.timeout)
    }

    /// It writes nothing to the server.
    fn choose_commands(&mut self, wanted: Option<Commands>) -> Result<()> {
        let choices = wanted.map_or(vec![Commands::Cf, Commands::Bf], |one| vec![one]);
        for &commands in &choices {
            self.commands = commands;
            if Filter::connect(self)?.knows("RESERVE")? {
                return Ok(());
            }
        }
        let names: Vec<_> = choices.iter().map(|one| format!("{}.RESERVE", one.prefix())).collect();
        let missing = format!("it does not know {}", names.join(" or "));
        Err(self.address.error("has no such filter", missing))
    }

    /// Makes a small filter, so that a command that is missing or forbidden shows before the search.
    /// Returns the optional ops.
    fn try_out(&self) -> Result<Vec<String>> {
        let mut filter = Filter::connect(self)?;
        let made = filter.reserve(Size { capacity: 100, rate: None })?;
        made.map_err(|words| self.address.error("did not make a filter", words))?;
        let removal = (self.commands == Commands::Cf).then_some(Action::Remove);
        let actions = [Action::Add, Action::Has].into_iter().chain(removal);
        filter.run(&actions.map(|action| (action, "x".into())).collect::<Vec<_>>())?;
        let mut ops = vec!["parallel"];
        if filter.knows("INFO")? {
            ops.push("bytes");
        }
        if filter.knows("SCANDUMP")? && filter.knows("LOADCHUNK")? {
            ops.extend(["reload", "save"]);
        }
        Ok(ops.into_iter().map(String::from).collect())
    }
}

/// Fields are dropped in order, so the relays end before their keys are deleted.
struct Run {
    drivers: Box<dyn Fn() -> Box<dyn Driver> + Send + Sync>,
    _sweeper: Sweeper,
}

impl Run {
    fn driver(&self) -> Box<dyn Driver> {
        (self.drivers)()
    }
}

/// Deletes the run's keys when it is dropped. Relays cannot, since they are killed.
struct Sweeper(Plan);

impl Drop for Sweeper {
    fn drop(&mut self) {
        if interrupted() {
            std::thread::sleep(STRAGGLERS);
        }
        if self.0.connect().and_then(|mut link| self.0.keys.delete_all(&mut link)).is_err() {
            let minutes = EXPIRY_SECONDS / 60;
            eprintln!(
                "note: this run could not delete its keys. Any that are left expire in {minutes} minutes"
            );
        }
    }
}
