//! A server's `CF.*` or `BF.*` commands, as a subject.

mod address;
mod filter;
mod growth;
mod keys;
mod ledger;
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
use ledger::Ledger;
use link::Link;
use redis::{Cmd, cmd};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::time::Duration;
use tempfile::TempDir;

/// Other users of the machine can read a command line, but not an environment.
const PLAN_VARIABLE: &str = "BLOOMCHECK_REDIS_PLAN";
/// How long the server gets to finish what a killed relay had sent.
const STRAGGLERS: Duration = Duration::from_millis(300);
const SWOLLEN: &str = "To spare the server, a filter that copies of a key have swollen to 64 times its \
    size is sent no more adds. Any such add counts as refused.";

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
    /// Whether the user may run `INFO`, and `SCANDUMP` with `LOADCHUNK`.
    has_info: bool,
    has_dumps: bool,
    ledger: Ledger,
    timeout: Duration,
    memory_mib: u64,
}

/// Without `commands`, it takes `CF.*` if the user may run them, and else `BF.*`.
pub(crate) fn subject(
    url: &str,
    commands: Option<Commands>,
    grows: bool,
    limits: Limits,
) -> Result<Subject> {
    let folder = tempfile::tempdir().map_err(|cause| Error::file(std::env::temp_dir(), cause))?;
    let mut plan = Plan {
        address: Address::parse(url, std::env::var(PASSWORD_VARIABLE).ok())?,
        keys: Keys::random(),
        commands: commands.unwrap_or(Commands::Cf),
        grows,
        has_info: false,
        has_dumps: false,
        ledger: Ledger { folder: folder.path().into() },
        timeout: limits.time,
        memory_mib: limits.memory_mib,
    };
    plan.choose_commands(commands)?;
    let sweeper = Sweeper { plan: plan.clone(), _folder: folder };
    plan.try_out()?;

    let program = std::env::current_exe().map_err(|cause| Error::file("bloomcheck", cause))?;
    let secret = serde_json::to_string(&plan).expect("a plan is plain JSON");
    let mut adapter = Adapter::new([program.as_os_str(), "relay-redis".as_ref()]);
    (adapter.limits, adapter.relay) = (limits, Some((PLAN_VARIABLE, secret)));
    let mut subject = adapter.start()?;
    subject.hello.wraps_saved_bytes = true;
    subject.hello.notes.extend((grows && plan.commands == Commands::Cf).then(|| SWOLLEN.into()));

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

    fn most_bytes(&self) -> u64 {
        self.memory_mib.saturating_mul(1 << 20)
    }

    /// One of the filter's commands, on this process's key.
    fn command(&self, name: &str) -> Cmd {
        cmd(&format!("{}.{name}", self.commands.prefix())).arg(self.keys.own()).take()
    }

    /// Finds out what the server knows and the user may run, and writes nothing there.
    ///
    /// Redis counts a command's arguments before it looks at the user's rights. So each command is
    /// sent with as many as it takes, and with a word where it needs a number.
    fn choose_commands(&mut self, wanted: Option<Commands>) -> Result<()> {
        let mut link = self.connect()?;
        self.commands = self.first_allowed(wanted, &mut link)?;
        for command in [self.keys.delete(std::process::id()), self.keys.renew()] {
            let what = "must allow DEL and EXPIRE on bloomcheck:*, or the run's filters would stay";
            link.allows(command)?.map_err(|words| self.address.error(what, words))?;
        }
        let info = link.allows(self.command("INFO"))?;
        if let (Err(words), true) = (&info, self.grows) {
            let prefix = self.commands.prefix();
            let what = format!(
                "must allow {prefix}.INFO, to cap a filter that grows, unless you give --redis-fixed"
            );
            return Err(self.address.error(&what, words));
        }
        self.has_info = info.is_ok();
        self.has_dumps = link.allows(self.command("SCANDUMP").arg("x").take())?.is_ok()
            && link.allows(self.command("LOADCHUNK").arg(&["x", "x"]).take())?.is_ok();
        Ok(())
    }

    fn first_allowed(&self, wanted: Option<Commands>, link: &mut Link) -> Result<Commands> {
        let mut reasons = Vec::new();
        for commands in wanted.map_or(vec![Commands::Cf, Commands::Bf], |one| vec![one]) {
            let name = format!("{}.RESERVE", commands.prefix());
            let sizes: &[&str] = if commands == Commands::Cf { &["x"] } else { &["x", "x"] };
            match link.allows(cmd(&name).arg(self.keys.own()).arg(sizes).take())? {
                Ok(()) => return Ok(commands),
                Err(words) if words.starts_with("NOPERM") => {
                    reasons.push(format!("this user may not run {name} on bloomcheck:* ({words})"));
                }
                Err(_) => reasons.push(format!("it does not know {name}")),
            }
        }
        Err(self.address.error("has no filter for this run", reasons.join(", and ")))
    }

    /// Makes a small filter, so that a command that is missing or forbidden shows before the search.
    fn try_out(&self) -> Result<()> {
        let mut filter = Filter::connect(self)?;
        let made = filter.reserve(Size { capacity: 100, rate: None })?;
        made.map_err(|words| self.address.error("did not make a filter", words))?;
        let removal = (self.commands == Commands::Cf).then_some(Action::Remove);
        let actions = [Action::Add, Action::Has].into_iter().chain(removal);
        filter.run(&actions.map(|action| (action, "x".into())).collect::<Vec<_>>()).map(drop)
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
struct Sweeper {
    plan: Plan,
    /// The ledger's.
    _folder: TempDir,
}

impl Sweeper {
    fn sweep(&self) -> Result<()> {
        let Plan { keys, ledger, .. } = &self.plan;
        let commands: Vec<_> = ledger.processes()?.into_iter().map(|id| keys.delete(id)).collect();
        let mut link = self.plan.connect()?;
        link.pipeline(&commands)?.into_iter().try_for_each(|reply| link.read(reply))
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        if interrupted() {
            std::thread::sleep(STRAGGLERS);
        }
        if self.sweep().is_err() {
            let minutes = EXPIRY_SECONDS / 60;
            _ = writeln!(
                std::io::stderr(),
                "note: this run could not delete its keys. Any that are left expire in {minutes} minutes"
            );
        }
    }
}
