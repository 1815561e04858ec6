//! What commands write: nothing of the user's is lost, and no report stands for a later run.

#![cfg(target_os = "linux")]

use crate::released::released;
use crate::sandbox::{Ran, Sandbox};
use std::fs::{File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

/// `skipped-add` fails it.
const CASE: &str = r#"{"m": 2, "k": 1, "ops": [["add", 0, 2]]}"#;
const GREEN: &str = r#"tests="1" failures="0" errors="0""#;

fn with_a_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", CASE);
    sandbox
}

/// A device on which every write fails, as on a full disk.
fn full() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

#[test]
fn junit_replaces_only_a_report_of_ours() {
    let sandbox = with_a_case();
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    for theirs in [
        format!("{declaration}\n<phpunit>\n  <testsuites>\n    <testsuite name=\"unit\"/>\n"),
        format!(
            "{declaration}\n<testsuites>\n  <testsuite name=\"a\" {GREEN} skipped=\"0\" time=\"1\">\n"
        ),
        "notes".into(),
    ] {
        sandbox.write("out.xml", &theirs);
        let ran = sandbox.run("replay case.json --impl correct --junit out.xml").exits(2);
        assert_eq!(ran.complains("only a report that bloomcheck wrote").stdout, "");
        assert_eq!(sandbox.read("out.xml"), theirs);
    }
    for ours in [String::new(), released("format-2").read("junit.xml")] {
        sandbox.write("out.xml", ours);
        for _ in 0..2 {
            sandbox.run("replay case.json --impl correct --junit out.xml").exits(0);
        }
        assert!(sandbox.read("out.xml").contains(GREEN));
    }
}

