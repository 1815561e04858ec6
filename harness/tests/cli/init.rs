//! What `init` adds to a project that exists. `.ci/templates` and `.ci/packages` run those files.

use crate::sandbox::Sandbox;

const WORKFLOW: &str = ".github/workflows/bloomcheck.yml";

fn with_a_crate(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let manifest = "[package]\nname = \"my-filter\"\nedition = \"2021\"\n";
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest);
    sandbox.write(&format!("{folder}/src/lib.rs"), "");
    sandbox
}

#[test]
fn in_a_workspace_it_takes_a_member_and_puts_the_job_at_the_top() {
    let sandbox = with_a_crate("member");
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"member\"]\n");
    sandbox.write(".git/HEAD", "");
    sandbox.run("init rust").exits(2).complains("no package");
    let ran = sandbox.run("init rust --out member --fuzz --ci --source https://host.invalid/a.git");
    ran.exits(0).prints("cargo add --dev bloomcheck --git https://host.invalid/a.git");
    assert_eq!(sandbox.list("member/tests/bloomcheck"), ["main.rs", "subject.rs"]);
    let manifest = sandbox.read("member/fuzz/Cargo.toml");
    assert!(manifest.contains(r#"my-filter = { path = ".." }"#), "{manifest}");
    assert!(manifest.contains(r#"git = "https://host.invalid/a.git""#), "{manifest}");
    assert!(sandbox.read(WORKFLOW).contains(r#"working-directory: "./member""#));
}

#[test]
fn it_leaves_the_files_of_a_fuzz_folder_alone_and_says_what_to_add() {
    let sandbox = with_a_crate(".");
    let theirs = ["fuzz/Cargo.toml", "fuzz/.gitignore"];
    theirs.iter().for_each(|name| sandbox.write(name, "theirs"));
    sandbox.run("init rust --fuzz").exits(0).prints("Add this to fuzz/Cargo.toml");
    assert_eq!(theirs.map(|name| sandbox.read(name)), ["theirs"; 2]);
    assert_eq!(sandbox.list("fuzz/fuzz_targets"), ["audit.rs"]);
}

#[test]
fn it_writes_nothing_if_one_file_is_in_the_way_or_a_flag_cannot_be_obeyed() {
    let sandbox = with_a_crate(".");
    sandbox.write(WORKFLOW, "theirs");
    sandbox.run("init rust --ci").exits(2).complains("exists already");
    sandbox.run("init c --ci").exits(2).complains("needs --source");
    sandbox.run("init c --source a").exits(2).complains("--source is for");
    sandbox.run("init c --fuzz").exits(2).complains("for Rust");
    sandbox.run("init c --ci --source '${{ secrets.a }}'").exits(2).complains("would evaluate");
    assert_eq!(sandbox.list(""), [".github", "Cargo.toml", "src"]);
}

#[test]
fn a_projects_own_class_gets_a_test_and_a_dependencys_an_adapter() {
    let sandbox = Sandbox::new();
    let class = "exports.Keys = class { constructor(capacity) { this.keys = new Set(); }
        add(key) { this.keys.add(key); } has(key) { return this.keys.has(key); } };";
    sandbox.write("package.json", r#"{"name": "mine"}"#);
    sandbox.write("keys.js", class);
    sandbox.write("node_modules/theirs/index.js", class);
    sandbox
        .run("init node --node ./keys.js:Keys --bind add=add")
        .exits(0)
        .prints("--bind 'add=add'");
    assert!(sandbox.read("test/bloomcheck.test.mjs").contains(r#"const bind = ["add=add"];"#));
    assert!(!sandbox.path("adapter.mjs").exists());
    sandbox.run("init node --node theirs:Keys").exits(0).prints("Wrote adapter.mjs.");
}
