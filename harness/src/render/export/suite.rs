//! One file of tests. Its cases are read twice, once for the helpers that they need and once to be
//! written, so only one is in memory at a time.

use super::language::Dialect;
use super::test::Test;
use super::writer::Writer;
use super::{Glue, Language, Options};
use crate::error::{Error, Result};
use crate::spec::{BuildCheck, Key, KeyType, Kind, Setup, Takes, Verb, Verbs};
use crate::store::{Stored, is_stream};
use crate::subject::Limits;
use bloomcheck_oracle::{Policy, Sizing};
use foldhash::{HashMap, HashSet};
use minijinja::{Value, context};
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

pub(crate) struct Suite {
    options: Options,
    cases: Vec<Source>,
    /// A file has one glue, so its cases must agree on these. Each comes with the first case that had it.
    sizing: Option<(Sizing, PathBuf)>,
    policy: Option<(Policy, PathBuf)>,
    /// The constructor takes a seed, and keys are not the contract's integers.
    own_hashing: bool,
    /// Some case has a key that is no text, and names no type for it.
    has_binary_keys: bool,
    /// The types of key that cases name.
    named_keys: HashSet<KeyType>,
    helpers: BTreeSet<&'static str>,
    ops: Verbs,
    /// The checks of a build that some case needs.
    checks: Vec<BuildCheck>,
    /// The lowest cap that a finding of runaway memory has passed. Under a higher one, its test might pass.
    memory_mib: Option<u64>,
}

enum Source {
    File(PathBuf),
    /// It came through a pipe, which cannot be read again.
    Kept(Box<Stored>),
}

