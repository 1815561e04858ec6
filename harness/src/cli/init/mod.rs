//! `bloomcheck init`.

mod adapter;
mod plan;
mod project;
mod rust;
mod workflow;

use super::class::ClassArgs;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::store::{check_folder, write_all};
use crate::subject::{Limits, by_name};
use crate::text::{one_line, plain};
use plan::{Plan, Step};
use std::path::{Component, Path, PathBuf};

/// How do I connect my own filter? Writes a test for a project, or else an adapter to edit
#[derive(clap::Args)]
#[command(after_help = "\
It writes a test in a Rust crate, and in a Python or Node project whose class you name. Anywhere
else it writes an adapter: a small program that passes ops to your filter. It overwrites nothing.

Examples:
  bloomcheck init rust --fuzz --ci
  bloomcheck init python --python mypackage:MyFilter
  bloomcheck init node --node ./filter.js:MyFilter --ci
  bloomcheck init go --out audit")]
pub(super) struct Init {
    /// The language of your filter
    language: Language,
    /// The folder to write it in
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// For Rust: also write a cargo-fuzz folder for the same filter
    #[arg(long)]
    fuzz: bool,
    /// Also write a job for GitHub Actions, at the top of the repository
    #[arg(long)]
    ci: bool,
    /// Where Rust's manifests and the CI job get bloomcheck: its Git address, or for a Python
    /// project also a wheel
    #[arg(long, value_name = "URL")]
    source: Option<String>,
    #[command(flatten, next_help_heading = "Start from a class, and not from a stand-in")]
    class: ClassArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    Rust,
    Python,
    Node,
    Java,
    C,
    Cpp,
    Go,
}

impl Init {
    pub fn run(self) -> Result<Exit> {
        let test = self.test_of_a_class();
        let is_a_test = test.is_some();
        let mut plan = test.map_or_else(|| self.template(), Ok)?;
        self.check_flags(&plan)?;
        let source = self.source.as_deref();
        let job = self.ci.then(|| workflow::file(&plan.job, &self.out, source)).transpose()?;

        let is_taken = |path: &PathBuf| path.symlink_metadata().is_ok();
        plan.files
            .retain(|(name, _)| !(name.ends_with(".gitignore") && is_taken(&self.path(name))));
        let paths = plan.files.iter().map(|(name, _)| self.path(name));
        let paths = Vec::from_iter(paths.chain(job.iter().map(|(path, _)| path.clone())));
        if let Some(taken) = paths.iter().find(|path| is_taken(path)) {
            return Err(Error::file(taken, "it exists already, and init overwrites nothing"));
        }
        check_folder(&self.out)?;
        match is_a_test {
            true => drop(self.class.bind(Limits::DEFAULT, None)?),
            false => self.class.write_into(&mut plan.files[0])?,
        }
        let texts = plan.files.iter().map(|(_, text)| text).chain(job.iter().map(|(_, text)| text));
        write_all(Path::new(""), &Vec::from_iter(paths.iter().zip(texts)), false)?;
        output::print(self.instructions(&plan, &paths));
        Ok(Exit::Clean)
    }

    fn is_here(&self) -> bool {
        self.out == Path::new(".")
    }

    fn path(&self, name: &str) -> PathBuf {
        if self.is_here() { name.into() } else { self.out.join(name) }
    }

    /// A class is found from the current folder, so only there can a test name it in the same way.
    fn test_of_a_class(&self) -> Option<Plan> {
        let (language, class) = self.class.named().filter(|_| self.is_here())?;
        let suits = match language {
            by_name::Language::Python => self.language == Language::Python,
            by_name::Language::Node => self.language == Language::Node,
        };
        project::plan(language, class, self.class.bind_flags()).filter(|_| suits)
    }

    fn template(&self) -> Result<Plan> {
        Ok(match self.language {
            Language::Rust => rust::plan(&self.out, self.fuzz, self.source.as_deref())?,
            Language::Python => adapter::python(),
            Language::Node => adapter::node(),
            Language::Java => adapter::java(),
            Language::C => adapter::c(),
            Language::Cpp => adapter::cpp(),
            Language::Go => adapter::go(&self.out),
        })
    }

    fn check_flags(&self, plan: &Plan) -> Result<()> {
        let installs = self.ci && plan.job.iter().any(|step| matches!(step, Step::Install(_)));
        let refuse = |cause: &str| Err(Error::Usage(cause.into()));
        match self.language {
            Language::Rust => Ok(()),
            _ if self.fuzz => refuse("--fuzz is for Rust, as cargo-fuzz is"),
            _ if self.source.is_some() && !installs => {
                refuse("--source is for Rust, or for a CI job that installs bloomcheck by itself")
            }
            _ => Ok(()),
        }
    }

    /// The commands come last, where they are easiest to copy.
    fn instructions(&self, plan: &Plan, paths: &[PathBuf]) -> String {
        let shown = |path: &PathBuf| one_line(&path.to_string_lossy());
        let mut text: String =
            paths.iter().map(|path| format!("Wrote {}.\n", shown(path))).collect();
        text.extend(plan.notes.iter().map(|note| format!("\n{}\n", plain(note))));
        let there = if self.is_here() { "" } else { " in that folder" };
        text += &match plan.needs_an_edit {
            true => {
                format!("\nChange the marked part of {}, then run{there}:\n\n", shown(&paths[0]))
            }
            false => "\nNow run:\n\n".into(),
        };
        text.extend(plan.commands.iter().map(|command| format!("  {}\n", one_line(command))));
        text
    }
}

/// The folder need not exist yet. Links are followed as far as it does.
fn absolute(folder: &Path) -> PathBuf {
    let start = Path::new(".").canonicalize().unwrap_or_default();
    folder.components().fold(start, |mut path, part| {
        match part {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
        path.canonicalize().unwrap_or(path)
    })
}
