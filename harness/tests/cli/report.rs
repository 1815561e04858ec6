//! `report` and `--html`. What the page draws from its data is tested in `tests/browser`.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

const CASE: &str = r#"{"m": 14, "k": 4, "ops": [["add", 87, 8], ["remove", 87, 8], ["has", 87]]}"#;

/// The data in `out/index.html`.
fn data(sandbox: &Sandbox) -> Value {
    sandbox.page_data("out")
}

fn first_trace(sandbox: &Sandbox) -> Value {
    data(sandbox)["runs"][0]["exhibits"][0]["case"]["trace"].take()
}

/// The file of a finding of `check`.
fn finding(sandbox: &Sandbox) -> Value {
    let result = sandbox.run("check --impl non-sticky-saturation --cases 500 --json").exits(1);
    serde_json::from_str(&sandbox.read(result.json()["findings"][0]["file"].as_str().unwrap()))
        .unwrap()
}

#[test]
fn the_last_frame_is_what_eval_gives() {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", CASE);
    sandbox.run("report case.json --impl double-counted-positions --out out").exits(1);
    assert_eq!(sandbox.list("."), ["case.json", "out"]);
    assert_eq!(sandbox.list("out"), ["index.html"]);
    let trace = first_trace(&sandbox);
    assert_eq!(trace["moment"], 1);
    for (side, subject) in [("oracle", ""), ("subject", "--impl double-counted-positions")] {
        let answer = sandbox.run(&format!("eval case.json {subject}")).json();
        assert_eq!(trace["frames"][17][side]["counters"], answer[1]);
        assert_eq!(trace["frames"][17][side]["result"], answer[0][16].to_string());
    }
}

#[test]
fn check_writes_the_page_that_report_makes_of_its_result() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("check --impl non-atomic-remove --cases 500 --json --html direct");
    sandbox.write("result.json", ran.exits(1).stdout);
    // The finding's own file is not shown a second time.
    sandbox.run("report result.json bloomcheck-findings --out out").exits(0);
    let mut stored = data(&sandbox)["runs"].take();
    assert_eq!(stored[0]["source"].take()["file"], "result.json");
    sandbox.write("out/index.html", sandbox.read("direct/index.html"));
    assert_eq!(stored, data(&sandbox)["runs"]);
}

#[test]
fn a_matrix_result_gives_a_run_for_each_subject() {
    let sandbox = Sandbox::new();
    let matrix = sandbox.run("matrix --cases 5 --json");
    sandbox.write("matrix.json", &matrix.stdout);
    sandbox.run("report matrix.json --out out").exits(0);
    let verdicts = |runs: &Value| -> Vec<_> {
        runs.as_array().unwrap().iter().map(|run| json!([run["subject"], run["verdict"]])).collect()
    };
    assert_eq!(verdicts(&data(&sandbox)["runs"]), verdicts(&matrix.json()["reports"]));
}

#[test]
fn a_stored_command_is_neither_shown_nor_run() {
    let sandbox = Sandbox::new();
    let mut file = finding(&sandbox);
    sandbox.run("report bloomcheck-findings --out out").exits(0);
    let live = first_trace(&sandbox);

    file["subject_args"] = json!(["--", "touch", "was run"]);
    sandbox.write("finding.json", file.to_string());
    sandbox.run("report finding.json --out out").exits(0);
    assert!(!sandbox.path("was run").exists());
    let replay = &data(&sandbox)["runs"][0]["exhibits"][0]["replay"];
    assert_eq!(replay, "bloomcheck replay finding.json -- ADAPTER");
    assert_eq!(first_trace(&sandbox), live, "the record alone gives the same picture");
}

/// It keeps nothing, and gives every lookup the same answer.
struct Always<const ANSWER: bool>;

impl<const ANSWER: bool> bloomcheck::Filter for Always<ANSWER> {
    type Key = str;
    const SIZING: bloomcheck::Sizing = bloomcheck::Sizing::Capacity;

    fn new(_: &bloomcheck::Params) -> Option<Self> {
        Some(Always)
    }

