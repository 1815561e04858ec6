//! The filter under test: a Rust type in this process, or an adapter in another.

#[cfg(feature = "cli")]
mod adapter;
#[cfg(feature = "cli")]
pub(crate) mod builtins;
#[cfg(feature = "cli")]
pub(crate) mod by_name;
mod driver;
mod halt;
mod local;
mod pair;
mod panics;
#[cfg(feature = "cli")]
pub(crate) mod redis;
mod serve;
pub(crate) mod wire;

#[cfg(feature = "cli")]
pub(crate) use adapter::{Adapter, Limits};
pub(crate) use driver::{Coverage, Driver, Pace, Reloaded, See, Shown, Stop, Watch, as_counters};
pub(crate) use halt::Halt;
pub(crate) use panics::catch as catch_panic;
#[cfg(feature = "fuzz")]
pub(crate) use serve::answer_lines;
pub use serve::serve;

use crate::spec::Hello;
use bloomcheck_oracle::Filter;

/// The cap on a filter's memory, unless a flag gives another.
const DEFAULT_MEMORY_MIB: u64 = 1024;

pub(crate) struct Subject {
    pub hello: Hello,
    /// What names it on the command line, for the replay command. Empty for a user's Rust type.
    pub args: Vec<String>,
    /// It runs in another process, where an op costs far more.
    pub is_adapter: bool,
    drivers: Box<dyn Fn() -> Box<dyn Driver> + Send + Sync>,
}

impl Subject {
    pub fn of<F: Filter + 'static>() -> Subject {
        Subject {
            hello: local::hello::<F>(),
            args: Vec::new(),
            is_adapter: false,
            drivers: Box::new(|| Box::new(local::Local::<F>::new())),
        }
    }

    /// A driver for the calling thread. It is cheap to ask for one for each piece of work.
    pub fn driver(&self) -> Box<dyn Driver> {
        (self.drivers)()
    }
}
