//! Filters without removal, and their saved files.

use crate::sandbox::{BINARY, Ran, Sandbox};
use serde_json::{Value, json};

fn audit(sandbox: &Sandbox, name: &str, cases: u32) -> Ran {
    sandbox.run(&format!("audit --json --cases {cases} --timeout 0.3 --impl {name}"))
}

fn only_finding(ran: Ran) -> Value {
    let mut report = ran.exits(1).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report}");
    report["findings"][0].take()
}

fn pair(from: &str, to: &str) -> String {
    format!("--from '{BINARY} serve {from}' --to '{BINARY} serve {to}'")
}

#[test]
fn a_safe_filter_of_each_family_passes() {
    for name in ["plain-bloom-utf-16", "xor"] {
        audit(&Sandbox::new(), name, 300).exits(0);
        Sandbox::new().run(&format!("audit --cases 30 -- bloomcheck serve {name}")).exits(0);
    }
    // Whether its threads overlap depends on the machine, and nothing else may be lacking.
    let report = audit(&Sandbox::new(), "growing-bloom", 100).json();
    let lacking = report["lacking"].as_array().into_iter().flatten();
    assert_eq!(report["findings"], json!([]));
    assert!(
        lacking.into_iter().all(|why| why.as_str().unwrap().starts_with("Threads")),
        "{report}"
    );
}

#[test]
fn each_fault_gets_its_cause_and_replays() {
    for (name, kind, cause, safe) in [
        ("plain-bloom-stale-clear", "lost-key", json!("clear"), "--impl plain-bloom"),
        ("plain-bloom-salted", "lost-key", json!("restart"), "-- bloomcheck serve plain-bloom"),
        ("plain-bloom-empty-file", "load-refused", Value::Null, "--impl plain-bloom"),
        ("growing-bloom-flat", "false-positives", Value::Null, "--impl growing-bloom"),
        ("xor-one-try", "lost-key", json!("build"), "--impl xor"),
    ] {
        let sandbox = Sandbox::new();
        let finding = only_finding(audit(&sandbox, name, 400));
        assert_eq!((&finding["kind"], &finding["cause"]), (&json!(kind), &cause), "{name}");
        sandbox.run(&format!("replay bloomcheck-findings --impl {name}")).exits(1).prints(kind);
        sandbox.run(&format!("replay bloomcheck-findings {safe}")).exits(0);
    }
}

#[test]
fn a_build_that_never_returns_is_a_hang_on_a_list_of_two() {
    let finding = only_finding(audit(&Sandbox::new(), "xor-repeat-hang", 30));
    let (case, list) = (&finding["case"], &finding["case"]["ops"][0][1]);
    assert_eq!(
        (&finding["kind"], &case["capacity"], &list[0]),
        (&json!("hang"), &json!(2), &list[1])
    );
}

#[test]
fn the_profile_says_what_a_damaged_file_does() {
    for (name, fate) in [("plain-bloom-utf-16", "refuses"), ("plain-bloom-lenient", "loses-keys")] {
        let profile = &audit(&Sandbox::new(), name, 9).exits(0).json()["profile"];
        assert_eq!((&profile["truncated"], &profile["empty"]), (&json!(fate), &json!(fate)));
    }
}

#[test]
fn diff_says_which_shapes_are_lost_and_its_finding_replays() {
    let (sandbox, differ) = (Sandbox::new(), pair("plain-bloom", "plain-bloom-utf-16"));
    let report = sandbox.run(&format!("diff --json {differ}")).exits(1).json();
    let lost = report["shapes"].as_object().unwrap().iter().filter(|(_, fate)| *fate != "survive");
    assert_eq!(
        lost.map(|(shape, _)| shape).collect::<Vec<_>>(),
        ["awkward", "combining-marks", "edge", "non-ASCII", "wide-character"]
    );
    assert_eq!(
        (&report["findings"][0]["cause"], &report["findings"][0]["length"]),
        (&json!("transfer"), &json!(3))
    );
    sandbox.run(&format!("replay bloomcheck-findings {differ}")).exits(1);
    sandbox.run(&format!("diff {}", pair("plain-bloom", "plain-bloom-lenient"))).exits(0);
}

