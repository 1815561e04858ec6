//! `bloomcheck init`.

use super::{Exit, output};
use crate::error::{Error, Result};
use crate::text::one_line;
use std::path::{Path, PathBuf};

/// Write a working adapter, for you to point at your own filter
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bloomcheck init python\n  bloomcheck init rust --out audit")]
pub(super) struct Init {
    /// The language of your filter
    language: Language,
    /// The folder to write it in
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    Python,
    Node,
    Java,
    C,
}

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path)).to_owned()
    };
}

impl Language {
    /// The files, the one to edit first, and the command that audits them.
    fn adapter(self) -> (Vec<(&'static str, String)>, &'static str) {
        match self {
            Language::Rust => (
                vec![
                    ("src/main.rs", template!("rust/src/main.rs")),
                    (
                        "Cargo.toml",
                        template!("rust/Cargo.toml.in").replace("{{dependency}}", &this_library()),
                    ),
                ],
                "cargo build && bloomcheck audit -- target/debug/adapter",
            ),
            Language::Python => (
                vec![
                    ("adapter.py", template!("python/adapter.py")),
                    ("protocol.py", template!("python/protocol.py")),
                ],
                "bloomcheck audit -- python3 adapter.py",
            ),
            Language::Node => (
                vec![
                    ("adapter.mjs", template!("node/adapter.mjs")),
                    ("protocol.mjs", template!("node/protocol.mjs")),
                ],
                "bloomcheck audit -- node adapter.mjs",
            ),
            Language::Java => (
                vec![("Adapter.java", template!("java/Adapter.java"))],
                "javac Adapter.java && bloomcheck audit -- java Adapter",
            ),
            Language::C => (
                vec![("adapter.c", template!("c/adapter.c"))],
                "cc -O2 -o adapter adapter.c && bloomcheck audit -- ./adapter",
            ),
        }
    }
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
        let (files, command) = self.language.adapter();
        let here = self.out == Path::new(".");
        let path = |name: &str| if here { name.into() } else { self.out.join(name) };
        if let Some(taken) = files.iter().map(|(name, _)| path(name)).find(|path| path.exists()) {
            return Err(Error::file(taken, "it exists already; choose another folder with --out"));
        }
        for (name, text) in &files {
            let path = self.out.join(name);
            let folder = path.parent().expect("it was joined to a folder");
            let written =
                std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
            written.map_err(|cause| Error::file(&path, cause))?;
        }
        let there = if here { "" } else { " in that folder" };
        let first = one_line(&path(files[0].0).to_string_lossy());
        output::print(format_args!(
            "Wrote {first}. Change the marked part, then run{there}:\n\n  {command}\n"
        ))?;
        Ok(Exit::Clean)
    }
}