    fn add(&mut self, _: &str) -> bool {
        true
    }

    fn remove(&mut self, _: &str) -> Option<bool> {
        None
    }

    fn has(&mut self, _: &str) -> bool {
        ANSWER
    }
}

#[test]
fn the_lines_of_rust_that_a_page_offers_show_their_findings_again() {
    type YourFilter = Always<false>;
    type A = Always<true>;
    type B = Always<false>;

    let sandbox = Sandbox::new();
    // The file that the page's line names, between these two parts.
    let offered = |report: bloomcheck::Report, before: &str, after: &str| -> String {
        sandbox.write("result.json", json!(report).to_string());
        sandbox.run("report result.json --out out").exits(0);
        let line = data(&sandbox)["runs"][0]["exhibits"][0]["replay"].take();
        let file = line.as_str().and_then(|line| line.strip_prefix(before)?.strip_suffix(after));
        serde_json::from_str(file.unwrap_or_else(|| panic!("{line}"))).unwrap()
    };

    let audit = bloomcheck::Audit::new().cases(5).out(sandbox.path("found"));
    let file =
        offered(audit.run::<YourFilter>().unwrap(), "bloomcheck::replay::<YourFilter>(", ");");
    let panic = std::panic::catch_unwind(|| bloomcheck::replay::<YourFilter>(file)).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("lost-key"));

    let diff = bloomcheck::Diff::new().exact().cases(5).out(sandbox.path("found"));
    let call = "bloomcheck::Diff::new().exact().replay::<A, B>(";
    let file = offered(diff.run::<A, B>().unwrap(), call, ").unwrap().assert_pass();");
    let again = bloomcheck::Diff::new().exact().replay::<A, B>(file).unwrap();
    assert_eq!(again.findings()[0].kind(), bloomcheck::Kind::Divergence);
}

#[test]
fn a_record_that_does_not_fit_its_case_draws_no_counters() {
    let sandbox = Sandbox::new();
    let mut file = finding(&sandbox);
    file["subject_args"] = json!([]);
    file["seen"]["evidence"]["counters"][0]["index"] = json!(1_000_000);
    for op in [0, 1, 16, 99] {
        file["seen"]["evidence"]["op"] = json!(op);
        sandbox.write("finding.json", file.to_string());
        sandbox.run("report finding.json --out out").exits(0);
        assert_eq!(first_trace(&sandbox)["picture"], "keys");
    }
}

#[test]
fn only_a_case_that_ran_is_a_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", CASE);
    sandbox.write("empty.json", r#"{"m": 14, "k": 4, "ops": []}"#);
    for (arguments, status, verdict) in [
        ("case.json --impl correct", 0, json!("pass")),
        ("case.json", 0, Value::Null),
        ("empty.json --impl correct", 2, json!("inconclusive")),
    ] {
        sandbox.run(&format!("report {arguments} --out out")).exits(status);
        assert_eq!(data(&sandbox)["runs"][0]["verdict"], verdict, "{arguments}");
    }
}

#[test]
fn a_bad_file_is_named_and_the_others_are_still_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/bad.json", r#"{"m": 14, "k": 4, "ops": [["ad", 1]]}"#);
    sandbox.run("report cases --out out").exits(2).complains("bad.json: ops[0]");
    assert!(data(&sandbox)["problem"].as_str().unwrap().contains("bad.json"));

    sandbox.write("cases/good.json", CASE);
    sandbox.run("report cases --out out").exits(2).complains("bad.json: ops[0]");
    assert!(data(&sandbox)["unreadable"][0].as_str().unwrap().contains("bad.json"));
    assert_eq!(first_trace(&sandbox)["length"], 17);
}

#[test]
fn someone_elses_index_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", CASE);
    sandbox.write("out/index.html", "my site");
    for command in ["report case.json --out out", "check --impl non-atomic-remove --html out"] {
        sandbox.run(command).exits(2).complains("index.html: it is not a bloomcheck report");
    }
    assert_eq!(sandbox.read("out/index.html"), "my site");
    assert!(sandbox.list("bloomcheck-findings").is_empty());
}
