//! No skip, limit or list of known failures grants a pass that was not earned.

use crate::multiset::*;
use bloomcheck::{Audit, Check, Kind, Replay, Report, Verdict};
use std::path::Path;
use std::time::Duration;

fn short() -> Audit {
    Audit::new().cases(300).without_files()
}

fn write(folder: &Path, name: &str, text: impl AsRef<[u8]>) -> std::path::PathBuf {
    std::fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

/// Audits the first filter, and lists the files of its findings as known.
fn known_files<const FAULTS: u32>(folder: &Path, audit: Audit) -> std::path::PathBuf {
    let report = audit.out(folder).run::<Multiset<FAULTS>>().unwrap();
    let names = report.findings().iter().map(|found| found.file().unwrap().file_name().unwrap());
    let names: Vec<_> = names.map(|name| name.to_str().unwrap()).collect();
    assert_eq!(names.len(), 1, "{report}");
    write(folder, "known.txt", names.join("\n"))
}

#[test]
fn a_run_that_time_cuts_short_is_no_pass_and_says_so() {
    let time = Duration::from_millis(1);
    let audit = Audit::new().time(time).without_files().run::<Multiset<0>>().unwrap();
    crate::filters::design!(Contract {});
    let check =
        Check::new().time(time).without_files().run::<crate::filters::Made<Contract>>().unwrap();
    for report in [audit, check] {
        assert_eq!(report.verdict(), Verdict::Inconclusive);
        assert!(report.to_string().contains("Time ran out"), "{report}");
    }
}

#[test]
fn a_pass_on_fewer_cases_than_usual_says_so() {
    let report = short().run::<Multiset<0>>().unwrap();
    assert!(report.to_string().contains("limited to 300 cases of the usual"), "{report}");
}

#[test]
fn a_stored_case_that_can_no_longer_run_is_no_pass_unless_that_is_allowed() {
    let (cases, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, capacity) in [("small.json", 4), ("tiny.json", 2), ("large.json", 1000)] {
        write(
            cases.path(),
            name,
            format!(r#"{{"capacity": {capacity}, "rate": 0.1, "ops": [["add", "a"]]}}"#),
        );
    }
    let verdict = |known: &str| {
        let replay =
            Replay::new([cases.path()]).known_failures(write(elsewhere.path(), "known", known));
        replay.run::<Multiset<NO_SMALL_SIZES>>().unwrap().verdict()
    };
    assert_eq!(["", "skipped/small.json"].map(verdict), [Verdict::Inconclusive; 2]);
    assert_eq!(["skipped", "skipped/small\nskipped/tiny"].map(verdict), [Verdict::Pass; 2]);
}

#[test]
fn the_file_of_one_dropped_key_excuses_no_other_sort_of_key() {
    let folder = tempfile::tempdir().unwrap();
    let audit = short().known_failures(known_files::<DROPS_NON_ASCII>(folder.path(), short()));
    audit.clone().seed(2).run::<Multiset<DROPS_NON_ASCII>>().unwrap().assert_pass();
    let report = audit.run::<Multiset<{ DROPS_NON_ASCII | DROPS_THE_EMPTY_KEY }>>().unwrap();
    assert_eq!((report.verdict(), report.findings().len()), (Verdict::Fail, 2), "{report}");
}

#[test]
fn the_file_of_one_rate_excuses_none_that_is_far_worse() {
    let (folder, audit) = (tempfile::tempdir().unwrap(), short().cases(9).capacity(2000));
    let known = known_files::<TWICE_THE_RATE>(folder.path(), audit.clone());
    let (audit, replay) =
        (audit.known_failures(&known), Replay::new([folder.path()]).known_failures(&known));
    let is_excused = |report: Report| report.verdict() != Verdict::Fail;
    assert!(is_excused(audit.run::<Multiset<TWICE_THE_RATE>>().unwrap()));
    assert!(is_excused(replay.run::<Multiset<TWICE_THE_RATE>>().unwrap()));
    assert!(!is_excused(audit.run::<Multiset<ALWAYS_YES>>().unwrap()));
    assert!(!is_excused(audit.run::<Multiset<{ TWICE_THE_RATE | YES_AFTER_MERGE }>>().unwrap()));
    assert!(!is_excused(replay.run::<Multiset<ALWAYS_YES>>().unwrap()));
}

#[test]
fn twice_the_promised_rate_fails_unless_the_tolerance_allows_it() {
    let audit = short().cases(9).capacity(2000);
    audit.run::<Multiset<AT_THE_RATE>>().unwrap().assert_pass();
    let report = audit.run::<Multiset<TWICE_THE_RATE>>().unwrap();
    assert!(report.findings()[0].summary().ends_with("the line is 1.5%"), "{report}");
    audit.clone().tolerance(3.0).run::<Multiset<TWICE_THE_RATE>>().unwrap().assert_pass();
    assert!(audit.tolerance(0.5).run::<Multiset<0>>().is_err());
}

#[test]
fn a_stored_case_keeps_the_line_that_it_was_made_with() {
    let folder = tempfile::tempdir().unwrap();
    let report =
        short().cases(9).capacity(2000).out(folder.path()).run::<Multiset<TWICE_THE_RATE>>();
    let file = report.unwrap().findings()[0].file().unwrap().to_owned();
    let verdict = || Replay::new([&file]).run::<Multiset<TWICE_THE_RATE>>().unwrap().verdict();
    assert_eq!(verdict(), Verdict::Fail);
    let mut case: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    case.as_object_mut().unwrap().remove("laws").unwrap();
    std::fs::write(&file, case.to_string()).unwrap();
    assert_eq!(verdict(), Verdict::Pass);
}

#[test]
fn a_filter_that_says_yes_to_all_on_some_seeds_fails() {
    let report = short().run::<Multiset<YES_ON_ONE_SEED_IN_FOUR>>().unwrap();
    assert_eq!(report.findings()[0].kind(), Kind::FalsePositives, "{report}");
}

#[test]
fn a_folder_that_cannot_take_a_finding_is_refused_before_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let out = write(folder.path(), "a-file", "").join("findings");
    let error = Audit::new().out(out).run::<Multiset<0>>().unwrap_err();
    assert!(error.to_string().contains("findings cannot be saved here"), "{error}");
}
