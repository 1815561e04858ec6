use crate::filters::{Design, Made, TEXTBOOK, design};
use bloomcheck::{Audit, Cause, Kind, Overflow, Policy, Report, Verdict};
use bloomcheck_oracle::Oracle;
use serde_json::{Value, json};
use std::sync::Mutex;

fn audit<D: Design>(cases: u64) -> Report {
    Audit::new().cases(cases).without_files().run::<Made<D>>().unwrap()
}

fn faults(report: &Report) -> Vec<(Kind, Option<Cause>)> {
    report.findings().iter().map(|finding| (finding.kind(), finding.cause())).collect()
}

fn as_json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

#[test]
fn results_alone_give_the_width_and_the_overflow_rule() {
    static POLICY: Mutex<Policy> = Mutex::new(Policy::CONTRACT);
    design!(Any {
        const OWN_HASHING: bool = true;
        fn policy() -> Policy { *POLICY.lock().unwrap() }
    });
    for bits in [2, 3, 4, 7, 8, 11, 16] {
        for overflow in [Overflow::Sticky, Overflow::Decrement, Overflow::Wrap] {
            let rules = if bits % 2 == 0 { TEXTBOOK } else { Policy::CONTRACT };
            let policy = rules.with_bits(bits).with_overflow(overflow);
            *POLICY.lock().unwrap() = policy;
            let expected = json!({"bits": bits, "overflow": overflow, "repeats": policy.repeats,
                "removal": policy.removal});
            let mut profile = as_json(&audit::<Any>(0))["profile"].take();
            profile.as_object_mut().unwrap().remove("when_full");
            assert_eq!(profile, expected);
        }
    }
}

#[test]
fn each_fault_of_the_textbook_filter_is_one_finding() {
    design!(Textbook {
        const OWN_HASHING: bool = true;
        const RELOADS: bool = true;
        fn policy() -> Policy { TEXTBOOK }
    });
    let expected = [(Kind::LostKey, Some(Cause::Overflow)), (Kind::AbsentRemove, None)];
    assert_eq!(faults(&audit::<Textbook>(500)), expected);
}

#[test]
fn a_counter_that_wraps_is_an_overflow_and_not_a_faulty_add() {
    design!(Wraps { fn policy() -> Policy { Policy::CONTRACT.with_overflow(Overflow::Wrap) } });
    let report = audit::<Wraps>(500);
    assert_eq!(faults(&report), [(Kind::LostKey, Some(Cause::Overflow))], "{report}");
    assert_eq!(report.findings()[0].length(), 17);
}

#[test]
fn overflow_is_found_without_duplicates() {
    design!(Narrow {
        const DUPLICATES: bool = false;
        const OWN_HASHING: bool = true;
        fn policy() -> Policy { Policy::CONTRACT.with_bits(2).with_overflow(Overflow::Decrement) }
    });
    let report = audit::<Narrow>(500);
    assert_eq!(faults(&report), [(Kind::LostKey, Some(Cause::Overflow))], "{report}");
}

#[test]
fn a_frequent_fault_does_not_hide_the_others() {
    design!(Many {
        const RELOADS: bool = true;
        fn policy() -> Policy { TEXTBOOK }
        fn before_add(item: u64) -> bool { assert_ne!(item, u64::MAX); true }
        fn reloaded(oracle: &Oracle) -> Oracle { Oracle::new(oracle.counters().len(), TEXTBOOK) }
    });
    let expected = [
        (Kind::LostKey, Some(Cause::Overflow)),
        (Kind::LostKey, Some(Cause::Reload)),
        (Kind::AbsentRemove, None),
        (Kind::Crash, None),
    ];
    assert_eq!(faults(&audit::<Many>(500)), expected);
}

#[test]
fn what_a_filter_forbids_is_never_done_to_it() {
    design!(Strict {
        const DUPLICATES: bool = false;
        const REMOVE_ABSENT: bool = false;
        const OWN_HASHING: bool = true;
        fn policy() -> Policy { TEXTBOOK.with_bits(8) }
    });
    audit::<Strict>(500).assert_pass();
}

#[test]
fn a_refused_key_is_not_held() {
    design!(Choosy { fn before_add(item: u64) -> bool { !item.is_multiple_of(7) } });
    audit::<Choosy>(500).assert_pass();
}

#[test]
fn narrow_sticky_counters_raise_no_alarm() {
    design!(TwoBits {
        const OWN_HASHING: bool = true;
        fn policy() -> Policy { Policy::CONTRACT.with_bits(2) }
    });
    audit::<TwoBits>(500).assert_pass();
}

#[test]
fn a_filter_that_refuses_everything_has_not_passed() {
    design!(Closed { fn before_add(_: u64) -> bool { false } });
    assert_eq!(audit::<Closed>(500).verdict(), Verdict::Inconclusive);
}

#[test]
fn a_filter_that_always_says_yes_has_not_passed() {
    design!(Agreeable { fn answer(_: bool) -> bool { true } });
    assert_eq!(faults(&audit::<Agreeable>(500)), [(Kind::FalsePositives, None)]);
    assert_eq!(audit::<Agreeable>(20).verdict(), Verdict::Fail);
}

#[test]
fn a_filter_with_its_own_randomness_gets_a_count_of_replays() {
    design!(Moody {
        const RELOADS: bool = true;
        fn reloaded(oracle: &Oracle) -> Oracle {
            static RNG: Mutex<fastrand::Rng> = Mutex::new(fastrand::Rng::with_seed(1));
            let forgets = RNG.lock().unwrap().bool();
            if forgets { Oracle::new(oracle.counters().len(), Policy::CONTRACT) } else { oracle.clone() }
        }
    });
    let report = Audit::new().cases(200).jobs(1).without_files().run::<Made<Moody>>().unwrap();
    assert_eq!(faults(&report), [(Kind::LostKey, Some(Cause::Reload))]);
    let count = &as_json(&report)["findings"][0]["reproduced"];
    assert!((1..20).contains(&count["times"].as_u64().unwrap()) && count["of"] == 20, "{count}");
}

#[test]
fn one_size_can_be_audited_alone() {
    design!(Fixed {
        fn policy() -> Policy { Policy::CONTRACT.with_overflow(Overflow::Decrement) }
        fn takes(m: usize, k: usize) -> bool { (m, k) == (777, 5) }
    });
    let audit = Audit::new().cases(100).without_files();
    let error = audit.run::<Made<Fixed>>().unwrap_err().to_string();
    assert!(error.contains("none of the usual sizes"), "{error}");
    let report = audit.shape(777, 5).run::<Made<Fixed>>().unwrap();
    assert!(report.findings()[0].case_json().starts_with(r#"{"m":777,"k":5,"#));
}
