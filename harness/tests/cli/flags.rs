//! A flag does what it says, or is refused.

use crate::sandbox::Sandbox;
use serde_json::Value;
use std::collections::BTreeSet;

const PROGRAM: &str = "--impl --python --node --bind --timeout --max-memory";
const REDIS: &str = "--redis --redis-commands --redis-fixed";
const PAIR: &str = "--from --to --exact";
const BUDGET: &str = "--cases --time --jobs";
const SEARCH: &str = "--seed --shard --fail-fast --out";
const SIZE: &str = "--capacity --rate --m --k";
const BOUNDS: &str = "--max-m --max-k --max-ops --m --k";
const POLICY: &str = "--bits --overflow --repeats --removal";
const VERDICT: &str = "--known-failures --json --html";
const AUDIT: &str = "--quick --tolerance --verbose";
const TARGET: &str = "--audit --any-policy --m --k";

/// The flags that a command's help lists.
fn flags_of(command: &str) -> BTreeSet<String> {
    let help = Sandbox::new().run(&format!("{command} --help")).exits(0).stdout;
    let listed =
        help.lines().filter(|line| line.starts_with("      --") || line.starts_with("  -"));
    let flags = listed.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
    flags.filter(|flag| *flag != "--help").map(String::from).collect()
}

/// A new flag in a shared group reaches several commands. Each must obey it before it is listed here.
#[test]
fn each_command_has_only_the_flags_that_it_obeys() {
    let commands: [(&str, &[&str]); 14] = [
        ("audit", &[PROGRAM, REDIS, SIZE, BUDGET, SEARCH, VERDICT, AUDIT]),
        ("diff", &[PAIR, SIZE, BUDGET, SEARCH, VERDICT, AUDIT, "--both --timeout --max-memory"]),
        (
            "measure",
            &[
                PROGRAM,
                REDIS,
                VERDICT,
                "--capacity --rate --m --k --seed --time --jobs --shard --out --tolerance",
            ],
        ),
        ("check", &[PROGRAM, BOUNDS, POLICY, BUDGET, SEARCH, VERDICT, "--verbose"]),
        ("prove", &[POLICY, VERDICT, "--impl --m --k --max-states --jobs --time --out"]),
        ("replay", &[PROGRAM, REDIS, PAIR, BUDGET, VERDICT, "--shard --junit"]),
        ("matrix", &[BUDGET, BOUNDS, "--json --out --seed"]),
        ("eval", &[PROGRAM, REDIS]),
        ("report", &["--out --impl"]),
        (
            "corpus generate",
            &[
                PROGRAM,
                REDIS,
                SIZE,
                BUDGET,
                VERDICT,
                POLICY,
                "--out --seed --force --tolerance --verbose",
            ],
        ),
        ("corpus minimize", &[PROGRAM, REDIS, "--out --in-place"]),
        ("corpus merge", &["--out"]),
        ("corpus import", &[PROGRAM, REDIS, TARGET, POLICY, "--out"]),
        (
            "corpus export",
            &[
                TARGET,
                "--to --out --force --python --node --bind",
                "--binding --program --no-counters --timeout --max-memory",
            ],
        ),
    ];
    for (command, groups) in commands {
        let obeyed = groups.iter().flat_map(|group| group.split(' ')).map(String::from);
        assert_eq!(flags_of(command), obeyed.collect(), "{command}");
    }
}

/// Runs each command line, which must be refused with these words before it writes anything.
fn all_are_refused(lines: impl IntoIterator<Item = impl AsRef<str>>, words: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", r#"{"m": 2, "k": 1, "ops": [["add", 1]]}"#);
    sandbox.write("input", [0, 0, 0]);
    for line in lines {
        let (line, ran) = (line.as_ref(), sandbox.run(line.as_ref()));
        assert!(ran.status == 2 && ran.stderr.contains(words), "{line}: {ran:?}");
        assert_eq!((ran.stdout.as_str(), sandbox.list("").len()), ("", 2), "{line}");
    }
}

#[test]
fn a_flag_of_one_subject_is_refused_beside_another() {
    // Each subject, and the flags that only it takes. The socket does not exist.
    let subjects: [(&str, &[&str]); 6] = [
        ("--impl correct", &[]),
        ("--python a:B", &[]),
        ("--node a:B", &[]),
        ("--redis redis+unix:///none/none", &["--redis-fixed", "--redis-commands bf"]),
        ("--from a --to b", &["--to b", "--exact"]),
        ("-- a", &[]),
    ];
    let mut lines = Vec::new();
    for (index, (subject, _)) in subjects.iter().enumerate() {
        let others = subjects.iter().enumerate().filter(|(other, _)| *other != index);
        for (other, (name, own_flags)) in others {
            let flags = own_flags.iter().chain((other < index).then_some(name));
            lines.extend(flags.map(|flag| format!("replay case.json {flag} {subject}")));
        }
    }
    all_are_refused(lines, "cannot be used with");
    let classless = subjects.iter().filter(|(subject, _)| !subject.contains("a:B"));
    let with_bind = classless.map(|(subject, _)| format!("replay case.json --bind a=b {subject}"));
    all_are_refused(with_bind, "Usage: ");
}

