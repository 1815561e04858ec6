//! How `--python` and `--node` find the interpreter, the module and the class.

use crate::by_name::{BRIEFLY, FILES, audit, sandbox};
use crate::sandbox::{Ran, Sandbox};

#[test]
fn a_package_is_found_through_node_path_though_it_is_only_for_import() {
    let sandbox = Sandbox::new();
    sandbox.write("far/sieve/main.mjs", include_str!("../by_name/classes.mjs"));
    let manifest = r#"{"name":"sieve","version":"1.2.3","exports":{"import":"./main.mjs"}}"#;
    sandbox.write("far/sieve/package.json", manifest);
    let mut command = sandbox.command(&format!("audit {BRIEFLY} --node sieve:Plain"));
    let ran = Ran::from(command.env("NODE_PATH", sandbox.path("far")).output().unwrap());
    ran.exits(0).prints("sieve 1.2.3 Plain");
}

#[test]
fn a_dual_package_is_audited_as_it_is_imported_and_wildcard_exports_are_found() {
    let sandbox = Sandbox::new();
    let exports = r#"{".":{"import":"./esm/main.mjs","require":"./main.cjs"},"./*":{"import":"./esm/*.mjs"}}"#;
    let manifest = format!(r#"{{"name":"sieve","version":"1.2.3","exports":{exports}}}"#);
    sandbox.write("node_modules/sieve/package.json", manifest);
    sandbox.write("node_modules/sieve/esm/main.mjs", include_str!("../by_name/classes.mjs"));
    sandbox.write("node_modules/sieve/main.cjs", "throw Error('this is the other build');");
    let ran = sandbox.run(&format!("audit {BRIEFLY} --json --node sieve:Plain")).exits(0);
    ran.prints("This is sieve/esm/main.mjs").prints("To audit sieve/main.cjs");
    sandbox.run(&format!("audit {BRIEFLY} --node sieve/main:Plain")).exits(0);
}

#[cfg(unix)]
#[test]
fn the_interpreter_is_found_on_a_relative_path_and_one_that_is_too_old_is_named() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = sandbox();
    sandbox.write("old/bin/python3", "#!/bin/sh\necho Python 3.8.20\n");
    std::fs::set_permissions(sandbox.path("old/bin/python3"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let output = sandbox.command("audit --python classes:Plain").env("PATH", "old/bin").output();
    Ran::from(output.unwrap()).exits(2).complains("needs version 3.9 or later").complains("3.8.20");
}

#[test]
fn what_is_missing_or_misspelt_is_named() {
    for (subject, complaint) in [
        ("--python classes", "MODULE:CLASS"),
        ("--python absent:Plain", "No module named 'absent'"),
        ("--python classes:Plane", "has no Plane. Its classes: Counter, Table"),
        ("--node absent:Plain", "cannot find absent"),
        ("--node classes.mjs:Plane", "has no class Plane. It exports: Asynchronous"),
        ("--python classes:Plain --bind add=append", "no attribute 'append'"),
        ("--python classes:Plain --bind merge=unite", "no attribute 'unite'"),
        ("--python classes:Plain --bind insert=add", "the parts are new, build, add"),
        ("--python classes:Plain --impl correct", "cannot be used with"),
        ("--impl correct --bind add=insert", "--python"),
    ] {
        audit(subject).exits(2).complains(complaint);
    }
    let sandbox = sandbox();
    let output = sandbox.command("audit --python classes:Plain").env("PATH", "").output();
    Ran::from(output.unwrap()).exits(2).complains("`python3` did not start");
}

#[test]
fn names_are_never_run_as_code() {
    let sandbox = sandbox();
    for subject in [
        r#"--python "os; open('ran', 'w'); import classes:Plain""#,
        r#"--python "classes:Plain; open('ran', 'w')""#,
        r#"--python classes:Plain --bind "new=(capacity, open('ran', 'w'))""#,
        r#"--node "data:text/javascript,import('fs').then(f=>f.writeFileSync('ran','')):Plain""#,
    ] {
        sandbox.run(&format!("audit {subject}")).exits(2);
    }
    assert_eq!(sandbox.list(""), FILES);
}
