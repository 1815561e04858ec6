//! What a run prints, and in which order.

use crate::sandbox::Sandbox;

const AUDIT: &str = "audit --impl cuckoo-dropped-victim --capacity 50 --cases 60 --jobs 1";
const DETAILS: [&str; 2] = ["\nfalse positives (", "\nops by scenario: "];

#[test]
fn findings_come_before_what_was_tried_and_details_only_on_request() {
    let sandbox = Sandbox::new();
    let brief = sandbox.run(AUDIT).exits(1).stdout;
    let place = |text| brief.find(text).unwrap_or_else(|| panic!("{text:?} is not in:\n{brief}"));
    assert!(["FAIL", "\nlost-key/", "\ntried: ", "\nout of reach: "].map(place).is_sorted());
    assert!(!DETAILS.iter().any(|detail| brief.contains(detail)), "{brief}");
    let verbose = sandbox.run(&format!("{AUDIT} --verbose")).exits(1).stdout;
    let added = verbose.strip_prefix(brief.trim_end()).unwrap();
    assert!(DETAILS.iter().all(|detail| added.contains(detail)), "{added}");
}
