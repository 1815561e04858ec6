//! The filter under test: a Rust type in this process, or an adapter in another.

#[cfg(feature = "cli")]
pub(crate) mod adapter;
/// The parser of answers is fuzzed without the rest.
#[cfg(all(feature = "fuzz", not(feature = "cli")))]
pub(crate) mod adapter {
    pub(crate) mod wire;
}
#[cfg(feature = "cli")]
pub(crate) mod builtins;
mod driver;
mod hello;
mod local;
mod panics;
mod serve;

pub(crate) use driver::{Counters, Driver, Halt, Pace, See, Stop, Watch};
pub(crate) use hello::{Extra, Hello};
pub(crate) use panics::catch as catch_panic;
#[cfg(feature = "fuzz")]
pub(crate) use serve::answer_lines;
pub use serve::serve;

use bloomcheck_oracle::Filter;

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
