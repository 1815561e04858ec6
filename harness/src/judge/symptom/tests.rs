use super::*;
use crate::spec::Outcome::{Absent, Added, No, Refused, Removed, Yes};
use crate::spec::{Key, Setup};

/// Each counter is its value before, the oracle's and the subject's. Their places count from 0.
fn said(results: [Outcome; 2], probes: &[usize], counters: &[[u32; 3]]) -> String {
    let [expected, actual] = results;
    let op = match expected {
        Added => Op::Add,
        Removed | Absent => Op::Remove,
        _ => Op::Has,
    };
    let setup = Setup::of_shape(8, 2, Policy::CONTRACT);
    let change = |(index, &[before, expected, actual]): (usize, &[u32; 3])| Change {
        index,
        before,
        expected,
        actual: Some(actual),
    };
    let (probes, counters) = (probes.into(), counters.iter().enumerate().map(change).collect());
    let evidence = Evidence { op: 1, probes, expected, actual, counters, own_probes: Vec::new() };
    let case = Case::new(setup, [op(Key::Item(0)).times(1)]);
    Symptom::of(&case, &evidence).describe(&evidence, setup.policy)
}

#[test]
fn a_wrong_add_is_told_by_its_counters() {
    for (counters, sentence) in [
        (&[[15, 15, 16], [0, 1, 1]][..], "raised a counter past its top value"),
        (&[[15, 15, 0], [0, 1, 1]], "let a saturated counter wrap round"),
        (
            &[[15, 15, 15], [0, 1, 0]],
            "did not raise all positions of an item that has a saturated counter",
        ),
        (&[[0, 1, 1], [0, 1, 0]], "raised only some of the item's positions"),
        (&[[3, 4, 3], [0, 1, 0]], "did not raise a counter that stood at 3"),
        (&[[3, 4, 5], [0, 1, 1]], "moved a counter from 3 to 5, not to 4"),
        (&[[0, 1, 0], [0, 1, 1], [0, 0, 1]], "raised other counters than the item's positions"),
        (
            &[[0, 1, 1], [0, 1, 1], [15, 15, 0]],
            "changed a counter that is not one of the item's positions",
        ),
        (
            &[[0, 1, 2], [0, 1, 1], [0, 0, 1]],
            "changed a counter that is not one of the item's positions",
        ),
    ] {
        assert_eq!(said([Added, Added], &[0, 1], counters), sentence);
    }
}

#[test]
fn a_wrong_remove_is_told_by_its_counters() {
    for (counters, sentence) in [
        ([[15, 15, 14], [1, 0, 0]], "lowered a saturated counter"),
        ([[15, 15, 0], [1, 0, 0]], "moved a counter from 15 to 0, not to 15"),
        ([[15, 15, 15], [2, 1, 2]], "did not lower a counter that stood at 2"),
        ([[2, 1, 1], [2, 1, 2]], "lowered only some of the item's positions"),
    ] {
        assert_eq!(said([Removed, Removed], &[0, 1], &counters), sentence);
    }
    for (counter, sentence) in [
        ([1, 1, 0], "lowered a counter while removing an item that is absent"),
        ([1, 1, 2], "left wrong counters after removing an item that is absent"),
    ] {
        assert_eq!(said([Absent, Absent], &[0, 1], &[counter, [0, 0, 0]]), sentence);
    }
}

#[test]
fn a_repeated_probe_is_blamed_only_if_it_accounts_for_the_counter() {
    let repeated = "counted a repeated probe more than once";
    assert_eq!(said([Added, Added], &[0, 0], &[[1, 2, 3]]), repeated);
    assert_eq!(said([Removed, Removed], &[0, 0], &[[3, 2, 1]]), repeated);
    assert_ne!(said([Added, Added], &[0, 0], &[[1, 2, 4]]), repeated);
}

#[test]
fn a_wrong_result_is_named_where_the_counters_are_right() {
    for (results, sentence) in [
        ([Yes, No], "reported an item absent whose counters should all be above zero"),
        ([No, Yes], "reported an item present although one of its counters should be zero"),
        ([Added, Refused], "refused an add"),
        ([Absent, Removed], "claimed to remove an item that is absent"),
        ([Removed, Absent], "answered \"absent\" for an item that is present"),
        ([Removed, Yes], "gave the wrong result"),
    ] {
        assert_eq!(said(results, &[0], &[]), sentence);
    }
    assert_eq!(said([Yes, Yes], &[0], &[[1, 1, 0]]), "changed a counter during a lookup");
}
