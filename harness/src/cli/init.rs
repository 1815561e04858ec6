//! `bloomcheck init`.

use super::class::ClassArgs;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::store::{check_folder, write_all};
use crate::text::one_line;
use std::path::{Path, PathBuf};

/// How do I connect my own filter? Writes a working adapter to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bloomcheck init python\n  bloomcheck init rust --fuzz --out audit"
)]
pub(super) struct Init {
    /// The language of your filter
    language: Language,
    /// The folder to write it in
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// For Rust: also write a cargo-fuzz folder for the same filter
    #[arg(long)]
    fuzz: bool,
    #[command(flatten, next_help_heading = "Start from a class, and not from a stand-in")]
    class: ClassArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    Python,
    Node,
    Java,
    C,
    Cpp,
    Go,
}

/// An adapter, as the user gets it.
struct Template {
    /// Names and texts. The one to edit is first.
    files: Vec<(&'static str, String)>,
    /// What builds and audits it.
    command: &'static str,
}

/// These files of a folder in `templates`.
macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        vec![$(($name, include_str!(concat!("../../templates/", $folder, "/", $name)).into())),+]
    };
}

impl Language {
    fn template(self, folder: &Path) -> Template {
        match self {
            Language::Rust => {
                let mut files = files!("rust": "src/main.rs");
                let manifest = include_str!("../../templates/rust/Cargo.toml.in");
                files.push(("Cargo.toml", manifest.replace("{{dependency}}", &this_library())));
                Template {
                    files,
                    command: "cargo build && bloomcheck audit -- target/debug/adapter",
                }
            }
            Language::Python => Template {
                files: files!("python": "adapter.py", "protocol.py"),
                command: "bloomcheck audit -- python3 adapter.py",
            },
            Language::Node => Template {
                files: files!("node": "adapter.mjs", "protocol.mjs"),
                command: "bloomcheck audit -- node adapter.mjs",
            },
            Language::Java => Template {
                files: files!("java": "Adapter.java", "Protocol.java"),
                command: "javac Adapter.java Protocol.java && bloomcheck audit -- java Adapter",
            },
            Language::C => Template {
                files: files!("c": "adapter.c", "bag.h", "protocol.h", "wire.h"),
                command: "cc -O2 -pthread -o adapter adapter.c && bloomcheck audit -- ./adapter",
            },
            Language::Cpp => Template {
                files: files!("cpp": "adapter.cpp", "protocol.hpp"),
                command: "c++ -std=c++17 -O2 -pthread -o adapter adapter.cpp \
                          && bloomcheck audit -- ./adapter",
            },
            Language::Go => {
                let mut files = files!("go": "adapter.go", "protocol.go");
                if !is_in_a_go_module(folder) {
                    files.push(("go.mod", "module adapter\n\ngo 1.19\n".into()));
                }
                Template { files, command: "go build -o adapter && bloomcheck audit -- ./adapter" }
            }
        }
    }
}

/// The filter goes in a library, which the adapter and the fuzz target share.
fn rust_with_fuzz() -> Template {
    let Template { mut files, .. } = Language::Rust.template(Path::new("."));
    let filter = files[0].1.split("\nfn main").next().expect("a split has a first part").to_owned();
    files[0].1 =
        "fn main() -> std::io::Result<()> {\n    bloomcheck::serve::<adapter::Subject>()\n}\n"
            .into();
    files.insert(0, ("src/lib.rs", filter));
    files.extend(files!("rust": "fuzz/fuzz_targets/audit.rs"));
    let library = this_library().replace(" }", r#", features = ["fuzz"] }"#);
    let manifest = include_str!("../../templates/rust/fuzz/Cargo.toml.in");
    files.push(("fuzz/Cargo.toml", manifest.replace("{{dependency}}", &library)));
    let command = "cargo build && bloomcheck audit -- target/debug/adapter\n  \
                   bloomcheck corpus generate --out cases -- target/debug/adapter\n  \
                   cargo fuzz run -s none audit";
    Template { files, command }
}

/// There, a `go.mod` of its own would cut the adapter off from the user's packages.
fn is_in_a_go_module(folder: &Path) -> bool {
    let existing =
        folder.ancestors().find_map(|path| Path::new(".").join(path).canonicalize().ok());
    existing.is_some_and(|path| path.ancestors().any(|above| above.join("go.mod").exists()))
}

/// The source that this binary was built from, while it exists, since no registry need have it.
fn this_library() -> String {
    let source = env!("CARGO_MANIFEST_DIR");
    let place = match Path::new(source).join("Cargo.toml").exists() {
        true => format!("path = {}", serde_json::json!(source)),
        false => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
    };
    format!("{{ {place}, default-features = false }}")
}

impl Init {
    pub fn run(self) -> Result<Exit> {
        let Template { mut files, command } = match (self.language, self.fuzz) {
            (language, false) => language.template(&self.out),
            (Language::Rust, true) => rust_with_fuzz(),
            _ => return Err(Error::Usage("--fuzz is for Rust, as cargo-fuzz is".into())),
        };
        let here = self.out == Path::new(".");
        let path = |name: &str| if here { name.into() } else { self.out.join(name) };
        let is_taken = |path: &PathBuf| path.symlink_metadata().is_ok();
        if let Some(taken) = files.iter().map(|(name, _)| path(name)).find(is_taken) {
            return Err(Error::file(taken, "it exists already; choose another folder with --out"));
        }
        check_folder(&self.out)?;
        self.class.write_into(&mut files[0])?;
        write_all(&self.out, &files, false)?;
        let there = if here { "" } else { " in that folder" };
        let first = one_line(&path(files[0].0).to_string_lossy());
        output::print(format_args!(
            "Wrote {first}. Change the marked part, then run{there}:\n\n  {command}\n"
        ));
        Ok(Exit::Clean)
    }
}
