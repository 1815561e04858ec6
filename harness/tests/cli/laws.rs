//! Each law and each optional op has a faulty built-in, and each safe design that tempts a false alarm has one too.

use crate::audit::labels;
use crate::sandbox::Sandbox;
use serde_json::Value;

fn audit(sandbox: &Sandbox, name: &str, status: i32) -> Value {
    sandbox.run(&format!("audit --quick --json --impl {name}")).exits(status).json()
}

#[test]
fn each_fault_is_one_finding_with_a_short_case_that_the_safe_filter_passes() {
    let list = Sandbox::new().run("list --all --json").json();
    let mut found = 0;
    for builtin in list.as_array().unwrap() {
        let (Some(name), Some(fault)) = (builtin["name"].as_str(), builtin["fault"].as_str())
        else {
            continue;
        };
        if !name.starts_with("counting-bloom-") {
            continue;
        }
        let sandbox = Sandbox::new();
        let report = audit(&sandbox, name, 1);
        assert_eq!(labels(&report), [fault], "{name}");
        assert!(
            report["findings"][0]["length"].as_u64() <= Some(8),
            "{name}: {}",
            report["findings"]
        );
        let again = sandbox
            .run(&format!("replay bloomcheck-findings --json --impl {name}"))
            .exits(1)
            .json();
        assert_eq!(labels(&again), [fault], "{name}");
        sandbox.run("replay bloomcheck-findings -- bloomcheck serve counting-bloom").exits(0);
        found += 1;
    }
    assert_eq!(found, 14);
}

#[test]
fn a_skipped_counter_is_named_within_three_ops() {
    let report = audit(&Sandbox::new(), "counting-bloom-skipped-counter", 1);
    let finding = &report["findings"][0];
    assert!(finding["length"].as_u64() <= Some(3), "{finding}");
    let counters = finding["evidence"]["counters"].as_array().unwrap();
    let wrong: Vec<_> =
        counters.iter().filter(|counter| counter["expected"] != counter["actual"]).collect();
    assert!(matches!(wrong[..], [last] if last["index"].as_u64().unwrap() % 2 == 0), "{finding}");
}

#[test]
fn a_safe_design_is_held_only_to_the_laws_that_it_implies() {
    for (name, law, expected) in [
        ("counting-bloom", "oracle", "every counter"),
        ("counting-bloom-two-bits", "oracle", "it hides its counters"),
        ("counting-bloom-own-salt", "twin", "two filters with the same keys were not seen"),
        ("counting-bloom-estimated-len", "len", "loosely, as an estimate"),
        ("deletable-bloom", "residue", "after remove, clear"),
        ("growing-bloom", "twin", "it grows"),
    ] {
        let report = audit(&Sandbox::new(), name, 0);
        let judged = report["laws"].as_array().unwrap().iter().find(|judged| judged["law"] == law);
        assert!(
            judged.unwrap()["detail"].as_str().unwrap().starts_with(expected),
            "{name}: {judged:?}"
        );
    }
}

#[test]
fn check_takes_a_filter_that_is_sized_by_rate_if_it_shows_its_counters() {
    let check = |flags: &str| Sandbox::new().run(&format!("check --cases 300 {flags}"));
    check("--bits 8 --repeats each --impl counting-bloom").exits(0);
    check("--bits 8 --impl counting-bloom").exits(1).prints("divergence");
    check("--impl counting-bloom-two-bits").exits(2).complains("`counters` and `positions`");
}

#[test]
fn a_run_that_stops_at_its_first_finding_reports_no_loss_that_it_has_not_examined() {
    for seed in 1..=4 {
        let audit =
            format!("audit --fail-fast --json --seed {seed} --impl counting-bloom-short-batch");
        assert_eq!(labels(&Sandbox::new().run(&audit).exits(1).json()), ["lost-key/add-many"]);
    }
}

#[test]
fn a_case_with_several_filters_is_as_short_from_any_seed() {
    for seed in [1, 7, 18] {
        let audit =
            format!("audit --fail-fast --json --seed {seed} --impl counting-bloom-shallow-copy");
        assert_eq!(Sandbox::new().run(&audit).exits(1).json()["findings"][0]["length"], 7);
    }
}
