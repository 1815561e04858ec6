//! A test of a class, in the Python or Node project that has the class.

use super::plan::{Plan, Step, filled, literal, template, word};
use crate::subject::by_name::Language;
use serde_json::Value;
use std::path::Path;

const PYTHON_MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];
const SETUP_PYTHON: &str = "actions/setup-python@v5\n        with: { python-version: 3.x }";
const ORACLE: &str = "\
If it is a counting Bloom filter, also bind its counters and the positions of a key, as with
--bind counters=NAME --bind positions=NAME. Put the same two in the test's list. Every counter is
then compared with the oracle's, which is a reference filter.";

/// `None` unless the current folder is a project, and the class is its own.
pub(super) fn plan(language: Language, class: &str, bind: &[String]) -> Option<Plan> {
    let list = format!("[{}]", Vec::from_iter(bind.iter().map(|line| literal(line))).join(", "));
    let test = |template| filled(template, &[("class", &literal(class)), ("bind", &list)]);
    let flags: String = bind.iter().map(|line| format!(" --bind {}", word(line))).collect();
    let subject = word(class) + &flags;
    let (file, generate, run, mut job) = match language {
        Language::Python if PYTHON_MANIFESTS.iter().any(|name| Path::new(name).exists()) => (
            ("tests/test_bloomcheck.py", test(template!("project", "test.py.in"))),
            format!("bloomcheck corpus generate --out tests/bloomcheck-cases --python {subject}"),
            "python -m pytest tests/test_bloomcheck.py",
            vec![Step::Uses(SETUP_PYTHON), Step::Install(pip_install)],
        ),
        Language::Node if is_of_this_package(class) => (
            ("test/bloomcheck.test.mjs", test(template!("project", "test.mjs.in"))),
            format!("npx bloomcheck corpus generate --out test/bloomcheck-cases --node {subject}"),
            "node --test test/bloomcheck.test.mjs",
            ["npm ci", "npm run build --if-present"].map(|line| Step::Run(line.into())).into(),
        ),
        _ => return None,
    };
    job.push(Step::Run(run.into()));
    let is_compared = bind.iter().any(|line| line.starts_with("counters="));
    let notes = Vec::from_iter((!is_compared).then(|| ORACLE.into()));
    let commands = vec![generate, run.into()];
    Some(Plan { files: vec![file], commands, notes, job, needs_an_edit: false })
}

fn pip_install(source: &str) -> String {
    let scheme = if source.ends_with(".whl") || source.starts_with("git+") { "" } else { "git+" };
    format!("pip install . pytest {}", word(&format!("{scheme}{source}")))
}

/// `npm install` also leaves a `package.json` in the folder where someone audits another's class.
fn is_of_this_package(class: &str) -> bool {
    let manifest = std::fs::read("package.json").ok();
    let manifest = manifest.and_then(|json| serde_json::from_slice::<Value>(&json).ok());
    manifest.as_ref().and_then(|manifest| manifest["name"].as_str()).is_some_and(|name| {
        let is_by_its_name =
            class.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '/']));
        is_by_its_name || class.starts_with('.')
    })
}