#[test]
fn diff_tells_a_refusal_from_a_loss_and_from_what_cannot_be_compared() {
    let diff = |from, to| Sandbox::new().run(&format!("diff {}", pair(from, to)));
    diff("bloom", "cuckoo").exits(1).prints("load-refused").prints("refused: NUL-prefixed, URL");
    Sandbox::new().run("diff").exits(2).complains("name two adapters");
    diff("bloom", "plain-bloom").exits(2).complains("different families");
    diff("correct", "correct").exits(2).complains("`save`");
}

#[test]
fn an_exact_diff_wants_the_same_answers_and_needs_no_save() {
    let diff =
        |to| Sandbox::new().run(&format!("diff --exact --cases 100 {}", pair("correct", to)));
    diff("word-at-a-time").exits(0);
    diff("double-counted-positions").exits(1).prints("divergence: `has");
}

#[test]
fn saved_bytes_that_are_not_base64_are_refused_with_their_place() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.json",
        json!({"capacity": 4, "rate": 0.1, "ops": [["load", "no!!", []]]}).to_string(),
    );
    sandbox
        .run("replay a.json --impl plain-bloom")
        .exits(2)
        .complains("ops[0]")
        .complains("not base64");
}

#[test]
fn a_subject_s_suite_is_small_and_steady_and_fails_a_release_that_misreads_its_files() {
    let sandbox = Sandbox::new();
    for folder in ["a", "b"] {
        sandbox.run(&format!("corpus generate --out {folder} --impl plain-bloom-lenient")).exits(0);
    }
    let texts = |folder| {
        Vec::from_iter(
            sandbox.list(folder).iter().map(|name| sandbox.read(format!("{folder}/{name}"))),
        )
    };
    assert!(texts("a") == texts("b") && texts("a").concat().len() < 1_000_000);
    assert!(texts("a").iter().all(|text| text.contains("\"about\"")));
    sandbox.run("replay a --impl plain-bloom").exits(0);
    sandbox.run("replay a --impl plain-bloom-utf-16").exits(1).prints("lost-key/transfer");
    sandbox.run("corpus minimize a --out fewer").exits(0);
    sandbox.run("replay fewer --impl plain-bloom-stale-clear").exits(1).prints("lost-key/clear");
}

#[test]
fn a_faulty_subject_s_findings_go_beside_its_suite_and_can_be_seeds() {
    let sandbox = Sandbox::new();
    let report =
        sandbox.run("corpus generate --json --out a --impl bloom-max-merge").exits(1).json();
    let file = report["findings"][0]["file"].as_str().unwrap();
    assert!(file.starts_with("a/") && sandbox.list("a").len() > 20);
    sandbox.run(&format!("corpus export {file} --to seeds --out seeds")).exits(0);
    sandbox.run("corpus import seeds --out again --impl bloom-max-merge").exits(0);
    sandbox.run("replay again --impl bloom-max-merge").exits(1).prints("lost-key/merge");
}

#[test]
fn a_fuzzer_s_moves_keep_their_meaning_and_any_are_fair_use() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    for length in 0..200 {
        sandbox.write(&format!("inputs/{length}"), Vec::from_iter((0..length).map(|_| rng.u8(..))));
    }
    for name in ["bloom-strict", "cuckoo", "xor"] {
        let ran = sandbox.run(&format!("corpus import inputs --impl {name}")).exits(2);
        assert_eq!(ran.stdout.matches("the subject passes it").count(), 200, "{name}");
    }
    // Add a new key, clear, and add the last key again.
    sandbox.write("moves", [0, 0, 0x0c, 7, 0x79, 0, 0x00, 0]);
    let ran = sandbox.run("corpus import moves --impl plain-bloom-stale-clear").exits(0);
    ran.prints("capacity=4 rate=0.1: add 0, clear, add 0, has 0");
}
