//! Cases as tests that need only the filter's own library.
//!
//! Each case becomes a [`Test`], which is the same in every language. A template spells it out.

mod bug_report;
mod fair_use;
mod language;
mod lines;
mod test;

pub(crate) use bug_report::bug_report;
pub(crate) use language::Language;

use crate::error::{Error, Result};
use crate::spec::Kind;
use crate::spec::{Setup, Takes, Verb};
use crate::store::Stored;
use bloomcheck_oracle::{Policy, Sizing};
use foldhash::HashMap;
use minijinja::context;
use std::collections::BTreeSet;
use test::Test;

pub(crate) struct Options {
    pub language: Language,
    /// The user's glue, which takes the place of the placeholder.
    pub binding: Option<String>,
    /// Plain calls, with no test framework.
    pub program: bool,
    pub counters: bool,
    pub seconds: u64,
    pub memory_mib: u64,
}

/// What the glue depends on. One file of tests has one glue, so its cases must agree on this.
#[derive(Clone, Copy, PartialEq)]
struct Interface {
    sizing: Sizing,
    policy: Policy,
    own_hashing: bool,
}

impl Interface {
    fn of(stored: &Stored) -> Interface {
        let Setup { size, policy, .. } = stored.file.case.setup;
        let own_hashing = stored.file.is_black_box() || !stored.own_probes().is_empty();
        Interface { sizing: size.sizing(), policy, own_hashing }
    }

    fn parameters(self) -> Vec<&'static str> {
        let size: &[&str] = match self.sizing {
            Sizing::Shape => &["m", "k"],
            Sizing::Capacity => &["capacity"],
            _ => &["capacity", "rate"],
        };
        size.iter().copied().chain(self.own_hashing.then_some("seed")).collect()
    }
}

/// The source of one file, and why each case that is not in it was left out.
pub(crate) fn source(cases: &[Stored], options: &Options) -> (Option<String>, Vec<Error>) {
    let (mut tests, mut errors, mut names) = (Vec::new(), Vec::new(), HashMap::default());
    let mut first = None;
    for stored in cases {
        let test = Test::of(stored, unique_name(&stored.name(), &mut names), options)
            .map_err(|cause| Error::file(&stored.path, cause))
            .and_then(|test| same_filter(first.get_or_insert(stored), stored).map(|()| test));
        match test {
            Ok(test) => tests.push(test),
            Err(error) => errors.push(error),
        }
    }
    (first.map(|first| render(&tests, Interface::of(first), options)), errors)
}

/// The cap that a finding of runaway memory passed. Under a higher one, its test might pass.
pub(crate) fn memory_cap(stored: &Stored) -> Option<u64> {
    let seen = stored.file.seen.as_ref().filter(|seen| seen.kind == Kind::Memory)?;
    seen.summary.split_once(" MiB")?.0.rsplit(' ').next()?.replace(',', "").parse().ok()
}

fn same_filter(first: &Stored, other: &Stored) -> Result<()> {
    if Interface::of(first) == Interface::of(other) {
        return Ok(());
    }
    let first = first.path.display();
    let cause = format!("it has another sizing, policy or hashing than {first}; export it apart");
    Err(Error::file(&other.path, cause))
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

fn render(tests: &[Test], interface: Interface, options: &Options) -> String {
    let uses: BTreeSet<&str> = tests.iter().flat_map(Test::uses).collect();
    // The test only passes these on, so one piece of each template serves them all.
    let passed_on = Verb::ALL.iter().filter(|verb| {
        verb.fits_anywhere() && verb.row().takes != Takes::Keys && **verb != Verb::Clear
    });
    let passed_on = passed_on
        .filter(|verb| interface.own_hashing && tests.iter().any(|test| test.calls(verb.name())));
    let values = context! {
        passed_on => passed_on.map(|verb| (verb.name(), verb.row().takes == Takes::Key)).collect::<Vec<_>>(),
        tests,
        uses,
        parameters => interface.parameters(),
        text_keys => interface.own_hashing,
        binding => options.binding.as_deref().map(str::trim),
        program => options.program,
        seconds => options.seconds,
        memory_mib => options.memory_mib,
    };
    templates().render_str(options.language.template(), values).expect("the templates are ours")
}

fn templates() -> minijinja::Environment<'static> {
    let mut templates = minijinja::Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates
}
