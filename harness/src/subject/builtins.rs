//! The built-in filters, as subjects.

use super::{Adapter, Limits, Subject};
use crate::error::{Error, Result};
use bloomcheck_impls::{Entry, Visitor};
use bloomcheck_oracle::Filter;
use std::hash::Hash;

pub(crate) struct Builtin {
    pub entry: Entry,
    /// It means to follow the contract, so the oracle can judge it.
    pub counting: bool,
    pub serve: fn() -> std::io::Result<()>,
    local: fn() -> Subject,
}

struct Collector(Vec<Builtin>);

impl Collector {
    fn push<F: Filter + 'static>(&mut self, entry: Entry, counting: bool) {
        self.0.push(Builtin { entry, counting, serve: super::serve::<F>, local: Subject::of::<F> });
    }
}

impl Visitor for Collector {
    fn counting<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync + 'static>(
        &mut self,
        entry: Entry,
    ) {
        self.push::<F>(entry, true);
    }

    fn black_box<F: Filter + 'static>(&mut self, entry: Entry) {
        self.push::<F>(entry, false);
    }
}

pub(crate) fn all() -> Vec<Builtin> {
    let mut collector = Collector(Vec::new());
    bloomcheck_impls::catalogue(&mut collector);
    collector.0
}

/// Without `everything`, only the filters with removal whose faults need one thread and one process.
pub(crate) fn listed(everything: bool) -> Vec<Builtin> {
    let mut collector = Collector(all());
    if everything {
        bloomcheck_impls::further_catalogue(&mut collector);
    }
    collector.0
}

pub(crate) fn named(name: &str) -> Result<Builtin> {
    let found = listed(true).into_iter().find(|builtin| builtin.entry.name == name);
    found.ok_or_else(|| {
        Error::Usage(format!(
            "there is no built-in named {name:?}; `bloomcheck list --all` shows them"
        ))
    })
}

impl Builtin {
    /// In this process, even if it can hang.
    pub fn local(&self) -> Subject {
        self.label((self.local)())
    }

    /// One that can hang or exhaust memory runs as an adapter, in a copy of this program.
    pub fn subject(&self, limits: Limits) -> Result<Subject> {
        if !self.entry.runaway {
            return Ok(self.local());
        }
        let program = std::env::current_exe().map_err(|cause| Error::file("bloomcheck", cause))?;
        let adapter = Adapter {
            is_own_command: true,
            limits,
            ..Adapter::new([program.into_os_string(), "serve".into(), self.entry.name.into()])
        };
        let mut subject = self.label(adapter.start()?);
        subject.args.extend(limits.flags());
        Ok(subject)
    }

    fn label(&self, mut subject: Subject) -> Subject {
        subject.hello.name = self.entry.name.into();
        subject.args = vec!["--impl".into(), self.entry.name.into()];
        subject
    }
}
