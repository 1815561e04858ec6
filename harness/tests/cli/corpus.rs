//! `bloomcheck corpus`, but for the tests that it exports.

use crate::export::Exported;
use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const ADD: &str = r#"{"m": 2, "k": 1, "ops": [["add", 1, 2]]}"#;

/// The name and the text of each file.
fn contents(sandbox: &Sandbox, folder: &str) -> Vec<(String, String)> {
    let read = |name: String| (name.clone(), sandbox.read(format!("{folder}/{name}")));
    sandbox.list(folder).into_iter().map(read).collect()
}

/// The faulty counting filters.
fn faults(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("corpus generate --out suite").exits(0);
    let name = |file: &String| Some(file.strip_prefix("fault-")?.strip_suffix(".json")?.into());
    sandbox.list("suite").iter().filter_map(name).collect()
}

#[test]
fn a_seed_gives_the_same_bytes_and_overwrites_nothing_unasked() {
    let sandbox = Sandbox::new();
    for folder in ["a", "b", "a"] {
        sandbox.run(&format!("corpus generate --seed 7 --out {folder}")).exits(0);
    }
    sandbox.run("corpus generate --seed 8 --out a").exits(2).complains("walk-01.json");
    assert_eq!(contents(&sandbox, "a"), contents(&sandbox, "b"));
    sandbox.run("corpus generate --seed 8 --out a --force").exits(0);
    assert_ne!(contents(&sandbox, "a"), contents(&sandbox, "b"));
}

#[test]
fn a_suite_tells_its_policy_from_the_contract() {
    let followers = [
        ("--overflow decrement", "non-sticky-saturation"),
        ("--repeats each", "double-counted-positions"),
        ("--removal partial", "non-atomic-remove"),
        ("--removal blind", "blind-remove"),
    ];
    for (policy, follower) in followers {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("corpus generate {policy}")).exits(0);
        sandbox.run(&format!("replay corpus --impl {follower}")).exits(0);
        // At small k, this one follows the contract.
        sandbox.run(&format!("replay corpus/fault-{follower}.json --impl capped-probes")).exits(1);
    }
}

#[test]
fn the_narrowest_and_widest_counters_have_suites() {
    let sandbox = Sandbox::new();
    sandbox.run("corpus generate --bits 1 --overflow wrap --out narrow").exits(0);
    sandbox.run("corpus generate --bits 32 --out wide").exits(0).prints("Left out");
    sandbox.run("replay narrow wide --impl sparse").exits(0);
}

#[test]
fn each_fault_shows_in_the_results_and_last_counters_of_its_case() {
    let sandbox = Sandbox::new();
    for name in faults(&sandbox) {
        let eval = format!("eval suite/fault-{name}.json");
        let right = sandbox.run(&eval).exits(0).stdout;
        assert_ne!(sandbox.run(&format!("{eval} --impl {name}")).stdout, right, "{name}");
    }
}

#[test]
fn a_minimized_suite_catches_every_fault_with_fewer_cases() {
    let sandbox = Sandbox::new();
    let faults = faults(&sandbox);
    let whole = contents(&sandbox, "suite");
    sandbox.run("corpus minimize suite").exits(2).complains("--in-place");
    sandbox.run("corpus minimize suite --out few").exits(0);
    assert_eq!(contents(&sandbox, "suite"), whole);
    assert!(sandbox.list("few").len() < whole.len() / 2);
    for name in faults {
        sandbox.run(&format!("replay few --impl {name}")).exits(1);
    }
    let few = contents(&sandbox, "few");
    sandbox.run("corpus minimize suite --out few").exits(0);
    assert_eq!(contents(&sandbox, "few"), few);
}

#[test]
fn minimizing_in_place_keeps_what_fails_or_is_described_and_names_the_rest() {
    let sandbox = Sandbox::new();
    let write = |name: &str, mut case: Value, ops: Value| {
        (case["m"], case["k"], case["ops"]) = (2.into(), 1.into(), ops);
        sandbox.write(&format!("in/{name}.json"), case.to_string());
    };
    // `skipped-add` passes one add, and fails two.
    for name in ["fails-1", "fails-2"] {
        write(name, json!({}), json!([["add", 1, 2]]));
    }
    for name in ["about-1", "about-2"] {
        write(name, json!({"about": "Mine"}), json!([["add", 1]]));
    }
    for name in ["finding-1", "finding-2"] {
        write(name, json!({"seen": {"kind": "crash"}}), json!([["add", 1]]));
    }
    for name in ["not-run-1", "not-run-2"] {
        write(name, json!({"seed": 0}), json!([["add", "text"]]));
    }
    let kept = sandbox.list("in");
    write("spare", json!({}), json!([["add", 1]]));
    let ran = sandbox.run("corpus minimize in --in-place --impl skipped-add").exits(0);
    ran.prints("Deleted in/spare.json.\nKept 8 of 9 cases.");
    assert_eq!(sandbox.list("in"), kept);

    sandbox.run("corpus minimize in --out few --impl skipped-add").exits(0);
    let few = sandbox.list("few");
    assert!(few.iter().any(|name| name.starts_with("fails")) && few.len() < kept.len());
}

#[test]
fn minimizing_in_place_deletes_only_what_it_can_judge_to_be_spare() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", ADD);
    sandbox.write("in/b.json", ADD);
    sandbox.write("in/bad.json", "[");
    sandbox.write("in/black-box.json", r#"{"capacity": 2, "ops": [["add", "a"]]}"#);
    sandbox.run("corpus minimize in ./in/a.json --in-place").exits(2).complains("bad.json");
    assert_eq!(sandbox.list("in"), ["a.json", "bad.json", "black-box.json"]);
}

