//! `bloomcheck prove`.

use crate::sandbox::Sandbox;

#[test]
fn a_correct_filter_agrees_in_every_state() {
    let sandbox = Sandbox::new();
    for name in ["correct", "word-at-a-time", "sparse"] {
        for (shape, states) in [("--m 2 --k 1", 256), ("--m 3 --k 2", 2409)] {
            let ran = sandbox.run(&format!("prove --impl {name} {shape} --json")).exits(0);
            assert_eq!(ran.json()["states"], states);
        }
    }
    let ran = sandbox.run("prove --impl correct --m 3 --k 2").exits(0);
    ran.prints("agrees in all 2,409 reachable states").prints("assumed");
}

#[test]
fn a_finding_is_the_shortest_case_and_replays() {
    let shortest = [
        ("non-atomic-remove", 2),
        ("non-sticky-saturation", 16),
        ("panicking-add", 16),
        ("truncated-item", 1),
        ("stale-cache", 4),
    ];
    for (name, length) in shortest {
        let sandbox = Sandbox::new();
        let ran = sandbox.run(&format!("prove --impl {name} --m 3 --k 2 --json")).exits(1);
        assert_eq!(ran.json()["findings"][0]["length"], length, "{name}");
        sandbox.run(&format!("replay bloomcheck-findings --impl {name}")).exits(1);
        sandbox.run("replay bloomcheck-findings --impl correct").exits(0);
    }
}

#[test]
fn state_beside_the_counters_is_walked_too() {
    let sandbox = Sandbox::new();
    let prove = "prove --impl wrapping-tally --m 2 --k 1";
    sandbox.run(prove).exits(1).prints("257 ops");
    sandbox.run(&format!("{prove} --max-states 1000")).exits(2).prints("No proof");
}

#[test]
fn a_fault_that_a_shape_cannot_show_is_equivalent_there() {
    let sandbox = Sandbox::new();
    sandbox.run("prove --impl double-counted-positions --m 3 --k 2").exits(0).prints("2,409");
    sandbox.run("prove --impl double-counted-positions --m 3 --k 4").exits(1);
}

#[test]
fn a_fault_is_right_under_the_policy_that_it_follows() {
    let sandbox = Sandbox::new();
    sandbox.run("prove --impl non-sticky-saturation --m 3 --k 2 --overflow decrement").exits(0);
    sandbox.run("prove --impl sparse --m 4 --k 3 --bits 2 --overflow wrap --repeats each").exits(0);
    sandbox.run("prove --impl correct --m 2 --k 1 --bits 2").exits(2).complains("declined");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let sandbox = Sandbox::new();
    let prove = "prove --impl aborted-add --m 4 --k 2 --json --jobs";
    let [one, three] = [1, 3].map(|jobs| sandbox.run(&format!("{prove} {jobs}")).exits(1).stdout);
    assert_eq!(one, three);
}

#[test]
fn what_cannot_be_walked_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("prove --impl correct --m 6 --k 1").exits(2).complains("2^24 states");
    sandbox.run("prove --impl correct --m 67108864 --k 1").exits(2).complains("limit");
    sandbox.run("prove --impl sparse --m 20 --k 9 --bits 1").exits(2).complains("probes");
    sandbox.run("prove --impl correct --m 1 --k 1").exits(2).complains("m is 1");
    sandbox.run("prove --impl cuckoo --m 2 --k 1").exits(2).complains("use audit");
}
