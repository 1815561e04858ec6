//! `check`, `matrix` and `list`.

use crate::sandbox::{Ran, Sandbox};
use serde_json::json;

#[test]
fn the_matrix_has_a_row_for_every_built_in_and_saves_nothing() {
    let sandbox = Sandbox::new();
    let matrix = sandbox.run("matrix --cases 3000").exits(0);
    let list = sandbox.run("list --json").json();
    assert!(list.as_array().unwrap().len() >= 38);
    for builtin in list.as_array().unwrap() {
        let clean = if builtin["black_box"] == true { "passes" } else { "agrees" };
        let verdict = if builtin["fault"].is_null() { clean } else { "caught" };
        let start = [builtin["name"].as_str().unwrap(), verdict];
        assert!(
            matrix.stdout.lines().any(|row| row.split_whitespace().take(2).eq(start)),
            "{start:?}"
        );
    }
    assert_eq!(sandbox.list("."), [""; 0]);
}

#[test]
fn one_fault_is_one_finding() {
    let sandbox = Sandbox::new();
    let list = sandbox.run("list --json").json();
    let faulty = list
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["black_box"] == false && !row["fault"].is_null());
    for name in faulty.map(|builtin| builtin["name"].as_str().unwrap()) {
        sandbox.run(&format!("check --cases 3000 --impl {name}")).exits(1).prints("\n1 finding in");
    }
}

#[test]
fn the_matrix_fails_when_a_fault_is_out_of_reach() {
    Sandbox::new().run("matrix --cases 100 --max-m 64").exits(1).prints("MISSED");
}

#[test]
fn every_seed_arrives_at_the_same_shortest_case_for_the_named_faults() {
    let shortest = [
        ("non-atomic-remove", json!({"m": 3, "k": 2, "ops": [["add", 0], ["remove", 1]]})),
        ("double-counted-positions", json!({"m": 2, "k": 3, "ops": [["add", 0]]})),
        ("non-sticky-saturation", json!({"m": 2, "k": 1, "ops": [["add", 0, 15], ["remove", 0]]})),
    ];
    let sandbox = Sandbox::new();
    for (name, case) in shortest {
        for seed in 1..=20 {
            let report = sandbox
                .run(&format!("check --impl {name} --cases 200 --seed {seed} --json"))
                .exits(1)
                .json();
            assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report}");
            assert_eq!(report["findings"][0]["case"], case, "{name} on seed {seed}");
        }
    }
    assert_eq!(sandbox.list("bloomcheck-findings").len(), 3, "reruns add no files");
}

#[test]
fn a_finding_is_explained_and_ends_with_a_command_that_replays_it() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.run("check --impl non-sticky-saturation --cases 200 --out 'my findings'").exits(1);
    let explanation = "\
divergence: lowered a saturated counter
  m=2 k=1, 16 ops
    1-15  add 0 x15
      16  remove 0  <- op 16 diverges
  item 0 has position 0
    counter     0
    before     15
    expected   15   \"removed\"
    actual     14   \"removed\"
";
    let ran = ran.prints(explanation);
    let command =
        ran.stdout.lines().find_map(|line| line.strip_prefix("  replay: bloomcheck ")).unwrap();
    let file = sandbox.read(format!("my findings/{}", sandbox.list("my findings")[0]));
    assert!(
        file.contains(r#""format": 3,"#) && file.contains(r#""ops": [["add",0,15],["remove",0]],"#)
    );
    sandbox.run(command).exits(1).prints(explanation);
    sandbox.run("replay 'my findings' --impl correct").exits(0);
}

#[test]
fn a_panic_is_a_minimised_finding_and_stays_off_the_terminal() {
    let ran = Sandbox::new().run("check --impl panicking-add --cases 200 --json").exits(1);
    let finding = &ran.json()["findings"][0];
    assert_eq!((&finding["kind"], &finding["length"]), (&json!("crash"), &json!(16)));
    assert!(finding["summary"].as_str().unwrap().contains("counter overflow"));
    assert_eq!(ran.stderr, "");
}

#[test]
fn a_long_case_on_a_large_filter_is_minimised_all_the_way() {
    let sandbox = Sandbox::new();
    for seed in [3, 10] {
        let flags = format!("--m 1048576 --seed {seed} --fail-fast --json");
        let report = sandbox.run(&format!("check --impl wrapping-tally {flags}")).exits(1).json();
        let finding = &report["findings"][0];
        assert_eq!((&finding["case"]["m"], &finding["length"]), (&json!(2), &json!(257)));
    }
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let sandbox = Sandbox::new();
    let run = |jobs| {
        sandbox
            .run(&format!("check --impl aborted-add --seed 7 --cases 1500 --jobs {jobs} --json"))
            .json()
    };
    assert_eq!(run(1), run(2));
    assert_eq!(run(1), run(5));
}

#[test]
fn a_fault_is_no_fault_under_the_policy_that_it_follows() {
    let sandbox = Sandbox::new();
    for (name, policy) in [
        ("non-atomic-remove", "--removal partial"),
        ("double-counted-positions", "--repeats each"),
        ("non-sticky-saturation", "--overflow decrement"),
        ("sparse", "--bits 8 --overflow wrap --repeats each --removal blind"),
    ] {
        sandbox.run(&format!("check --impl {name} --cases 500 {policy}")).exits(0);
    }
}

#[test]
fn a_run_that_tested_nothing_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.run("check --impl correct --cases 0").exits(2).prints("INCONCLUSIVE");
    sandbox
        .run("check --impl correct --bits 8 --cases 100")
        .exits(2)
        .prints("could take none of the cases");
}

#[test]
fn a_pass_says_when_overflow_was_out_of_reach() {
    let ran = Sandbox::new().run("check --impl non-sticky-saturation --max-ops 10 --cases 100");
    ran.exits(0).prints("No counter could overflow");
}

#[test]
fn bad_settings_are_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--max-m 1", "m is 1"),
        ("--max-k 0", "k is 0"),
        ("--max-ops 10000001", "max-ops is 10000001"),
        ("--jobs 0", "jobs is 0"),
        ("--shard 5/4", "I at most N"),
        ("--time nan", "number of seconds"),
        ("--known-failures missing.txt", "missing.txt"),
    ] {
        sandbox.run(&format!("check --impl correct {flags}")).exits(2).complains(cause);
    }
    sandbox.run("check --impl nonesuch").exits(2).complains("no built-in named \"nonesuch\"");
    sandbox.run("check").exits(2).complains("name a subject");
    sandbox.run("check --impl cuckoo").exits(2).complains("use audit");
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::new();
    let coloured = |variables: &[&str]| {
        let mut command = sandbox.command("check --impl correct --cases 10");
        Ran::from(command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap())
            .stdout
            .contains('\x1b')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!coloured(&[]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_findings() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("check --impl non-sticky-saturation --time 600 --jobs 1 --json");
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    while !sandbox.list("bloomcheck-findings").iter().any(|name| name.ends_with(".json")) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let report = Ran::from(child.wait_with_output().unwrap()).exits(1).json();
    assert_eq!(report["findings"][0]["length"], 16);
    assert_eq!(sandbox.list("bloomcheck-findings").len(), 1);
}
