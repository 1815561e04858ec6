//! `--python` and `--node`: the optional ops, types of key, coverage, and `serve`.

use crate::by_name::{all_bind, all_pass, sandbox};
use crate::sandbox::{BINARY, Ran};
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;

/// The answers of `serve` to one line of ops.
fn served(subject: &str, ops: Value) -> Vec<Value> {
    let sandbox = sandbox();
    let mut command = sandbox.command(&format!("serve {subject}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.take().unwrap(), "{ops}").unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap()).exits(0);
    serde_json::from_value(ran.json()).unwrap()
}

fn hello(subject: &str) -> Value {
    served(subject, json!([["hello", 1]])).remove(0)
}

#[test]
fn operators_and_the_other_optional_ops_are_bound() {
    let operators = "merge=filter.__add__(other); intersect=filter.__and__(other); \
                     copy=filter.copy(); len=filter.__len__(); count=filter.count(key); \
                     add_many=filter.add_many(keys)";
    all_pass(
        "--python ops",
        &[("Operators", operators), ("RaisesInAList", "add_many=filter.update(keys)")],
    );
    let methods = "merge=filter.merge(other); intersect=filter.intersect(other); \
                   copy=filter.clone(); len=filter.size; count=filter.count(key); \
                   add_many=filter.addMany(keys)";
    all_pass("--node ./classes.mjs", &[("Complete", methods)]);
}

#[test]
fn a_method_that_only_has_the_name_of_an_op_is_left_out() {
    let ops = hello("--python ops:LookAlikes")["ops"].to_string();
    for op in ["len", "count", "intersect", "add_many", "copy"] {
        assert!(!ops.contains(op), "{op} is in {ops}");
    }
}

#[test]
fn a_length_that_the_library_declines_after_a_union_is_left_out() {
    let ops = hello("--python ops:DeclinesItsLength")["ops"].to_string();
    assert!(ops.contains("union") && !ops.contains("len"), "{ops}");
}

#[test]
fn a_size_that_is_no_number_after_a_copy_is_left_out_and_is_no_crash() {
    for (class, is_bound) in [("KnowsItsSize", true), ("ForgetsItsSize", false)] {
        let ops = hello(&format!("--python ops:{class}"))["ops"].to_string();
        assert_eq!(ops.contains("bytes"), is_bound, "{class}: {ops}");
    }
}

#[test]
fn a_union_of_a_filter_with_itself_may_be_refused() {
    let ops = json!([["new", { "capacity": 9, "rate": 0.1, "seed": 0 }], ["union", 0]]);
    assert_eq!(served("--python ops:DeclinesItself", ops), ["ok", "refused"]);
}

#[test]
fn a_filter_that_lives_in_a_file_is_saved_by_a_copy_of_that() {
    let parts = "new=LivesInAFile(capacity, rate, filename=path); save=filter.copy(path); \
                 load=LivesInAFile.open(path)";
    all_bind("--python ops", &[("LivesInAFile", parts)]);
}

#[test]
fn a_case_shows_a_fault_in_an_optional_op_or_with_one_type_of_key() {
    let two = r#""ops":[["add","a"],["use",1],["new",1]"#;
    for (class, case) in [
        ("CopyShares", format!(r#"{two},["copy",0],["remove","a"],["use",0],["has","a"]]"#)),
        ("IntersectsToNothing", format!(r#"{two},["add","a"],["intersect",0],["has","a"]]"#)),
        ("SkipsTheFirst", r#""ops":[["add_many",["a","b"]],["has","a"]]"#.into()),
        ("ForgetsItsLength", format!(r#""laws":{{"len":"copies"}},{two},["union",0],["len"]]"#)),
        ("LosesSmallIntegers", r#""keys":"integer","ops":[["add",7],["has",7]]"#.into()),
        (
            "LosesBytesWithNul",
            r#""keys":"bytes","ops":[["add","a\u0000"],["has","a\u0000"]]"#.into(),
        ),
    ] {
        let sandbox = sandbox();
        sandbox.write("case.json", format!(r#"{{"capacity":100,"rate":0.01,{case}}}"#));
        sandbox.run(&format!("replay case.json --python ops:{class}")).exits(1);
    }
}

#[test]
fn a_type_of_key_is_used_only_if_the_class_takes_it_for_what_it_is() {
    all_bind(
        "--python ops",
        &[
            ("AnyKey", "keys=text|bytes|integer"),
            ("AnyKey --bind keys=integer", "keys=integer"),
            ("SaysText", "keys=text"),
            ("RemovesOnlyText", "keys=text"),
            ("Decodes", "keys=utf8"),
            ("Decodes --bind keys=bytes", "keys=utf8"),
        ],
    );
    all_bind(
        "--node ./classes.mjs",
        &[("Stringifies", "keys=text|integer"), ("RoundsIntegers", "keys=text|bytes")],
    );
}

#[test]
fn a_pickle_is_never_altered() {
    for (class, may_be_altered) in
        [("AnyKey", json!(false)), ("HidesAPickle", json!(false)), ("SavesJson", Value::Null)]
    {
        assert_eq!(hello(&format!("--python ops:{class}"))["altered_files"], may_be_altered);
    }
}

#[test]
fn coverage_tells_the_lines_of_the_library_that_ran_and_its_constants() {
    for (subject, file, source) in [
        ("--python guarded:MagicPrefix", "guarded.py", include_str!("../by_name/guarded.py")),
        ("--node ./classes.mjs:MagicPrefix", "classes.mjs", include_str!("../by_name/classes.mjs")),
    ] {
        let guard = source.lines().position(|line| line.contains("x-internal:")).unwrap() + 1;
        let guarded = json!(format!("{file}:{}", guard + 1));
        let ops = json!([
            ["new", { "capacity": 9, "rate": 0.1, "seed": 0 }],
            ["coverage", "start"], ["add", "x-internal:a"], ["coverage"],
            ["coverage", "start"], ["add", "a"], ["coverage"],
            ["coverage", "lines"], ["coverage", "constants"],
        ]);
        let answers = served(subject, ops);
        let has = |at: usize, wanted: &Value| answers[at].as_array().unwrap().contains(wanted);
        assert!(has(3, &guarded) && !has(6, &guarded) && has(7, &guarded), "{answers:?}");
        assert!(has(6, &json!(format!("{file}:{guard}"))) && has(8, &json!("x-internal:")));
        for place in [3, 6, 7].iter().flat_map(|&at| answers[at].as_array().unwrap()) {
            let place = place.as_str().unwrap();
            assert!(place.starts_with(file) || place.starts_with("classes.py"), "{place}");
        }
    }
}

#[test]
fn two_classes_are_compared_in_both_directions_and_leave_no_files() {
    let sandbox = sandbox();
    sandbox.write("temporary/mine", "");
    let serve = |class| format!("'{BINARY} serve --python ops:{class}'");
    let (from, to) = (serve("LoadsOneCopy"), serve("SavesJson"));
    let flags = "--both --quick --capacity 20 --fail-fast --jobs 1 --json --html page";
    let mut command = sandbox.command(&format!("diff {flags} --from {from} --to {to}"));
    let ran = Ran::from(command.env("TMPDIR", sandbox.path("temporary")).output().unwrap());
    let ran = ran.exits(1);
    let results = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(Vec::from_iter(results.map(|it| it["verdict"].clone())), ["pass", "fail"]);
    assert_eq!(sandbox.page_data("page")["runs"].as_array().unwrap().len(), 2);
    // The folders are deleted just after their adapters end.
    let is_clean = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        sandbox.list("temporary") == ["mine"]
    };
    assert!(cfg!(not(unix)) || (0..1000).any(is_clean), "{:?}", sandbox.list("temporary"));
}

#[test]
fn serve_needs_one_subject_and_names_what_is_wrong_with_it() {
    let sandbox = sandbox();
    sandbox.run("serve").exits(2).complains("--python");
    sandbox.run("serve correct --python classes:Plain").exits(2).complains("cannot be used with");
    sandbox.run("serve --python classes:Plane").exits(2).complains("has no Plane");
}
