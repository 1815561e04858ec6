//! `bloomcheck corpus export`.

use super::{LeftOut, TargetArgs, no_cases, say};
use crate::cli::class::ClassArgs;
use crate::cli::output;
use crate::error::{Error, Result};
use crate::generate::Choices;
use crate::render::export::{self, Language, Options};
use crate::store::{Stored, read_all, write_all, write_file};
use crate::store::{is_json, read_text};
use crate::subject::Limits;
use crate::text::counted;
use bloomcheck_oracle::Policy;
use clap::value_parser;
use std::collections::BTreeMap;
use std::path::PathBuf;
use xxhash_rust::xxh3::xxh3_64;

/// Turn cases into tests that need no bloomcheck, or into fuzzer seeds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bloomcheck corpus export corpus/contract --to rust --out tests/contract.rs
  bloomcheck corpus export finding.json --to python --binding glue.py
  bloomcheck corpus export finding.json --python probables:CuckooFilter
  bloomcheck corpus export corpus/contract --to seeds --out fuzz/corpus/differential")]
pub(in crate::cli) struct Export {
    /// Case files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_name = "FORM", default_value = "rust", conflicts_with = "class")]
    to: Form,
    /// The file to write [default: standard output], or the folder for seeds
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    tests: TestArgs,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten, next_help_heading = "A bug report, as plain calls on a class")]
    class: ClassArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tests")]
struct TestArgs {
    /// Source that defines `Subject` over your library, in place of the placeholder
    #[arg(long, value_name = "FILE", conflicts_with = "class")]
    binding: Option<PathBuf>,
    /// Write a program that needs no test runner, as for a bug report
    #[arg(long)]
    program: bool,
    /// Check results only, for a filter that hides its counters
    #[arg(long)]
    no_counters: bool,
    /// The time limit in the test of a hang
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::DEFAULT.time.as_secs(), value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// The limit in the test of runaway memory [default: the cap that the finding names]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 30))]
    max_memory: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Rust,
    Python,
    Javascript,
    Seeds,
}

impl Export {
    pub(super) fn run(self) -> Result<LeftOut> {
        let (cases, mut left_out) = read_all(&self.paths);
        if cases.is_empty() {
            return no_cases(left_out);
        }
        if self.class.named().is_some() {
            return self.write_bug_report(&cases).map(|()| left_out);
        }
        left_out.extend(match self.to {
            Form::Rust => self.write_tests(&cases, Language::Rust),
            Form::Python => self.write_tests(&cases, Language::Python),
            Form::Javascript => self.write_tests(&cases, Language::JavaScript),
            Form::Seeds => self.write_seeds(&cases),
        }?);
        Ok(left_out)
    }

    fn write_seeds(&self, cases: &[Stored]) -> Result<LeftOut> {
        let missing = || Error::Usage("seeds need a folder: `--out DIR`".into());
        let folder = self.out.as_ref().ok_or_else(missing)?;
        // A seed spells its counts out, so it means the same under any fixed policy.
        let layout = self.target.layout(Policy::CONTRACT)?;
        let (mut seeds, mut left_out) = (BTreeMap::new(), LeftOut::new());
        for Stored { path, file } in cases {
            let is_audit = self.target.audit || file.is_black_box();
            match if is_audit { Choices::encode(&file.case) } else { layout.encode(&file.case) } {
                Ok(bytes) => _ = seeds.insert(format!("seed-{:016x}", xxh3_64(&bytes)), bytes),
                Err(cause) => left_out.push(Error::file(path, cause)),
            }
        }
        let count = counted(seeds.len() as u64, "seed");
        write_all(folder, &Vec::from_iter(seeds), self.force)?;
        say(format!("Wrote {count} to {}.", folder.display()))?;
        Ok(left_out)
    }

    fn write_tests(&self, cases: &[Stored], language: Language) -> Result<LeftOut> {
        let cap = self.tests.max_memory.or(cases.iter().filter_map(export::memory_cap).min());
        let options = Options {
            language,
            binding: self.tests.binding.as_deref().map(read_text).transpose()?,
            program: self.tests.program,
            counters: !self.tests.no_counters,
            seconds: self.tests.timeout,
            memory_mib: cap.unwrap_or(Limits::DEFAULT.memory_mib),
        };
        let (source, left_out) = export::source(cases, &options);
        source.map_or(Ok(()), |source| self.write(source))?;
        Ok(left_out)
    }

    fn write_bug_report(&self, cases: &[Stored]) -> Result<()> {
        let [Stored { path, file }] = cases else {
            return Err(Error::Usage(format!(
                "a bug report is of one finding, not {}",
                cases.len()
            )));
        };
        let bound = self.class.bind(Limits::DEFAULT)?.expect("a class is named");
        self.write(export::bug_report(file, &bound).map_err(|cause| Error::file(path, cause))?)
    }

    fn write(&self, source: String) -> Result<()> {
        match &self.out {
            Some(path) if is_json(path) => {
                Err(Error::file(path, "this is the name of a case, not of a test"))
            }
            Some(path) => write_file(path, source.as_bytes(), self.force),
            None => output::print(source),
        }
    }
}
