//! One `Filter`, shared by an adapter, a fuzz target and, in a crate that exists, a test.

use super::adapter;
use super::plan::{Plan, Step, filled, literal, template, word};
use crate::error::{Error, Result};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

const SUBJECT: &str = template!("rust", "subject.rs");
const FUZZ_BINARIES: &str = template!("rust", "fuzz/binaries.toml.in");
const FUZZ_COMMAND: &str = "cargo fuzz run -s none audit";
const FUZZ_MANIFEST: &str = "fuzz/Cargo.toml";
const ORACLE: &str = "\
If it is a counting Bloom filter, write `counter` and `probes` too. Every counter is then compared
with the oracle's, which is a reference filter.";

/// Where a manifest finds this library: `git` or `path`, and its value.
struct Dependency<'a>(&'static str, &'a str);

impl Dependency<'_> {
    /// Without a Git address, it is the source of this binary, since no registry need have it.
    fn new(source: Option<&str>) -> Result<Dependency<'_>> {
        let built_from = env!("CARGO_MANIFEST_DIR");
        match source {
            Some(address) => Ok(Dependency("git", address)),
            None if Path::new(built_from).join("Cargo.toml").exists() => {
                Ok(Dependency("path", built_from))
            }
            None => Err(Error::Usage(
                "bloomcheck's source is not on this machine, so give its Git address with --source"
                    .into(),
            )),
        }
    }

    fn toml(&self, is_for_fuzzing: bool) -> String {
        let features = if is_for_fuzzing { r#", features = ["fuzz"]"# } else { "" };
        format!("{{ {} = {}, default-features = false{features} }}", self.0, literal(self.1))
    }

    fn cargo_add(&self) -> String {
        format!("cargo add --dev bloomcheck --{} {} --no-default-features", self.0, word(self.1))
    }
}

pub(super) fn plan(folder: &Path, with_fuzz: bool, source: Option<&str>) -> Result<Plan> {
    let (dependency, manifest) = (Dependency::new(source)?, folder.join("Cargo.toml"));
    let mut plan = match manifest.exists() {
        true => in_a_crate(folder, &package_name(&manifest)?, with_fuzz, &dependency),
        false => new_package(with_fuzz, &dependency),
    };
    plan.notes.push(ORACLE.into());
    plan.notes.extend(source.is_none().then(|| {
        format!(
            "bloomcheck comes from `{} = {}`. Before you commit, make that `git = \"URL\"`, \
             as --source URL does.",
            dependency.0,
            literal(dependency.1)
        )
    }));
    Ok(plan)
}

/// With a fuzz target, the filter goes in a library that the adapter and the target share.
fn new_package(with_fuzz: bool, dependency: &Dependency) -> Plan {
    let main = |subject| filled(template!("rust", "main.rs.in"), &[("subject", subject)]);
    let mut files = match with_fuzz {
        false => vec![("src/main.rs", main(SUBJECT))],
        true => {
            vec![("src/lib.rs", SUBJECT.into()), ("src/main.rs", main("use adapter::Subject;\n"))]
        }
    };
    let manifest = template!("rust", "Cargo.toml.in");
    files.push(("Cargo.toml", filled(manifest, &[("dependency", &dependency.toml(false))])));
    files.push((".gitignore", "/target/\n".into()));
    let mut plan = adapter::plan(files, "cargo build && bloomcheck audit -- target/debug/adapter");
    if with_fuzz {
        plan.files.extend(fuzz_sources("use adapter::Subject;", "use adapter::Subject;"));
        plan.files.push((FUZZ_MANIFEST, fuzz_manifest("adapter", dependency)));
        let generate = "bloomcheck corpus generate --out cases -- target/debug/adapter";
        plan.commands.extend([generate, FUZZ_COMMAND].map(String::from));
    }
    plan
}

fn in_a_crate(folder: &Path, name: &str, with_fuzz: bool, dependency: &Dependency) -> Plan {
    let files = [
        ("tests/bloomcheck/subject.rs", SUBJECT),
        ("tests/bloomcheck/main.rs", template!("rust", "crate/test.rs")),
        ("examples/bloomcheck-adapter.rs", template!("rust", "crate/example.rs")),
    ];
    let test = "cargo test --test bloomcheck";
    let generate =
        "cargo run --example bloomcheck-adapter -- corpus generate --out tests/bloomcheck/cases";
    let mut plan = Plan {
        files: files.map(|(name, text)| (name, text.into())).into(),
        commands: vec![dependency.cargo_add(), generate.into(), test.into()],
        notes: Vec::new(),
        job: vec![Step::Run(test.into())],
        needs_an_edit: true,
    };
    if with_fuzz {
        let import = |up: &str| {
            format!(
                "#[path = \"{up}/tests/bloomcheck/subject.rs\"]\nmod subject;\nuse subject::Subject;"
            )
        };
        plan.files.extend(fuzz_sources(&import("../.."), &import("..")));
        match folder.join(FUZZ_MANIFEST).exists() {
            false => plan.files.push((FUZZ_MANIFEST, fuzz_manifest(name, dependency))),
            true => plan.notes.push(format!(
                "Add this to {FUZZ_MANIFEST}:\n\n[dependencies.bloomcheck]\n{} = {}\n\
                 default-features = false\nfeatures = [\"fuzz\"]\n\n{}",
                dependency.0,
                literal(dependency.1),
                FUZZ_BINARIES.trim_end()
            )),
        }
        plan.commands.push(FUZZ_COMMAND.into());
    }
    plan
}

/// Each of the two binaries has its own way to import `Subject`.
fn fuzz_sources(in_target: &str, in_adapter: &str) -> [(&'static str, String); 3] {
    let with = |template, import| filled(template, &[("import", import)]);
    [
        ("fuzz/fuzz_targets/audit.rs", with(template!("rust", "fuzz/audit.rs.in"), in_target)),
        ("fuzz/adapter.rs", with(template!("rust", "fuzz/adapter.rs.in"), in_adapter)),
        ("fuzz/.gitignore", "/target/\n/corpus/\n/artifacts/\n/coverage/\n".into()),
    ]
}

fn fuzz_manifest(library: &str, dependency: &Dependency) -> String {
    let values: [(_, &str); 4] = [
        ("name", &literal(&format!("{library}-fuzz"))),
        ("library", library),
        ("dependency", &dependency.toml(true)),
        ("binaries", FUZZ_BINARIES),
    ];
    filled(template!("rust", "fuzz/Cargo.toml.in"), &values)
}

/// Cargo has checked that the name has only letters, digits, `-` and `_`.
fn package_name(manifest: &Path) -> Result<String> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]).arg(manifest);
    let said = cargo.output();
    let said =
        said.map_err(|cause| Error::file(manifest, format!("cargo did not start: {cause}")))?;
    let metadata: Value = serde_json::from_slice(&said.stdout)
        .map_err(|_| Error::file(manifest, String::from_utf8_lossy(&said.stderr).trim()))?;
    let is_this_one = |package: &&Value| {
        let its = Path::new(package["manifest_path"].as_str().unwrap_or_default());
        its.canonicalize().ok() == manifest.canonicalize().ok()
    };
    let package = metadata["packages"].as_array().into_iter().flatten().find(is_this_one);
    package.and_then(|package| package["name"].as_str()).map(String::from).ok_or_else(|| {
        Error::file(manifest, "it has no package; name the folder of the filter's crate with --out")
    })
}
