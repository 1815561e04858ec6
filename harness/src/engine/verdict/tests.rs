use super::*;

/// With one finding for each of `known`.
fn verdict(known: &[bool], needs: &[bool]) -> (Verdict, usize) {
    let finding = |known| {
        let case = serde_json::json!({"capacity": 4, "ops": []});
        let json = serde_json::json!({"kind": "crash", "length": 0, "case": case, "known": known});
        serde_json::from_value(json).unwrap()
    };
    let mut report = Report { findings: known.iter().map(finding).collect(), ..Report::default() };
    settle(&mut report, needs.iter().map(|&is_met| Need::new(is_met, "why")).collect());
    (report.verdict, report.lacking.len())
}

#[test]
fn a_pass_needs_some_evidence_and_all_of_it() {
    assert_eq!(verdict(&[], &[]), (Verdict::Inconclusive, 0));
    assert_eq!(verdict(&[], &[true, false]), (Verdict::Inconclusive, 1));
    assert_eq!(verdict(&[], &[true, true]), (Verdict::Pass, 0));
}

#[test]
fn a_finding_fails_the_run_unless_it_is_known() {
    assert_eq!(verdict(&[true, false], &[false]), (Verdict::Fail, 0));
    assert_eq!(verdict(&[true], &[true]), (Verdict::Pass, 0));
    assert_eq!(verdict(&[true], &[false]), (Verdict::Inconclusive, 1));
}

#[test]
fn something_has_run_only_if_a_case_had_an_op() {
    let is_met = |(cases, ops_checked)| {
        Need::something_run(&Report { cases, ops_checked, ..Report::default() }).is_met
    };
    assert_eq!([(0, 1), (1, 0), (1, 1)].map(is_met), [false, false, true]);
}
