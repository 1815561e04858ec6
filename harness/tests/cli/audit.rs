use crate::sandbox::Sandbox;
use serde_json::{Value, json};

fn label(finding: &Value) -> String {
    let kind = finding["kind"].as_str().unwrap();
    finding["cause"].as_str().map_or(kind.into(), |cause| format!("{kind}/{cause}"))
}

pub fn labels(report: &Value) -> Vec<String> {
    report["findings"].as_array().unwrap().iter().map(label).collect()
}

#[test]
fn the_named_faults_get_the_verdicts_that_they_deserve() {
    let sandbox = Sandbox::new();
    let audit = |name: &str, status| {
        sandbox.run(&format!("audit --json --impl {name}")).exits(status).json()
    };
    let report = audit("non-sticky-saturation", 1);
    assert_eq!(labels(&report), ["lost-key/overflow"]);
    assert_eq!(
        report["findings"][0]["case"]["ops"],
        json!([["add", 0, 16], ["remove", 0, 15], ["has", 0]])
    );
    assert_eq!(report["findings"][0]["lost_at"], 31);

    let report = audit("non-atomic-remove", 1);
    assert_eq!(labels(&report), ["absent-remove"]);
    let verbs: Vec<_> =
        report["findings"][0]["case"]["ops"].as_array().unwrap().iter().map(|op| &op[0]).collect();
    assert_eq!(verbs, ["add", "has", "remove", "has"]);

    assert_eq!(audit("correct", 0)["profile"]["repeats"], "once");
    let profile = &audit("double-counted-positions", 0)["profile"];
    assert_eq!((&profile["repeats"], &profile["confirmed"]), (&json!("each"), &json!(true)));
}

/// Those that hang or eat memory are among the adapters' tests, with tighter limits.
#[test]
fn each_black_box_shows_its_fault_and_no_other() {
    let list = Sandbox::new().run("list --json").json();
    for builtin in list.as_array().unwrap().iter().filter(|builtin| builtin["black_box"] == true) {
        let (sandbox, name, fault) =
            (Sandbox::new(), builtin["name"].as_str().unwrap(), builtin["fault"].as_str());
        if matches!(fault, Some("hang" | "memory")) {
            continue;
        }
        let status = i32::from(fault.is_some());
        let report = sandbox.run(&format!("audit --json --impl {name}")).exits(status).json();
        assert_eq!(labels(&report), fault.as_slice(), "{name}");
        if let Some(fault) = fault {
            let again = sandbox
                .run(&format!("replay bloomcheck-findings --json --impl {name}"))
                .exits(1)
                .json();
            assert_eq!(labels(&again), [fault]);
            sandbox.write("bare.json", report["findings"][0]["case"].to_string());
            sandbox.run(&format!("replay bare.json --impl {name}")).exits(1);
            sandbox.run("replay bloomcheck-findings --impl cuckoo").exits(0);
        }
    }
}

#[test]
fn a_pass_says_what_was_tried_and_what_was_not() {
    let ran = Sandbox::new().run("audit --verbose --impl bloom-strict").exits(0);
    ran.prints("sliding window")
        .prints("1,000 capacities")
        .prints("duplicates, which the subject forbids")
        .prints("after churn");
}

#[test]
fn a_finding_says_where_the_key_went_and_how_to_fix_it() {
    let ran = Sandbox::new().run("audit --cases 200 --impl cuckoo-dropped-victim").exits(1);
    ran.prints("refused")
        .prints("loses the key")
        .prints("The usual fix")
        .prints("replay: bloomcheck replay");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let audit = |jobs| {
        Sandbox::new()
            .run(&format!("audit --json --cases 300 -j {jobs} --impl cuckoo-dropped-twin"))
            .exits(1)
            .stdout
    };
    assert_eq!(audit(1), audit(3));
}

#[test]
fn a_known_failure_does_not_fail_the_audit_and_another_does() {
    let sandbox = Sandbox::new();
    sandbox.write("known.txt", "# until the next release\r\nlost-key/merge\r\n");
    let audit =
        |name| sandbox.run(&format!("audit --cases 200 --known-failures known.txt --impl {name}"));
    audit("bloom-max-merge").exits(0).prints("(known)");
    audit("bloom-overflow").exits(1);
}

#[test]
fn one_size_is_kept_to() {
    let ran = Sandbox::new()
        .run("audit --json --capacity 3000 --rate 0.02 --cases 200 --impl cuckoo-dropped-twin");
    let case = &ran.exits(1).json()["findings"][0]["case"];
    assert_eq!((&case["capacity"], &case["rate"]), (&json!(3000), &json!(0.02)));
}

#[test]
fn a_size_that_makes_no_sense_is_refused() {
    for (flags, cause) in [
        ("--capacity 0 --impl cuckoo", "capacity is 0"),
        ("--capacity 9 --rate 1.5 --impl cuckoo", "rate is 1.5"),
        ("--capacity 9 --rate 1e-12 --impl cuckoo", "does not take"),
        ("--m 64 --k 3 --impl cuckoo", "sized by capacity and rate"),
        ("--capacity 9 --impl correct", "sized by m and k"),
        ("--cases 0 --impl correct", ""),
    ] {
        Sandbox::new().run(&format!("audit {flags}")).exits(2).complains(cause);
    }
}

#[test]
fn a_case_that_is_misuse_is_neither_a_finding_nor_a_pass() {
    let sandbox = Sandbox::new();
    let removes: Vec<_> = (0..500).map(|key| json!(["remove", format!("k{key}")])).collect();
    let ops = [vec![json!(["add", "a"])], removes, vec![json!(["has", "a"])]].concat();
    sandbox.write("case.json", json!({"capacity": 4, "rate": 0.1, "ops": ops}).to_string());
    sandbox.run("replay case.json --impl bloom-blind-remove").exits(2).prints("not held");
}