#[test]
fn a_flag_for_a_subject_is_refused_without_one() {
    let commands = ["eval case.json", "corpus minimize case.json --out o", "corpus import input"];
    let limits = commands
        .map(|command| ["--timeout 1", "--max-memory 1"].map(|flag| format!("{command} {flag}")));
    all_are_refused(limits.concat(), "required arguments");
    let flags = "--timeout 1,--json,--html o,--known-failures k,--cases 1,--time 1,--jobs 1,--tolerance 2,--capacity 9,--m 9 --k 1";
    all_are_refused(
        flags.split(',').map(|flag| format!("corpus generate {flag}")),
        "required arguments",
    );
}

#[test]
fn flags_that_cannot_both_be_obeyed_are_refused() {
    let lines = [
        "audit --impl correct --m 9 --k 1 --rate 0.1",
        "audit --impl cuckoo --capacity 9 --k 1",
        "check --impl correct --m 9 --max-m 10",
        "corpus generate --bits 4 --impl cuckoo",
        "corpus import input --any-policy --bits 3",
        "corpus import input --audit --overflow wrap --impl correct",
        "corpus minimize case.json --in-place --out o",
        "corpus export case.json --python a:B --to python",
        "corpus export case.json --python a:B --program",
        "corpus export case.json --python a:B --no-counters",
        "corpus export case.json --python a:B --timeout 5",
        "corpus export case.json --python a:B --max-memory 5",
        "corpus export case.json --node a:B --binding input",
        "corpus export case.json --node a:B --audit",
    ];
    all_are_refused(lines, "cannot be used with");
    all_are_refused(["corpus export case.json --force"], "--out");

    let for_tests =
        ["--binding input", "--program", "--no-counters", "--timeout 5", "--max-memory 5"];
    let seeds = for_tests.map(|flag| format!("corpus export case.json --to seeds --out o {flag}"));
    all_are_refused(seeds, "are for tests");
    let for_seeds = ["--audit", "--any-policy", "--m 2 --k 1"];
    all_are_refused(for_seeds.map(|flag| format!("corpus export case.json {flag}")), "--to seeds");

    let for_a_shape = ["--any-policy", "--bits 3", "--m 2 --k 1"];
    let imports = for_a_shape.map(|flag| format!("corpus import input --impl cuckoo {flag}"));
    all_are_refused(imports, "not sized by m and k");
}

#[test]
fn a_seed_is_written_only_for_the_target_that_the_flags_describe() {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", r#"{"capacity": 2, "ops": [["add", "a"]]}"#);
    let export = "corpus export case.json --to seeds --out seeds";
    sandbox.run(&format!("{export} --m 9 --k 1")).exits(2).complains("another shape");
    sandbox.run(&format!("{export} --any-policy")).exits(2).complains("the oracle judges");
    assert!(sandbox.list("seeds").is_empty());
}

#[test]
fn report_refuses_a_built_in_that_it_has_no_case_for() {
    let sandbox = Sandbox::new();
    sandbox.write("result.json", sandbox.run("check --impl correct --cases 1 --json").stdout);
    sandbox.run("report result.json --impl correct").exits(2).complains("have none");
}

#[test]
fn a_tolerance_is_a_finite_multiple_from_one_up() {
    let commands = [
        "audit --impl cuckoo",
        "measure --impl cuckoo",
        "diff --from a --to b",
        "corpus generate --impl cuckoo",
    ];
    let lines = commands
        .map(|command| ["0.99", "inf", "NaN"].map(|x| format!("{command} --tolerance {x}")));
    all_are_refused(lines.concat(), "from 1 up");
}

#[test]
fn a_generated_suite_keeps_to_the_budget_and_the_size() {
    let sandbox = Sandbox::new();
    let generate = "corpus generate --impl bloom --capacity 50 --rate 0.1 --cases 40 --json";
    for jobs in [1, 2] {
        let report = sandbox.run(&format!("{generate} --jobs {jobs} --out {jobs}")).exits(0).json();
        assert_eq!(report["cases"], 40);
    }
    assert!(!sandbox.list("1").is_empty() && sandbox.list("1") == sandbox.list("2"));
    for name in sandbox.list("1") {
        let case: Value = serde_json::from_str(&sandbox.read(format!("1/{name}"))).unwrap();
        assert_eq!((&case["capacity"], &case["rate"]), (&50.into(), &0.1.into()), "{name}");
    }
}

#[test]
fn the_help_says_which_question_each_command_answers() {
    let help = Sandbox::new().run("--help").exits(0).stdout;
    let commands = help.split_once("each answers:\n").unwrap().1.split_once("\n  help").unwrap().0;
    let named = commands.lines().filter(|line| !line.starts_with("   ")).count();
    assert_eq!(commands.matches('?').count(), named, "{commands}");
}
