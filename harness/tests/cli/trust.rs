//! What a verdict, a printed command and a user's files can be relied on for.

use crate::sandbox::{BINARY, Sandbox};
use serde_json::{Value, json};

const CASE: &str = r#"{"m": 14, "k": 4, "ops": [["add", 87], ["remove", 94], ["has", 87]]}"#;

#[test]
fn a_safe_filter_passes_in_each_shard_and_says_which() {
    for shard in ["1/4", "2/4"] {
        for job in ["audit --impl cuckoo", "check --impl correct"] {
            let ran = Sandbox::new().run(&format!("{job} --cases 40 --shard {shard}"));
            ran.exits(0).prints(&format!("shard {shard}"));
        }
    }
}

#[test]
fn fail_fast_goes_on_past_a_known_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("known.txt", "divergence");
    let check = "check --json --cases 3000 --known-failures known.txt --impl non-atomic-remove";
    let cases = |flags| sandbox.run(&format!("{check} {flags}")).exits(0).json()["cases"].clone();
    assert_eq!(cases("--fail-fast"), cases(""));
}

#[test]
fn a_listed_file_that_fails_in_another_way_is_a_new_finding() {
    let sandbox = Sandbox::new();
    let case = |cause| {
        json!({"capacity": 4, "rate": 0.1, "seed": 0, "seen": {"kind": "lost-key", "cause": cause},
            "ops": [["add", "a", 256], ["remove", "a", 255], ["has", "a"]]})
    };
    sandbox.write("known.txt", "case.json");
    let replay = "replay case.json --known-failures known.txt --impl bloom-overflow";
    sandbox.write("case.json", case("overflow").to_string());
    sandbox.run(replay).exits(0);
    sandbox.write("case.json", case("collision").to_string());
    sandbox.run(replay).exits(1).prints("lost-key/overflow");
}

#[test]
fn expected_is_judged_beside_a_seed() {
    let sandbox = Sandbox::new();
    let expected = json!({"results": [true], "counters": []});
    let case = json!({"m": 8, "k": 1, "seed": 1, "ops": [["has", 1]], "expected": expected});
    sandbox.write("case.json", case.to_string());
    sandbox.run("replay case.json --impl correct").exits(2).complains("expected");
}

#[test]
fn a_case_saved_as_utf_16_is_told_so() {
    let sandbox = Sandbox::new();
    let units = "\u{feff}".encode_utf16().chain(CASE.encode_utf16());
    sandbox.write("case.json", units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.run("eval case.json").exits(2).complains("UTF-16");
}

#[test]
fn the_schema_the_parser_and_the_manual_have_the_same_ops() {
    let manual = |name| {
        std::fs::read_to_string(format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let schema: Value = serde_json::from_str(&manual("case.schema.json")).unwrap();
    let (sandbox, mut names) = (Sandbox::new(), Vec::new());
    for form in schema["$defs"]["op"]["oneOf"].as_array().unwrap() {
        let [first, rest @ ..] = &form["prefixItems"].as_array().unwrap()[..] else { panic!() };
        for name in first["enum"].as_array().unwrap() {
            let op: Vec<_> =
                [name].into_iter().chain(rest.iter().map(|p| &p["examples"][0])).collect();
            sandbox
                .write("case.json", json!({"capacity": 8, "rate": 0.1, "ops": [op]}).to_string());
            let ran = sandbox.run("replay case.json --impl cuckoo");
            assert_eq!(ran.stderr, "", "{op:?}");
            assert!(manual("formats.md").contains(&format!("[{name}")), "{name}");
            names.push(name.as_str().unwrap());
        }
    }
    sandbox.write("case.json", r#"{"capacity": 8, "ops": [["?"]]}"#);
    let complaint = sandbox.run("eval case.json").stderr;
    let parsed = complaint.split("the ops are ").nth(1).unwrap().split(" at ").next().unwrap();
    let mut parsed: Vec<_> = parsed.split(", ").collect();
    parsed.sort();
    names.sort();
    assert_eq!(names, parsed);
}

#[test]
fn junit_replaces_only_an_empty_file_or_a_report() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", CASE);
    sandbox.write("b.json", CASE);
    sandbox.run("replay --junit a.json b.json --impl correct").exits(2).complains("a.json");
    assert_eq!(sandbox.read("a.json"), CASE);
    sandbox.write("junit.xml", "");
    for _ in 0..2 {
        sandbox.run("replay --junit junit.xml b.json --impl correct").exits(0);
    }
}

#[cfg(unix)]
#[test]
fn minimizing_in_place_spares_the_last_copy_and_what_a_link_leads_to() {
    let sandbox = Sandbox::new();
    for name in ["cases/a.json", "outside/b.json", "outside/c.json"] {
        sandbox.write(name, CASE);
    }
    std::os::unix::fs::symlink(sandbox.path("outside"), sandbox.path("cases/link")).unwrap();
    let input = std::fs::File::open(sandbox.path("cases/a.json")).unwrap();
    let ran = sandbox.command("corpus minimize - cases --in-place").stdin(input).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    assert_eq!((sandbox.read("cases/a.json"), sandbox.list("outside").len()), (CASE.into(), 2));
}

#[cfg(unix)]
#[test]
fn a_printed_command_keeps_the_limits_and_works_when_pasted() {
    let sandbox = Sandbox::new();
    let audit =
        "audit --cases 60 --max-memory 64 --out 'it'\\''s here' --impl bloom-runaway-growth";
    let printed = sandbox.run(audit).exits(1).stdout;
    let command = printed.split("replay: bloomcheck").nth(1).unwrap().lines().next().unwrap();
    assert!(command.contains("--max-memory 64"), "{command}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("\"$0\"{command}"), BINARY]).current_dir(sandbox.path("."));
    assert_eq!(shell.output().unwrap().status.code(), Some(1));
}
