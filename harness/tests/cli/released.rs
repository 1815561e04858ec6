//! What earlier releases wrote and offered still works.

use crate::sandbox::Sandbox;
use serde_json::Value;
use std::path::Path;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/format-1");

/// A sandbox with a copy of the release's files.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in walkdir::WalkDir::new(FORMAT_1) {
        let path = entry.unwrap().into_path();
        if let Ok(content) = std::fs::read(&path) {
            sandbox.write(path.strip_prefix(FORMAT_1).unwrap().to_str().unwrap(), content);
        }
    }
    sandbox
}

fn json(sandbox: &Sandbox, file: impl AsRef<Path>) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn its_findings_fail_as_they_did() {
    let sandbox = released();
    for name in sandbox.list("findings") {
        let file = json(&sandbox, format!("findings/{name}"));
        let subject = file["subject"].as_str().unwrap();
        let flags = format!("--json --timeout 0.3 --max-memory 64 --impl {subject}");
        let report = sandbox.run(&format!("replay findings/{name} {flags}")).exits(1).json();
        let (now, then) = (&report["findings"][0], &file["seen"]);
        assert_eq!((&now["kind"], &now["cause"]), (&then["kind"], &then["cause"]), "{name}");
        assert_eq!(now["case"]["ops"], file["ops"], "{name}");
    }
}

#[test]
fn its_cases_and_findings_pass_on_safe_filters() {
    let sandbox = released();
    let cases = |name| {
        let ran = sandbox.run(&format!("replay cases findings --json --impl {name}"));
        ran.exits(0).json()["cases"].as_u64().unwrap()
    };
    assert_eq!((cases("sparse"), cases("cuckoo")), (4, 13));
}

#[test]
fn its_list_of_known_failures_excuses_the_same_findings() {
    let sandbox = released();
    let replay = |file: &str, subject: &str| {
        sandbox.run(&format!("replay findings/{file} --known-failures known.txt --impl {subject}"))
    };
    replay("lost-key-3854599f8772.json", "bloom-overflow").exits(0).prints("1 known");
    replay("lost-key-3f1b614be5e3.json", "cuckoo-dropped-victim").exits(0).prints("1 known");
    replay("divergence-91871a5a3e1b.json", "non-sticky-saturation").exits(0).prints("1 known");
    replay("absent-remove-66cf01f0d664.json", "bloom-blind-remove").exits(1);
}

#[test]
fn its_files_open_in_a_report_and_export() {
    let sandbox = released();
    sandbox.run("report results findings cases --out page").exits(0);
    assert!(sandbox.read("page/index.html").contains("lowered a saturated counter"));
    for name in sandbox.list("findings") {
        sandbox
            .run(&format!("corpus export findings/{name} --to python"))
            .exits(0)
            .prints("def test");
    }
}

#[test]
fn its_results_have_lost_no_field() {
    fn assert_within(then: &Value, now: &Value, place: &str) {
        match then {
            Value::Object(fields) => fields.iter().for_each(|(name, value)| {
                assert_within(value, &now[name], &format!("{place}.{name}"));
            }),
            Value::Array(_) => assert!(now.is_array(), "{place}"),
            Value::Null => {}
            _ => assert_eq!(std::mem::discriminant(then), std::mem::discriminant(now), "{place}"),
        }
    }
    let sandbox = released();
    for (name, command) in [
        ("audit-correct", "audit --impl correct"),
        ("audit-cuckoo-dropped-victim", "audit --cases 300 --impl cuckoo-dropped-victim"),
        ("check-non-sticky-saturation", "check --cases 200 --impl non-sticky-saturation"),
        ("prove-correct", "prove --impl correct --m 2 --k 2"),
        ("replay-correct", "replay cases --impl correct"),
    ] {
        let then = json(&sandbox, format!("results/{name}.json"));
        let now = sandbox.run(&format!("{command} --json")).json();
        assert_eq!((&now["format"], &now["verdict"]), (&then["format"], &then["verdict"]));
        assert_within(&then, &now, name);
        for list in ["findings", "rates", "tried"] {
            assert_within(&then[list][0], &now[list][0], &format!("{name}.{list}"));
        }
    }
}

#[test]
fn its_fuzz_inputs_mean_the_same_cases() {
    let sandbox = released();
    for (folder, flags) in
        [("contract", ""), ("any-policy", "--any-policy"), ("one-shape", "--m 100 --k 3")]
    {
        sandbox.run(&format!("corpus import fuzz/inputs {flags} --out {folder}")).exits(0);
        let names = sandbox.list(&format!("fuzz/{folder}"));
        assert_eq!(sandbox.list(folder), names);
        for file in names.iter().map(|name| format!("{folder}/{name}")) {
            assert_eq!(sandbox.read(&file), sandbox.read(format!("fuzz/{file}")));
        }
    }
}

#[test]
fn a_safe_filter_still_passes_a_short_run_or_one_shard() {
    for run in [
        "audit --impl bloom-strict --cases 7",
        "audit --impl cuckoo --cases 13",
        "audit --impl correct --cases 13",
        "audit --impl cuckoo --shard 1/2",
        "check --impl correct --cases 1",
        "check --impl correct --cases 40 --shard 3/4",
    ] {
        Sandbox::new().run(run).exits(0);
    }
}
