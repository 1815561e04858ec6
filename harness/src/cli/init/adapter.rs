//! An adapter that stands by itself, in any language but Rust.

use super::plan::{Plan, Step, files, word};
use std::path::Path;

pub(super) fn python() -> Plan {
    let program = if cfg!(windows) { "python" } else { "python3" };
    let files = files!("python": "adapter.py", "protocol.py");
    plan(files, &format!("bloomcheck audit -- {program} adapter.py"))
}

pub(super) fn node() -> Plan {
    plan(files!("node": "adapter.mjs", "protocol.mjs"), "bloomcheck audit -- node adapter.mjs")
}

pub(super) fn java() -> Plan {
    let command = "javac Adapter.java Protocol.java && bloomcheck audit -- java Adapter";
    plan(files!("java": "Adapter.java", "Protocol.java"), command)
}

pub(super) fn c() -> Plan {
    let command = "cc -O2 -pthread -o adapter adapter.c && bloomcheck audit -- ./adapter";
    plan(files!("c": "adapter.c", "bag.h", "protocol.h", "wire.h"), command)
}

pub(super) fn cpp() -> Plan {
    let command =
        "c++ -std=c++17 -O2 -pthread -o adapter adapter.cpp && bloomcheck audit -- ./adapter";
    plan(files!("cpp": "adapter.cpp", "protocol.hpp"), command)
}

pub(super) fn go(folder: &Path) -> Plan {
    let mut files = files!("go": "adapter.go", "protocol.go");
    // In a module, a `go.mod` of its own would cut the adapter off from the user's packages.
    if !super::absolute(folder).ancestors().any(|above| above.join("go.mod").exists()) {
        files.push(("go.mod", "module adapter\n\ngo 1.19\n".into()));
    }
    plan(files, "go build -o adapter && bloomcheck audit -- ./adapter")
}

/// The command builds the adapter and audits it.
pub(super) fn plan(files: Vec<(&'static str, String)>, command: &str) -> Plan {
    let install =
        |source: &str| format!("cargo install --locked --git {} bloomcheck", word(source));
    let job = vec![Step::Install(install), Step::Run(command.into())];
    Plan { files, commands: vec![command.into()], job, needs_an_edit: true, ..Plan::default() }
}
