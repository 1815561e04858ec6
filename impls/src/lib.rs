//! Correct and deliberately faulty filters. They share the oracle's types and none of its logic.
//!
//! The filters are reached through [`catalogue`], so that their types stay private.

mod black_box;
mod counting;
mod families;

use bloomcheck_oracle::Filter;
use std::hash::Hash;

/// What is known about a built-in filter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What `--impl` takes.
    pub name: &'static str,
    /// How it works, or what is wrong with it, in one line.
    pub about: &'static str,
    /// What a right verdict finds, as a kind or as `kind/cause`. `None` for a correct filter.
    pub fault: Option<&'static str>,
    /// It can hang, exhaust memory or depend on its process, so it must run in a process of its own.
    pub runaway: bool,
}

impl Entry {
    const fn correct(name: &'static str, about: &'static str) -> Entry {
        Entry { name, about, fault: None, runaway: false }
    }

    const fn faulty(name: &'static str, fault: &'static str, about: &'static str) -> Entry {
        Entry { name, about, fault: Some(fault), runaway: false }
    }

    const fn runaway(name: &'static str, fault: &'static str, about: &'static str) -> Entry {
        Entry { name, about, fault: Some(fault), runaway: true }
    }
}

/// Receives each built-in filter's type.
pub trait Visitor {
    /// A filter that means to follow the contract, counter for counter.
    fn counting<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync + 'static>(
        &mut self,
        entry: Entry,
    );

    /// A filter with its own hashing and hidden state, which only an audit can judge.
    fn black_box<F: Filter + 'static>(&mut self, entry: Entry);
}

/// Shows the visitor each filter with removal whose fault needs only one thread and one process.
pub fn catalogue(visitor: &mut impl Visitor) {
    counting::catalogue(visitor);
    black_box::catalogue(visitor);
}

/// Shows it the rest: those without removal, and those for threads, saved files, large sizes and the further ops.
pub fn further_catalogue(visitor: &mut impl Visitor) {
    families::catalogue(visitor);
    black_box::shared::catalogue(visitor);
}
