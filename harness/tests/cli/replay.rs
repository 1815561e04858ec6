//! `bloomcheck replay`.

use crate::sandbox::Sandbox;
use serde_json::Value;

/// On `skipped-add`, one passes, one fails and one is skipped.
fn three_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/pass.json", r#"{"m": 2, "k": 1, "ops": [["add", 0]]}"#);
    sandbox.write("in/fail.json", r#"{"m": 2, "k": 1, "ops": [["add", 0, 2]]}"#);
    sandbox.write("in/skip <&>.json", r#"{"capacity": 2, "ops": [["add", "a"]]}"#);
    sandbox
}

#[test]
fn a_bad_file_is_named_and_the_rest_still_run() {
    let sandbox = three_cases();
    sandbox.write("in/bad.json", r#"{"m": 1, "k": 1, "ops": []}"#);
    let ran = sandbox.run("replay in --impl skipped-add --json").exits(2);
    let report = ran.complains("bad.json: m is 1").json();
    assert_eq!((&report["cases"], &report["skipped"]), (&2.into(), &1.into()));
}

#[test]
fn a_run_of_nothing_but_skips_is_no_pass_in_junit_either() {
    let sandbox = three_cases();
    sandbox.run("replay in --impl cuckoo --junit out.xml").exits(2).prints("3 skipped");
    assert!(sandbox.read("out.xml").contains(r#"errors="1" skipped="3""#));
}

#[test]
fn a_known_failure_passes_the_run_and_is_reported_once_it_is_fixed() {
    let sandbox = three_cases();
    sandbox.write("known.txt", "fail # the second add\nskipped\n");
    let replay = "replay in --known-failures known.txt --junit out.xml --impl";
    sandbox.run(&format!("{replay} skipped-add")).exits(0).prints("1 known");
    assert!(sandbox.read("out.xml").contains(r#"<skipped message="a known failure">"#));
    sandbox.run(&format!("{replay} correct")).exits(0).prints("now passes");
}

#[test]
fn junit_has_each_case_with_its_name_as_text() {
    let sandbox = three_cases();
    sandbox.run("replay in --impl skipped-add --junit reports/out.xml").exits(1);
    let xml = sandbox.read("reports/out.xml");
    assert!(xml.contains(r#"tests="3" failures="1" errors="0" skipped="1""#), "{xml}");
    assert!(xml.contains("skip &lt;&amp;&gt;.json") && !xml.contains("<&>"), "{xml}");
    sandbox.run("replay in --impl correct --junit in/pass.json").exits(2);
    sandbox.run("replay in/pass.json --impl correct").exits(0);
}

#[test]
fn an_expected_that_is_not_the_oracles_is_flagged_with_its_place() {
    let sandbox = Sandbox::new();
    let wrong = [
        (r#"["add", 1]"#, r#""added""#, "[1, 2]", "counters[0]: it has [1, 2], and the oracle"),
        (r#"["add", 1]"#, r#""added""#, "", "counters[0]: it has nothing"),
        (r#"["has", 1]"#, "true", "", "results[0]: it is true"),
        (r#"["has", 1]"#, "", "", "results: it has 0 entries"),
        (r#"["add", 1], ["remove", 1, 2]"#, r#""added", "removed""#, "", "after repeat 1"),
        (r#"["reload"]"#, r#""ok""#, "", "the oracle has no answer"),
    ];
    for (ops, results, counters, complaint) in wrong {
        let expected = format!(r#"{{"results": [{results}], "counters": [{counters}]}}"#);
        let case = format!(r#"{{"m": 2, "k": 1, "ops": [{ops}], "expected": {expected}}}"#);
        sandbox.write("case.json", case);
        sandbox.run("replay case.json --impl correct").exits(2).complains(complaint);
    }
}

/// Another seed gives a built-in another hash, under which the recorded keys no longer collide.
#[test]
fn a_finding_and_a_corpus_that_need_colliding_keys_outlive_a_change_of_hash() {
    let sandbox = Sandbox::new();
    sandbox.run("audit --quick --fail-fast --out finding --impl cuckoo-dropped-twin").exits(1);
    sandbox.run("corpus generate --cases 1000 --out corpus --impl cuckoo").exits(0);
    for folder in ["finding", "corpus"] {
        let read = |name: String| serde_json::from_str(&sandbox.read(format!("{folder}/{name}")));
        let files = sandbox.list(folder).into_iter().map(|name| read(name).unwrap());
        let files: Vec<Value> = files.filter(|file: &Value| file["program"].is_object()).collect();
        for hash in 1..=12 {
            for (number, mut file) in files.iter().cloned().enumerate() {
                (file["seed"], file["program"]["seed"]) = ((1_000_003 * hash).into(), hash.into());
                // The faulty filter has no optional op.
                let is_plain =
                    |op: &Value| ["add", "remove", "has"].map(Value::from).contains(&op[0]);
                file["ops"].as_array_mut().unwrap().retain(is_plain);
                sandbox.write(&format!("changed/{folder}/{number}.json"), file.to_string());
            }
            let replay = format!("replay changed/{folder} --impl cuckoo-dropped-twin");
            sandbox.run(&replay).exits(1).prints("lost-key/collision");
        }
    }
}
