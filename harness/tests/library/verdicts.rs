//! Filters that cheat must not pass, and awkward ones that are safe must.

use crate::filters::{Made, design};
use crate::multiset::*;
use bloomcheck::{Audit, Cause, Check, Kind, Overflow, Policy, Report, Verdict, WhenFull};
use serde_json::Value;

fn short() -> Audit {
    Audit::new().cases(300).without_files()
}

fn faults<const FAULTS: u32>(audit: Audit) -> Vec<(Kind, Option<Cause>)> {
    let report = audit.run::<Multiset<FAULTS>>().unwrap();
    assert_eq!(report.verdict(), Verdict::Fail, "{report}");
    report.findings().iter().map(|finding| (finding.kind(), finding.cause())).collect()
}

fn knowing<const FAULTS: u32>(known: &str) -> Report {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, known).unwrap();
    short().known_failures(list.path()).run::<Multiset<FAULTS>>().unwrap()
}

fn json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

#[test]
fn a_perfect_filter_passes_and_its_report_has_the_profile_and_rates() {
    let report = short().run::<Multiset<0>>().unwrap();
    report.assert_pass();
    assert_eq!(report.profile().unwrap().when_full, Some(WhenFull::Grows));
    let rate = &report.rates()[1];
    assert_eq!((rate.measured(), rate.promised(), rate.held()), (0.0, Some(0.01), 1000));
}

#[test]
fn a_known_failure_excuses_only_its_own_fault() {
    knowing::<TWO_BITS>("lost-key/overflow").assert_pass();
    let report = knowing::<{ TWO_BITS | LATE_LOSS }>("lost-key/overflow");
    assert_eq!(report.verdict(), Verdict::Fail, "{report}");
}

#[test]
fn runaway_growth_is_a_finding_in_this_process_and_hides_no_lost_key() {
    short().run::<Multiset<GROWS_WITH_KEYS>>().unwrap().assert_pass();
    let found = faults::<{ DOUBLES_WITH_COPIES | TOMBSTONES }>(short());
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found.contains(&(Kind::Memory, None)), "{found:?}");
    assert!(found.contains(&(Kind::LostKey, Some(Cause::Add))), "{found:?}");
}

#[test]
fn a_known_crash_that_leaves_nothing_judged_is_no_pass() {
    assert_eq!(knowing::<ADD_PANICS>("crash").verdict(), Verdict::Inconclusive);
}

#[test]
fn saying_yes_to_everything_fails_whenever_it_begins() {
    let excess = [(Kind::FalsePositives, None)];
    assert_eq!(faults::<ALWAYS_YES>(short().cases(9).capacity(1000).rate(0.4)), excess);
    assert_eq!(faults::<ALWAYS_YES>(short().cases(1).capacity(6_000_000)), excess);
    assert_eq!(faults::<YES_AFTER_RELOAD>(short().cases(9)), excess);
    assert_eq!(faults::<YES_AFTER_COMPACT>(short().cases(9)), excess);
    assert_eq!(faults::<YES_AFTER_MERGE>(short().cases(9)), excess);
    design!(Agreeable { fn answer(_: bool) -> bool { true } });
    let report = short().cases(9).shape(8, 1).run::<Made<Agreeable>>().unwrap();
    assert_eq!(report.verdict(), Verdict::Fail, "{report}");
}

#[test]
fn a_remove_that_does_nothing_fails_by_the_rate_on_removed_keys() {
    let report = short().cases(9).run::<Multiset<KEEPS_ALL>>().unwrap();
    assert!(report.findings()[0].summary().contains("removed keys"), "{report}");
}

#[test]
fn a_refusal_at_a_tenth_of_the_capacity_is_early() {
    assert_eq!(faults::<FILLS_EARLY>(short().cases(9)), [(Kind::EarlyRefusal, None)]);
}

#[test]
fn a_declared_op_must_go_through() {
    let report = short().cases(50).run::<Multiset<REFUSES_MERGES>>().unwrap();
    assert_eq!(report.verdict(), Verdict::Inconclusive);
    assert!(json(&report)["lacking"][0].as_str().unwrap().contains("merge"));
    assert_eq!(faults::<COUNT_PANICS>(short().cases(9)), [(Kind::Crash, None)]);
}

#[test]
fn a_filter_too_large_to_fill_is_no_pass_and_claims_no_window() {
    let report = short().cases(3).capacity(10_000_000).run::<Multiset<0>>().unwrap();
    assert_eq!(report.verdict(), Verdict::Inconclusive);
    assert!(!report.to_string().contains("sliding window"), "{report}");
}

#[test]
fn the_search_reaches_returns_long_keys_and_a_merge_into_a_new_filter() {
    let lost = |cause| [(Kind::LostKey, Some(cause))];
    assert_eq!(faults::<TOMBSTONES>(short()), lost(Cause::Add));
    assert_eq!(faults::<DROPS_LONG_KEYS>(short()), lost(Cause::Add));
    assert_eq!(faults::<DROPS_A_FIRST_MERGE>(short()), lost(Cause::Merge));
}

#[test]
fn a_crash_that_quotes_its_key_is_one_finding() {
    assert_eq!(faults::<PANIC_QUOTES_THE_KEY>(short()), [(Kind::Crash, None)]);
}

#[test]
fn failures_past_the_twelfth_are_counted_and_fail_the_run_unless_known() {
    let report = short().run::<Multiset<MANY_PANICS>>().unwrap();
    assert_eq!(report.findings().len(), 12);
    assert!(json(&report)["failures"]["not_examined"].as_u64() > Some(0), "{report}");
    assert!(report.to_string().contains("went unexamined"));
}

#[test]
fn every_phase_keeps_to_fair_use_and_the_named_size() {
    short().capacity(600).run::<Multiset<STRICT>>().unwrap().assert_pass();
}

#[test]
fn sequential_items_are_owed_no_rate() {
    design!(Contract {});
    short().cases(50).shape(1000, 7).run::<Made<Contract>>().unwrap().assert_pass();
}

#[test]
fn a_pass_of_check_says_its_policy_and_sizes() {
    design!(Wraps { fn policy() -> Policy { Policy::CONTRACT.with_overflow(Overflow::Wrap) } });
    let check = Check::new().cases(50).policy(Policy::CONTRACT.with_overflow(Overflow::Wrap));
    let text = check.without_files().run::<Made<Wraps>>().unwrap().to_string();
    assert!(text.starts_with("PASS") && text.contains("overflow=wrap"), "{text}");
    assert!(text.contains("tried: m "), "{text}");
}

#[test]
fn two_types_can_be_compared_answer_by_answer() {
    let folder = tempfile::tempdir().unwrap();
    let diff = bloomcheck::Diff::new().exact().cases(100).out(folder.path());
    diff.run::<Multiset<0>, Multiset<0>>().unwrap().assert_pass();
    let report = diff.run::<Multiset<0>, Multiset<KEEPS_ALL>>().unwrap();
    assert_eq!((report.findings()[0].kind(), report.findings()[0].length()), (Kind::Divergence, 3));
    let again = diff.replay::<Multiset<0>, Multiset<KEEPS_ALL>>(folder.path()).unwrap();
    assert_eq!(again.verdict(), Verdict::Fail);
}