#[test]
fn junit_shows_a_run_that_ends_in_an_error_or_is_killed() {
    let sandbox = with_a_case();
    sandbox.write("theirs/index.html", "theirs");
    for (flags, reason) in [
        ("--impl nothing", "no built-in named"),
        ("--impl correct --known-failures missing.txt", "missing.txt"),
        ("--impl correct --html theirs", "not a bloomcheck report"),
        ("-- false", "did not answer"),
        ("-- sh -c 'kill -9 $PPID'", "has not ended"),
    ] {
        sandbox.run("replay case.json --impl correct --junit out.xml").exits(0);
        let ran = sandbox.command(&format!("replay case.json --junit out.xml {flags}")).output();
        assert!(!ran.unwrap().status.success(), "{flags}");
        let xml = sandbox.read("out.xml");
        assert!(xml.contains(r#"errors="1""#) && xml.contains(reason), "{flags}: {xml}");
    }
}

#[test]
fn the_report_of_an_error_holds_nothing_of_an_adapters_command() {
    let sandbox = with_a_case();
    for subject in [
        "-- /hunter2/adapter",
        "-- sh -c 'echo \"bad token $0\" >&2' hunter2",
        "--from 'false hunter2' --to='false hunter2'",
        "--from 'a \"hunter2' --to b",
    ] {
        sandbox.run(&format!("replay case.json --junit out.xml --html out {subject}")).exits(2);
        for file in ["out.xml", "out/index.html"] {
            assert!(!sandbox.read(file).contains("hunter2"), "{subject} in {file}");
        }
    }
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let sandbox = with_a_case();
    sandbox.write("input", [0]);
    sandbox.write("module.py", "open('started', 'w')");
    symlink("nowhere", sandbox.path("dangling")).unwrap();
    for place in ["case.json/below", "/proc/none", "dangling"] {
        for command in [
            "audit --html PLACE -- touch started",
            "replay case.json --junit PLACE -- touch started",
            "corpus generate --out PLACE -- touch started",
            "corpus minimize case.json --out PLACE -- touch started",
            "corpus import input --out PLACE -- touch started",
            "corpus export case.json --out PLACE --python module:Class",
            "corpus export case.json --out PLACE --to seeds",
            "corpus merge case.json --out PLACE",
            "init python --out PLACE --python module:Class",
        ] {
            let command = command.replace("PLACE", place);
            let ran = sandbox.run(&command);
            assert!(ran.status == 2 && ran.stderr.contains(place), "{command}: {ran:?}");
            assert_eq!(
                sandbox.list(""),
                ["case.json", "dangling", "input", "module.py"],
                "{command}"
            );
        }
    }
}

#[test]
fn a_suite_that_cannot_be_written_does_not_cost_the_findings() {
    let sandbox = Sandbox::new();
    let generate = "corpus generate --impl cuckoo-dropped-twin --capacity 8 --cases 60 --out cases";
    sandbox.run(generate).exits(1);
    let is_a_case = |name: &String| !name.starts_with("lost-key");
    let case = sandbox.list("cases").into_iter().find(is_a_case).unwrap();
    sandbox.write(&format!("cases/{case}"), "edited");
    sandbox.run(generate).exits(1).prints("lost-key").prints("not written").complains("--force");
    assert_eq!(sandbox.read(format!("cases/{case}")), "edited");
}

#[test]
fn a_full_standard_error_changes_no_result() {
    let sandbox = with_a_case();
    sandbox.write("classes.py", include_str!("../by_name/classes.py"));
    let run = |line| Ran::from(sandbox.command(line).stderr(full()).output().unwrap());
    run("replay case.json --impl skipped-add --html out").exits(1).prints("FAIL");
    run("replay case.json --impl correct --html out").exits(0).prints("PASS");
    run("replay case.json --impl nothing").exits(2);
    run("replay --nothing").exits(2);
    run("init python --python classes:Plain --out adapter").exits(0).prints("Wrote");
}

#[test]
fn a_full_standard_output_loses_no_result() {
    let sandbox = with_a_case();
    let run = |line: &str| Ran::from(sandbox.command(line).stdout(full()).output().unwrap());
    // A finding keeps its status. A pass is no success for a job that needed the output.
    for (subject, status, verdict) in [("skipped-add", 1, "fail"), ("correct", 2, "pass")] {
        let ran =
            run(&format!("replay case.json --json --html out --junit out.xml --impl {subject}"));
        let said = format!(r#""verdict":"{verdict}""#);
        ran.exits(status).complains("standard output").complains(&said);
        assert_eq!(sandbox.page_data("out")["runs"][0]["verdict"], verdict);
        assert_eq!(sandbox.read("out.xml").contains(GREEN), verdict == "pass");
    }
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("in/{name}.json"), CASE);
    }
    run("corpus minimize in --in-place").exits(2).complains("Deleted in/c.json");
    assert_eq!(sandbox.list("in"), ["a.json"]);
    run("corpus export case.json").exits(2).complains("standard output");
}

#[test]
fn streams_that_nobody_reads_change_no_status() {
    let sandbox = with_a_case();
    let closed = || std::io::pipe().unwrap().1;
    for (subject, status) in [("skipped-add", 1), ("correct", 0), ("nothing", 2)] {
        let mut command = sandbox.command(&format!("replay case.json --html out --impl {subject}"));
        assert_eq!(
            command.stdout(closed()).stderr(closed()).status().unwrap().code(),
            Some(status)
        );
    }
}

#[test]
fn an_export_goes_into_a_stream_and_does_not_replace_it() {
    let sandbox = with_a_case();
    let source = sandbox.run("corpus export case.json").exits(0).stdout;
    for out in ["/dev/stdout", "/dev/fd/1", "-"] {
        let export = format!("corpus export case.json --force --out {out}");
        assert_eq!(sandbox.run(&export).exits(0).stdout, source);
        sandbox.write("log", "before\n");
        let log = File::options().append(true).open(sandbox.path("log")).unwrap();
        assert!(sandbox.command(&export).stdout(log).status().unwrap().success());
        assert_eq!(sandbox.read("log"), format!("before\n{source}"));
    }

    let pipe = sandbox.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = Command::new("cat").arg(&pipe).stdout(Stdio::piped()).spawn().unwrap();
    sandbox.run("corpus export case.json --force --out pipe").exits(0);
    assert_eq!(Ran::from(reader.wait_with_output().unwrap()).stdout, source);
    sandbox.run("replay case.json --impl correct --junit pipe").exits(2).complains("a pipe");
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
}

#[test]
fn force_keeps_a_link_and_the_mode_of_its_file() {
    let sandbox = with_a_case();
    sandbox.write("real/test.py", "old");
    std::fs::set_permissions(sandbox.path("real/test.py"), Permissions::from_mode(0o750)).unwrap();
    symlink("real/test.py", sandbox.path("link.py")).unwrap();
    sandbox.run("corpus export case.json --to python --out link.py").exits(2).complains("--force");
    sandbox.run("corpus export case.json --to python --out link.py --force").exits(0);
    assert!(
        sandbox.path("link.py").is_symlink() && sandbox.read("real/test.py").contains("def test")
    );
    assert_eq!(sandbox.path("link.py").metadata().unwrap().permissions().mode() & 0o777, 0o750);

    std::fs::create_dir(sandbox.path("suite")).unwrap();
    let pipe = sandbox.path("suite/basic-new.json");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    sandbox.run("corpus generate --out suite --force").exits(2).complains("a device or a pipe");
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    assert_eq!(sandbox.list("suite").len(), 1);
}

#[test]
fn a_report_says_which_shards_are_missing() {
    let sandbox = Sandbox::new();
    let shard = |name: &str, flags: &str| {
        let result =
            sandbox.run(&format!("check --impl correct --cases 8 --json {flags}")).exits(0);
        sandbox.write(&format!("results/{name}.json"), result.stdout);
    };
    let verdicts = || {
        let runs = sandbox.page_data("out")["runs"].take();
        Vec::from_iter(runs.as_array().unwrap().iter().map(|run| run["verdict"].clone()))
    };
    shard("a", "--shard 0/3");
    shard("b", "--shard 3/3");
    sandbox.run("report results --out out").exits(0).prints("Shards 1/3, 2/3 are missing");
    shard("b", "--shard 1/3");
    shard("c", "--shard 2/3 --seed 2");
    let ran = sandbox.run("report results --out out").exits(0);
    ran.prints("Shard 2/3 is missing from the check of correct with seed 1.");
    assert_eq!(verdicts(), ["pass", "pass", "pass", "inconclusive", "inconclusive"]);
    shard("c", "--shard 2/3");
    assert!(!sandbox.run("report results --out out").exits(0).stdout.contains("missing"));
    assert_eq!(verdicts(), ["pass"; 3]);
}
