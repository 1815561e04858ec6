use crate::filters::{Made, TEXTBOOK, design};
use bloomcheck::{Check, Finding, Kind, Overflow, Policy, Replay, Verdict};

fn quick() -> Check {
    Check::new().cases(1500).max_m(5000).without_files()
}

#[test]
fn a_correct_filter_passes_with_or_without_counters() {
    design!(Hidden {});
    design!(Shown { const SHOWS_COUNTERS: bool = true; });
    quick().run::<Made<Shown>>().unwrap().assert_pass();
    let report = quick().run::<Made<Hidden>>().unwrap();
    report.assert_pass();
    assert!(report.notes()[0].contains("hides its counters"));
}

#[test]
fn results_alone_show_a_lowered_counter_in_31_ops() {
    design!(Hidden {
        fn policy() -> Policy { Policy::CONTRACT.with_overflow(Overflow::Decrement) }
    });
    let report = quick().run::<Made<Hidden>>().unwrap();
    assert_eq!(report.findings().iter().map(Finding::length).collect::<Vec<_>>(), [31]);
}

#[test]
fn different_faults_in_one_filter_are_reported_apart() {
    design!(Textbook {
        const SHOWS_COUNTERS: bool = true;
        fn policy() -> Policy { TEXTBOOK }
    });
    let report = quick().run::<Made<Textbook>>().unwrap();
    let summaries: Vec<_> = report.findings().iter().map(Finding::summary).collect();
    for fault in ["saturated", "repeated", "absent"] {
        assert!(summaries.iter().any(|summary| summary.contains(fault)), "{fault}: {summaries:#?}");
    }
    quick().policy(TEXTBOOK).run::<Made<Textbook>>().unwrap().assert_pass();
}

#[test]
fn a_filter_with_its_own_hashing_passes_only_if_it_supplies_its_probes() {
    design!(Open {
        const OWN_HASHING: bool = true;
        const SHOWS_COUNTERS: bool = true;
        const SHOWS_PROBES: bool = true;
    });
    design!(Secretive {
        const OWN_HASHING: bool = true;
        const SHOWS_COUNTERS: bool = true;
    });
    quick().run::<Made<Open>>().unwrap().assert_pass();
    let report = quick().run::<Made<Secretive>>().unwrap();
    assert_eq!(report.verdict(), Verdict::Fail);
    assert!(report.notes().iter().any(|note| note.contains("own hashing")));
}

#[test]
fn a_finding_keeps_to_the_shapes_that_the_filter_takes() {
    design!(Round {
        const SHOWS_COUNTERS: bool = true;
        fn policy() -> Policy { Policy::CONTRACT.with_overflow(Overflow::Decrement) }
        fn takes(m: usize, _: usize) -> bool { m.is_multiple_of(16) }
    });
    let report = quick().run::<Made<Round>>().unwrap();
    assert_eq!(
        report.findings()[0].case_json(),
        r#"{"m":16,"k":1,"ops":[["add",0,15],["remove",0]]}"#
    );
}

#[test]
fn a_filter_that_declines_everything_has_not_passed() {
    design!(Picky { fn takes(_: usize, _: usize) -> bool { false } });
    assert_eq!(quick().run::<Made<Picky>>().unwrap().verdict(), Verdict::Inconclusive);
}

#[test]
fn a_saved_panic_fails_a_replay_until_it_is_fixed() {
    design!(Brittle {
        fn before_add(item: u64) -> bool { assert!(item < 1 << 40, "too large"); true }
    });
    design!(Fixed {});
    let out = tempfile::tempdir().unwrap();
    let report = quick().out(out.path()).run::<Made<Brittle>>().unwrap();
    let [finding] = report.findings() else { panic!("{report}") };
    assert_eq!((finding.kind(), finding.length()), (Kind::Crash, 1));
    assert_eq!(Replay::new([out.path()]).run::<Made<Brittle>>().unwrap().verdict(), Verdict::Fail);
    bloomcheck::replay::<Made<Fixed>>(out.path());
}
