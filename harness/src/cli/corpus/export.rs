//! `bloomcheck corpus export`.

use super::{LeftOut, TargetArgs, no_cases, say};
use crate::cli::class::ClassArgs;
use crate::cli::output;
use crate::error::{Error, Result};
use crate::generate::Program;
use crate::generate::contract::Layout;
use crate::render::export::{self, Language, Options};
use crate::store::{
    CaseFile, Stored, check_file, check_folder, is_json, is_stream, read_all, read_text, write_all,
    write_file,
};
use crate::subject::Limits;
use crate::text::counted;
use bloomcheck_oracle::Policy;
use clap::value_parser;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// Turn cases into tests that need no bloomcheck, or into fuzzer seeds
#[derive(clap::Args)]
#[command(
    mut_group("TargetArgs", |target| target.conflicts_with("ClassArgs")),
    after_help = "\
Examples:
  bloomcheck corpus export corpus/contract --to rust --out tests/contract.rs
  bloomcheck corpus export finding.json --to python --binding glue.py
  bloomcheck corpus export finding.json --python probables:CuckooFilter
  bloomcheck corpus export corpus/contract --to seeds --out fuzz/corpus/differential"
)]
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
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    tests: TestArgs,
    #[command(flatten, next_help_heading = "The fuzz target, with --to seeds")]
    target: TargetArgs,
    #[command(flatten, next_help_heading = "A bug report, as plain calls on a class")]
    class: ClassArgs,
}

#[derive(clap::Args)]
#[group(conflicts_with = "ClassArgs")]
#[command(next_help_heading = "Tests, with --to rust, python or javascript")]
struct TestArgs {
    /// Source that defines `Subject` over your library, in place of the placeholder
    #[arg(long, value_name = "FILE")]
    binding: Option<PathBuf>,
    /// Write a program that needs no test runner, as for a bug report
    #[arg(long)]
    program: bool,
    /// Check results only, for a filter that hides its counters
    #[arg(long)]
    no_counters: bool,
    /// The time limit in the test of a hang [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: Option<u64>,
    /// The limit in the test of runaway memory [default: the cap that the finding names]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 30))]
    max_memory: Option<u64>,
}

impl TestArgs {
    fn is_given(&self) -> bool {
        let TestArgs { binding, program, no_counters, timeout, max_memory } = self;
        binding.is_some() || *program || *no_counters || timeout.is_some() || max_memory.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    Rust,
    Python,
    Javascript,
    Seeds,
}

impl Export {
    pub(super) fn run(self) -> Result<LeftOut> {
        self.check()?;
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

    /// Refuses the flags of another form, and an output that cannot be written.
    fn check(&self) -> Result<()> {
        let refuse = |cause: &str| Err(Error::Usage(cause.into()));
        match (self.to, self.out.as_deref()) {
            (Form::Seeds, _) if self.tests.is_given() => refuse(
                "--binding, --program, --no-counters, --timeout and --max-memory are for tests, not seeds",
            ),
            (Form::Seeds, None) => refuse("seeds need a folder: `--out DIR`"),
            (Form::Seeds, Some(folder)) => check_folder(folder),
            _ if self.target.is_given() => {
                refuse("--audit, --any-policy, --m and --k are for `--to seeds`")
            }
            (_, Some(path)) if is_json(path) => {
                Err(Error::file(path, "this is the name of a case, not of a test"))
            }
            (_, Some(path)) if is_a_disk(path) => {
                Err(Error::file(path, "it is a disk, not a file"))
            }
            (_, Some(path)) if !is_stream(path) => check_file(path),
            _ => Ok(()),
        }
    }

    fn write_seeds(&self, cases: &[Stored]) -> Result<LeftOut> {
        let folder = self.out.as_ref().expect("it has been checked");
        // A seed spells its counts out, so it means the same under any fixed policy.
        let layout = self.target.layout(Policy::CONTRACT)?;
        let (mut seeds, mut left_out) = (BTreeMap::new(), LeftOut::new());
        for Stored { path, file } in cases {
            match self.seed(file, layout) {
                Ok(bytes) => _ = seeds.insert(format!("seed-{:016x}", xxh3_64(&bytes)), bytes),
                Err(cause) => left_out.push(Error::file(path, cause)),
            }
        }
        let count = counted(seeds.len() as u64, "seed");
        write_all(folder, &Vec::from_iter(seeds), self.force)?;
        say(format!("Wrote {count} to {}.", folder.display()));
        Ok(left_out)
    }

    /// The error says why the target that the flags describe cannot run the case.
    fn seed(&self, file: &CaseFile, layout: Layout) -> Result<Vec<u8>, &'static str> {
        let is_for_an_audit = self.target.audit || file.is_black_box() && !self.target.any_policy;
        if !is_for_an_audit {
            layout.encode(&file.case)
        } else if layout.shape.is_some() && layout.shape != file.case.setup.shape() {
            Err("the target has another shape")
        } else {
            Program::of_case(&file.case).map(|program| program.to_bytes())
        }
    }

    fn write_tests(&self, cases: &[Stored], language: Language) -> Result<LeftOut> {
        let cap = self.tests.max_memory.or(cases.iter().filter_map(export::memory_cap).min());
        let options = Options {
            language,
            binding: self.tests.binding.as_deref().map(read_text).transpose()?,
            program: self.tests.program,
            counters: !self.tests.no_counters,
            seconds: self.tests.timeout.unwrap_or(Limits::DEFAULT.time.as_secs()),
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
        let bound = self.class.bind(Limits::DEFAULT, None)?.expect("a class is named");
        self.write(export::bug_report(file, &bound).map_err(|cause| Error::file(path, cause))?)
    }

    fn write(&self, source: String) -> Result<()> {
        let is_stdout = |path: &&Path| ["-", "/dev/stdout"].map(Path::new).contains(path);
        match self.out.as_deref().filter(|path| !is_stdout(path)) {
            None => output::print_source(&source),
            Some(path) if is_stream(path) => {
                let stream = std::fs::File::options().append(true).open(path);
                let written = stream.and_then(|mut stream| stream.write_all(source.as_bytes()));
                written.map_err(|cause| Error::file(path, cause))
            }
            Some(path) => write_file(path, source.as_bytes(), self.force),
        }
    }
}

/// Unlike any other device, it would lose what it holds.
#[cfg(unix)]
fn is_a_disk(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|about| about.file_type().is_block_device())
}

#[cfg(not(unix))]
fn is_a_disk(_: &Path) -> bool {
    false
}
