//! A Python or JavaScript class as a subject, with no adapter of the user's.
//!
//! All guessing is done here, once for both languages. The interpreter's side only describes the
//! class and makes the calls that it is sent, as data.

mod binding;
mod call;
mod checks;
mod guess;
mod names;
mod optional;
mod readings;
mod signals;
mod sizes;
mod source;
mod trials;

use super::{Adapter, Limits, Subject};
use crate::error::{Error, Result};
use binding::{Binding, Given};
use guess::Guess;
use serde_json::{Map, Value, json};
use std::ffi::OsString;
use std::fs::File;
use tempfile::TempDir;
use trials::{Origin, Trials};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    Python,
    Node,
}

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../templates/", $folder, "/", $name)))),+]
    };
}

impl Language {
    fn flag(self) -> &'static str {
        match self {
            Language::Python => "--python",
            Language::Node => "--node",
        }
    }

    /// The interpreter with its options, and the generic adapter's files, the main one first.
    fn host(self) -> (&'static [&'static str], &'static [(&'static str, &'static str)]) {
        match self {
            // -B leaves no caches in the user's folder.
            Language::Python => (&["python3", "-B"], files!("python": "by_name.py", "protocol.py")),
            Language::Node => {
                (&["node"], files!("node": "by_name.mjs", "protocol.mjs", "reflect.mjs"))
            }
        }
    }
}

/// A class, as the command line names it.
pub(crate) struct ByName<'a> {
    pub language: Language,
    /// `MODULE:CLASS`.
    pub target: &'a str,
    /// The `--bind` flags.
    pub flags: &'a [String],
    pub limits: Limits,
}

/// A class and the way to use it.
pub(crate) struct Bound<'a> {
    named: ByName<'a>,
    /// Holds the generic adapter, and what the class saves.
    scratch: TempDir,
    /// What reports call it.
    title: String,
    origin: Origin,
    binding: Binding,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

impl<'a> ByName<'a> {
    pub fn bind(self) -> Result<Bound<'a>> {
        if self.module().is_empty() || !self.class().split('.').all(call::is_name) {
            let (flag, target) = (self.language.flag(), self.target);
            let form = if flag == "--node" { "PACKAGE:EXPORT" } else { "MODULE:CLASS" };
            return Err(Error::Usage(format!("{flag} takes {form}, and {target:?} is not that")));
        }
        let given = Given::parse(self.flags, self.class())?;
        if self.language == Language::Node && given.switches.get("parallel") == Some(&true) {
            return Err(Error::Usage("JavaScript's threads cannot share a filter".into()));
        }
        let scratch = tempfile::Builder::new().prefix("bloomcheck-").tempdir();
        let scratch = scratch.map_err(|cause| Error::file(std::env::temp_dir(), cause))?;
        for (name, text) in self.language.host().1 {
            let path = scratch.path().join(name);
            std::fs::write(&path, text).map_err(|cause| Error::file(path, cause))?;
        }
        let (trials, class) = Trials::start(self.adapter(&scratch, json!({})))?;
        let title = format!("{} {}", class.library, self.class());
        let (name, language, members, notes) = (self.class(), self.language, vec![], vec![]);
        let mut guess = Guess { trials, class, name, language, given: &given, members, notes };
        let binding = guess.binding()?;
        Ok(Bound {
            notes: guess.notes,
            origin: guess.class.origin,
            named: self,
            scratch,
            title,
            binding,
        })
    }

    fn module(&self) -> &'a str {
        self.target.rsplit_once(':').map_or("", |(module, _)| module)
    }

    fn class(&self) -> &'a str {
        self.target.rsplit_once(':').map_or("", |(_, class)| class)
    }

    fn adapter(&self, scratch: &TempDir, mut job: Value) -> Adapter {
        job["module"] = self.module().into();
        job["name"] = self.class().into();
        job["scratch"] = scratch.path().to_string_lossy().into();
        let (interpreter, files) = self.language.host();
        let rest = [scratch.path().join(files[0].0).into(), job.to_string().into()];
        let command = interpreter.iter().map(OsString::from).chain(rest);
        Adapter { is_own_command: true, limits: self.limits, ..Adapter::new(command) }
    }
}

impl Bound<'_> {
    /// Each part of the binding, as `--bind` takes it.
    pub fn parts(&self) -> Vec<(&'static str, String)> {
        self.binding.parts(self.named.class())
    }

    pub fn language(&self) -> Language {
        self.named.language
    }

    /// Runs a program in this language. If it fails, returns its standard error.
    pub fn run(&self, program: &str) -> Result<Option<String>, String> {
        let interpreter = self.language().host().0;
        let is_module = (self.language() == Language::Node).then_some("--input-type=module");
        let path = self.scratch.path().join("program");
        let ran = std::fs::write(&path, program).and_then(|()| {
            let mut command = std::process::Command::new(interpreter[0]);
            // From its standard input, it finds the class as from the current folder.
            command.args(&interpreter[1..]).args(is_module).stdin(File::open(path)?).output()
        });
        let ran = ran.map_err(|cause| format!("{} did not run: {cause}", interpreter[0]))?;
        Ok((!ran.status.success()).then(|| String::from_utf8_lossy(&ran.stderr).into()))
    }

    pub fn start(self) -> Result<Subject> {
        let hello = self.binding.hello(&self.title).into_iter();
        let hello: Map<_, _> = hello.map(|(field, value)| (field.into(), value)).collect();
        let (binding, parallel) = (self.binding.to_json(), self.binding.parallel);
        let job = json!({ "binding": binding, "hello": hello, "parallel": parallel });
        let mut subject = self.named.adapter(&self.scratch, job).start()?;

        let ByName { language, target, flags, limits } = self.named;
        let flags = flags.iter().flat_map(|flag| ["--bind".into(), flag.clone()]);
        let named = [language.flag().into(), target.into()];
        subject.args = named.into_iter().chain(flags).chain(limits.flags()).collect();
        let parts = self.parts().into_iter().map(|(part, how)| format!("{part}={how}"));
        subject.hello.notes = vec![format!("Bound by name: {}.", Vec::from_iter(parts).join("; "))];
        subject.hello.notes.extend(self.notes);
        // Processes may be started for as long as the subject lasts.
        let (drivers, scratch) = (subject.drivers, self.scratch);
        subject.drivers = Box::new(move || {
            let _kept = &scratch;
            drivers()
        });
        Ok(subject)
    }
}