#[test]
fn a_merge_drops_other_spellings_and_keeps_namesakes() {
    let sandbox = Sandbox::new();
    sandbox.write("a/case.json", ADD);
    sandbox.write("b/again.json", r#"{"k": 1, "m": 2, "ops": [["add", "1"], ["add", 1]]}"#);
    sandbox.write("b/bad.json", "{}");
    sandbox.write("out/case.json", r#"{"m": 3, "k": 1, "ops": []}"#);
    let ran = sandbox.run("corpus merge a b --out out").exits(2).complains("bad.json");
    ran.prints("Added 1 case");
    sandbox.run("corpus merge a --out out").exits(0).prints("Added 0 cases");
    assert_eq!(sandbox.list("out"), ["case-2.json", "case.json"]);
    assert_eq!(sandbox.read("out/case-2.json"), ADD);
}

#[test]
fn merges_at_the_same_time_lose_no_case() {
    const RUNS: usize = 4;
    const NAMES: usize = 150;
    let sandbox = Sandbox::new();
    for (run, name) in (0..RUNS).flat_map(|run| (0..NAMES).map(move |name| (run, name))) {
        let case = json!({"m": 2, "k": 1, "ops": [["add", run * NAMES + name]]});
        sandbox.write(&format!("{run}/{name}.json"), case.to_string());
    }
    std::thread::scope(|scope| {
        for run in 0..RUNS {
            let sandbox = &sandbox;
            let merge = move || sandbox.run(&format!("corpus merge {run} --out out"));
            scope.spawn(move || merge().exits(0).prints("Added 150 cases"));
        }
    });
    let texts: BTreeSet<_> = contents(&sandbox, "out").into_iter().map(|(_, text)| text).collect();
    assert_eq!((texts.len(), sandbox.list("out").len()), (RUNS * NAMES, RUNS * NAMES));
}

#[test]
fn namesakes_are_numbered_past_the_names_that_are_taken() {
    let sandbox = Sandbox::new();
    let names = ["a/x", "b/x-2", "c/x", "d/x", "out/x-3"];
    for (item, name) in names.iter().enumerate() {
        let case = json!({"m": 2, "k": 1, "ops": [["add", item]]});
        sandbox.write(&format!("{name}.json"), case.to_string());
    }
    sandbox.run("corpus merge a b c d --out out").exits(0).prints("Added 4 cases");
    assert_eq!(sandbox.list("out"), ["x-2.json", "x-3.json", "x-4.json", "x-5.json", "x.json"]);
    let source = sandbox.run("corpus export a b c d").exits(0).stdout;
    for test in ["test_x()", "test_x_2()", "test_x_3()", "test_x_4()"] {
        assert_eq!(source.matches(test).count(), 1, "{test}");
    }
}

#[test]
fn shards_that_found_nothing_merge_to_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("check --impl correct --cases 4 --shard 1/2 --out shards/1").exits(0);
    let ran = sandbox.run("corpus merge shards 'shard-*' --out findings").exits(0);
    ran.prints("There is no shard-*").prints("Added 0 cases");
    assert!(sandbox.path("findings").is_dir());
    sandbox.run("corpus merge missing.json --out findings").exits(2).complains("missing.json");
}

#[test]
fn four_shards_merged_equal_the_whole_run() {
    for name in ["non-atomic-remove", "double-counted-positions", "non-sticky-saturation"] {
        let sandbox = Sandbox::new();
        let check = |rest: String| {
            sandbox.run(&format!("check --impl {name} --cases 1000 --json {rest}")).exits(1).json()
        };
        let ops = |report: Value| report["ops_checked"].as_u64().unwrap();
        let shards = (1..=4).map(|i| ops(check(format!("--shard {i}/4 --out shards/{i}"))));
        assert_eq!(shards.sum::<u64>(), ops(check("--out whole".into())));
        sandbox.run("corpus merge shards --out merged").exits(0);
        assert_eq!(contents(&sandbox, "merged"), contents(&sandbox, "whole"));
    }
}

#[test]
fn an_artifact_becomes_a_case_and_then_a_test_that_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("artifacts/crash-1", [0x23, 0x0a, 0x58, 0x41, 0x20, 0x05]);
    sandbox.write("artifacts/crash-2", [0x00]);
    sandbox.run("corpus import artifacts --impl correct").exits(2).complains("no case");
    let import = sandbox.run("corpus import artifacts --impl non-sticky-saturation --out cases");
    import.exits(0).prints("crash-2: not imported");
    let replay = sandbox.run("replay cases --impl non-sticky-saturation --json").exits(1);
    assert_eq!(replay.json()["findings"][0]["length"], 16);
    let tests = Exported::new(&sandbox, "rust", "counting", "cases");
    assert!(tests.failure("non-sticky").is_some() && tests.failure("none").is_none());
}

#[test]
fn a_seed_imports_as_the_case_that_it_came_from() {
    let sandbox = Sandbox::new();
    let policy = json!({"bits": 2, "overflow": "wrap", "repeats": "each", "removal": "blind"});
    let ops = json!([["add", "18446744073709551615", 300], ["has", 7]]);
    sandbox.write("a.json", json!({"m": 1000, "k": 200, "policy": policy, "ops": ops}).to_string());
    sandbox.run("corpus export a.json --to seeds").exits(2).complains("--out");
    sandbox.run("corpus export a.json --to seeds --any-policy --out seeds").exits(0);
    sandbox.run("corpus import seeds --any-policy --out back").exits(0);
    sandbox.run("corpus merge a.json --out back").exits(0).prints("1 duplicate");
    sandbox.run("corpus import a.json").exits(2).complains("case file");
}