impl Suite {
    pub fn new(options: Options) -> Suite {
        Suite {
            cases: Vec::new(),
            sizing: None,
            policy: None,
            own_hashing: options.glue.hello().is_some(),
            has_binary_keys: false,
            named_keys: HashSet::default(),
            helpers: BTreeSet::new(),
            ops: Verbs::default(),
            checks: Vec::new(),
            memory_mib: None,
            options,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// The error says why the case is left out.
    pub fn add(&mut self, stored: Stored) -> Result<()> {
        let (test, case) = (self.test(&stored)?, &stored.file.case);
        let Setup { size, policy, keys, .. } = case.setup;
        agree(&mut self.sizing, size.sizing(), "sizing", &stored.path)?;
        if !test.tracked {
            agree(&mut self.policy, policy, "policy", &stored.path)?;
        }
        let is_binary = |key: &Key| matches!(key, Key::Binary(_));
        self.own_hashing |= test.tracked || !stored.own_probes().is_empty();
        self.has_binary_keys |= keys != Some(KeyType::Bytes)
            && case.steps.iter().flat_map(|step| step.op.keys()).any(is_binary);
        self.named_keys.extend(keys);
        self.helpers.extend(test.helpers());
        self.checks.extend(stored.file.needs.filter(|check| !self.checks.contains(check)));
        self.ops = self.ops.with(test.ops().collect());
        // In Rust a copy stands in for the filter itself. Only a finding is worth asking the glue for one.
        let is_with_itself = test.helpers().any(|name| name.ends_with("_with_itself"));
        if is_with_itself && stored.file.seen.is_some() && self.options.language == Language::Rust {
            self.ops.set(Verb::Copy, true);
        }
        self.memory_mib = self.memory_mib.into_iter().chain(memory_cap(&stored)).min();
        self.cases.push(match is_stream(&stored.path) {
            true => Source::Kept(stored.into()),
            false => Source::File(stored.path),
        });
        Ok(())
    }

    /// The errors of `out` are put down to `path`.
    pub fn write(&self, out: &mut dyn Write, path: &Path) -> Result<()> {
        let failed = |cause| Error::file(path, cause);
        let mut writer = Writer::new(out, self.options.language, self.context());
        writer.start().map_err(failed)?;
        let (mut taken, mut names) = (HashMap::default(), Vec::new());
        for source in &self.cases {
            let stored = match source {
                Source::File(path) => &Stored::read(path.clone())?,
                Source::Kept(stored) => stored,
            };
            let (test, name) = (self.test(stored)?, unique_name(&stored.name(), &mut taken));
            let dialect = self.dialect(stored.file.case.setup.keys);
            writer.test(&name, &test, &stored.file, dialect, self.own_hashing).map_err(failed)?;
            names.push(name);
        }
        writer.finish(&names).map_err(failed)
    }

    fn test(&self, stored: &Stored) -> Result<Test> {
        Test::of(stored, &self.options).map_err(|cause| Error::file(&stored.path, cause))
    }

    /// For a case that names this type of key, or none. In Rust, all tests of a file have one type.
    fn dialect(&self, named: Option<KeyType>) -> Dialect {
        let language = self.options.language;
        let keys = match named.or(self.options.glue.hello().map(|hello| hello.keys)) {
            _ if !self.own_hashing => KeyType::Integer,
            _ if language == Language::Rust && self.has_bytes() => KeyType::Bytes,
            _ if language == Language::Rust => KeyType::Text,
            // As in an adapter, a filter with its own hashing gets an integer as a string of digits.
            Some(KeyType::Bytes) => KeyType::Bytes,
            Some(_) => KeyType::Text,
            _ if self.has_binary_keys => KeyType::Bytes,
            _ => KeyType::Text,
        };
        Dialect { language, keys }
    }

    fn has_bytes(&self) -> bool {
        self.has_binary_keys
            || self.named_keys.contains(&KeyType::Bytes)
            || self.options.glue.hello().is_some_and(|hello| hello.keys == KeyType::Bytes)
    }

    fn context(&self) -> Value {
        let Options { glue, program, seconds, memory_mib, .. } = &self.options;
        let size: &[&str] = match self.sizing {
            Some((Sizing::Shape, _)) => &["m", "k"],
            Some((Sizing::Capacity, _)) => &["capacity"],
            _ => &["capacity", "rate"],
        };
        // A test only passes these on, so one piece of each template serves them all.
        let passed_on = self.ops.iter().filter(|verb| {
            verb.fits_anywhere()
                && verb.row().takes != Takes::Keys
                && !matches!(verb, Verb::Clear | Verb::Save)
        });
        let (glue, is_bound) = match glue {
            Glue::Placeholder => (None, false),
            Glue::Given(source) => (Some(source.trim()), false),
            Glue::Bound(source, _) => (Some(source.trim()), true),
        };
        context! {
            passed_on => Vec::from_iter(passed_on.map(|verb| (verb, verb.row().takes == Takes::Key))),
            ops => self.ops,
            uses => self.helpers,
            parameters => Vec::from_iter(size.iter().chain(self.own_hashing.then_some(&"seed"))),
            usual_keys => self.dialect(None).keys,
            has_bytes => self.has_bytes(),
            names_keys => !self.named_keys.is_empty(),
            checks => self.checks,
            is_alone => self.cases.len() == 1,
            memory_mib => memory_mib.or(self.memory_mib).unwrap_or(Limits::DEFAULT.memory_mib),
            glue, is_bound, program, seconds,
        }
    }
}

fn agree<T: PartialEq + Copy>(
    first: &mut Option<(T, PathBuf)>,
    value: T,
    what: &str,
    path: &Path,
) -> Result<()> {
    match first.get_or_insert_with(|| (value, path.into())) {
        (theirs, _) if *theirs == value => Ok(()),
        (_, other) => Err(Error::file(
            path,
            format!("it has another {what} than {}; export it apart", other.display()),
        )),
    }
}

fn memory_cap(stored: &Stored) -> Option<u64> {
    let seen = stored.file.seen.as_ref().filter(|seen| seen.kind == Kind::Memory)?;
    seen.summary.split_once(" MiB")?.0.rsplit(' ').next()?.replace(',', "").parse().ok()
}

/// The end of an identifier, in any of the languages. `taken` has each name that is in use, with
/// the last number that was put after it.
fn unique_name(stem: &str, taken: &mut HashMap<String, u64>) -> String {
    let words = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_lowercase();
    let name = if name.is_empty() { "case".into() } else { name };
    let mut free = name.clone();
    while taken.contains_key(&free) {
        let number = taken.entry(name.clone()).and_modify(|number| *number += 1).or_default();
        free = format!("{name}_{number}");
    }
    taken.insert(free.clone(), 1);
    free
}
