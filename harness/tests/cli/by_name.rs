//! `--python` and `--node`, on classes whose interfaces invite a wrong guess.

use crate::sandbox::{Ran, Sandbox};

/// Enough to fill a small filter and to reload it.
const BRIEFLY: &str = "--capacity 20 --cases 40 --jobs 1";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("classes.py", include_str!("../by_name/classes.py"));
    sandbox.write("classes.mjs", include_str!("../by_name/classes.mjs"));
    sandbox
}

fn audit(subject: &str) -> Ran {
    sandbox().run(&format!("audit {BRIEFLY} {subject}"))
}

/// Each class gets these parts, separated by semicolons, and passes.
fn all_bind(prefix: &str, classes: &[(&str, &str)]) {
    for (class, parts) in classes {
        let ran = audit(&format!("{prefix}:{class}")).exits(0);
        for part in parts.split("; ") {
            assert!(ran.stderr.lines().any(|line| line.trim() == part), "{class}, {part}: {ran:?}");
        }
    }
}

#[test]
fn a_constructors_arguments_are_settled_by_experiment() {
    all_bind(
        "--python classes",
        &[
            ("Swapped", "new=Swapped(rate, capacity)"),
            ("Lying", "new=Lying(rate, capacity)"),
            ("Kwargs", "new=Kwargs(element_num=capacity, error_ratio=rate)"),
            ("Keywords", "new=Keywords(fpp=rate, seed=seed, max_items=capacity)"),
        ],
    );
}

#[test]
fn a_refusal_is_read_in_any_form() {
    all_bind(
        "--python classes",
        &[
            ("RaisesItsOwn", "full=false|full|NoVacancy"),
            ("GivesAStatus", "full=false|full|TOO_BAD"),
            ("GivesACode", "full=false|full|negative"),
            ("FalseIfSeen", "already=false"),
        ],
    );
}

#[test]
fn methods_are_known_by_what_they_do() {
    all_bind(
        "--python classes",
        &[
            ("Misnamed", "add=filter.check(key); has=filter.add(key)"),
            ("CheckAdds", "has=filter.peek(key)"),
            ("TakesBytes", "keys=bytes"),
            ("RemoveRaises", "absent=KeyError; remove_absent=true"),
            ("HeldKeysOnly", "remove_absent=false"),
        ],
    );
}

#[test]
fn families_growth_and_optional_ops_are_found() {
    all_bind(
        "--python classes",
        &[
            ("CannotRemove", "grows=false; load=pickle.loads(bytes)"),
            ("Scaling", "grows=true"),
            ("Static", "build=Static(keys)"),
            (
                "Complete",
                "merge=filter.merge(other); clear=filter.clear(); load=Complete.read(stream, rate)",
            ),
        ],
    );
}

#[test]
fn javascript_classes_are_read_from_their_source() {
    all_bind(
        "--node ./classes.mjs",
        &[
            ("Minified", "new=Minified(rate, capacity); load=Minified.fromJSON(json)"),
            ("Plain --bind load=fromJSON", "load=Plain.fromJSON(json)"),
            ("Options", "new=Options(falsePositiveRate=rate, expectedItems=capacity)"),
            ("Throws", "full=false|full|Error: no space is left; absent=false"),
            ("TakesBuffers", "keys=bytes"),
            ("closure", "add=filter.addEntry(key); has=filter.checkEntry(key)"),
            ("Static", "build=Static.from(keys)"),
        ],
    );
}

#[test]
fn an_op_that_belies_its_name_is_left_out_until_a_flag_asks_for_it() {
    let ran = audit("--python classes:MisleadingOps --json").exits(0);
    let notes = ran.json()["notes"].to_string();
    for note in ["`merge` is left out", "`clear` is left out", "format is left out", "pickle"] {
        assert!(notes.contains(note), "{note}: {notes}");
    }
    // Several forms of its argument run, so the name alone leaves a guess.
    let exact = "--bind 'load=MisleadingOps.from_bytes(bytes)'";
    let subject = "--python classes:MisleadingOps";
    audit(&format!("{subject} --bind load=from_bytes")).exits(2).complains(exact);
    audit(&format!("{subject} --bind 'save=to_bytes()' {exact}")).exits(1).prints("lost-key");
}

#[test]
fn a_doubt_is_no_verdict_and_names_the_flag_that_settles_it() {
    for (class, named, settled) in [
        ("RaisesAnother", "--bind 'full=IndexError: sorry about'", None),
        ("TwoAdds", "--bind add=add", None),
        ("OddRemove", "--bind remove=banish", None),
        ("RemoveWipes", "--bind remove=none", None),
        ("CountsBits", "--bind 'new=", Some("--bind 'new=(1000000, rate)'")),
        ("CountsBytes", "--bind 'new=", Some("--bind 'new=(1000000, 0.5)'")),
        (
            "NeedsMore",
            "fingerprint_bits=VALUE",
            Some("--bind 'new=(capacity, fingerprint_bits=12)'"),
        ),
    ] {
        audit(&format!("--python classes:{class}")).exits(2).complains(named);
        audit(&format!("--python classes:{class} {}", settled.unwrap_or(named))).exits(0);
    }
    audit("--node ./classes.mjs:Asynchronous").exits(2).complains("it is asynchronous");
}

#[test]
fn a_fault_is_found_and_its_replay_command_keeps_the_flags() {
    let sandbox = sandbox();
    let subject = "--python classes:SkipsSeenKeys --bind 'add=add(key)'";
    let ran = sandbox.run(&format!("audit {BRIEFLY} {subject}")).exits(1);
    let ran = ran.prints("lost-key").prints("add=filter.add(key)");
    let replay = ran.stdout.lines().find_map(|line| line.split_once("bloomcheck replay"));
    let arguments = replay.unwrap().1;
    assert!(arguments.contains("--bind 'add=add(key)'"), "{arguments}");
    sandbox.run(&format!("replay {arguments}")).exits(1);
    assert_eq!(sandbox.list(""), ["bloomcheck-findings", "classes.mjs", "classes.py"]);
}

#[test]
fn a_finding_becomes_a_short_program_that_fails_only_on_the_faulty_class() {
    for (interpreter, subject, mended, call) in [
        ("python3", "--python classes:SkipsSeenKeys", "Plain", "f.remove("),
        ("python3", "--python classes:ForgetsWhenFull", "RaisesItsOwn", "with suppress"),
        ("python3", "--python classes:MergesTooFew --bind merge=merge", "Complete", "other.add("),
        ("python3", "--python classes:SavesOneCopy --bind load=read", "Complete", "f.write("),
        ("python3", "--python classes:SavesOneCopy --bind load=parse", "Complete", "getvalue()"),
        ("node", "--node ./classes.mjs:SavesOneCopy --bind load=fromJSON", "Plain", ".fromJSON("),
    ] {
        let sandbox = sandbox();
        let found = sandbox.run(&format!("audit {BRIEFLY} --json {subject}")).exits(1).json();
        let finding = found["findings"][0]["file"].as_str().unwrap();
        let program = sandbox.run(&format!("corpus export {finding} {subject}")).exits(0);
        let program = program.prints(call).stdout;
        assert!(program.lines().count() <= 25, "{program}");
        let class = subject.split([':', ' ']).nth(2).unwrap();
        let run = |program: &str| {
            let name = if interpreter == "node" { "report.mjs" } else { "report.py" };
            sandbox.write(name, program);
            let mut command = std::process::Command::new(interpreter);
            Ran::from(command.arg(name).current_dir(sandbox.path("")).output().unwrap())
        };
        run(&program).exits(1).complains("a held key is reported absent");
        run(&program.replace(class, mended)).exits(0);
        let on_mended = format!("corpus export {finding} {}", subject.replace(class, mended));
        sandbox.run(&on_mended).exits(2).complains("do not fail on this class");
    }
}

#[test]
fn init_writes_an_adapter_that_gets_the_same_verdict() {
    for (language, class, status) in [
        ("python", "classes:Complete", 0),
        ("python", "classes:GivesAStatus", 0),
        ("python", "classes:RaisesItsOwn", 0),
        ("python", "classes:Static", 0),
        ("python", "classes:SkipsSeenKeys", 1),
        ("node", "classes.mjs:Throws", 0),
        ("node", "classes.mjs:closure", 0),
    ] {
        let sandbox = sandbox();
        let ran = sandbox.run(&format!("init {language} --{language} {class}")).exits(0);
        let (_, adapter) = ran.stdout.split_once("bloomcheck audit").unwrap();
        sandbox.run(&format!("audit {BRIEFLY} {adapter}")).exits(status);
    }
    sandbox().run("init rust --python classes:Plain").exits(2).complains("init python");
}

#[test]
fn a_package_is_found_through_node_path_though_it_is_only_for_import() {
    let sandbox = Sandbox::new();
    sandbox.write("far/sieve/main.mjs", include_str!("../by_name/classes.mjs"));
    let manifest = r#"{"name":"sieve","version":"1.2.3","exports":{"import":"./main.mjs"}}"#;
    sandbox.write("far/sieve/package.json", manifest);
    let mut command = sandbox.command(&format!("audit {BRIEFLY} --node sieve:Plain"));
    let ran = Ran::from(command.env("NODE_PATH", sandbox.path("far")).output().unwrap());
    ran.exits(0).prints("sieve 1.2.3 Plain");
}

#[test]
fn what_is_missing_or_misspelt_is_named() {
    for (subject, complaint) in [
        ("--python classes", "MODULE:CLASS"),
        ("--python absent:Plain", "No module named 'absent'"),
        ("--python classes:Plane", "has no Plane. Its classes: Counter, Table"),
        ("--node absent:Plain", "cannot find absent"),
        ("--node classes.mjs:Plane", "has no class Plane. It exports: Asynchronous"),
        ("--python classes:Plain --bind add=append", "no attribute 'append'"),
        ("--python classes:Plain --bind merge=unite", "no call was found for `merge`"),
        ("--python classes:Plain --bind insert=add", "the parts are new, build, add"),
        ("--python classes:Plain --impl correct", "cannot be used with"),
        ("--impl correct --bind add=insert", "--python"),
    ] {
        audit(subject).exits(2).complains(complaint);
    }
    let sandbox = sandbox();
    let output = sandbox.command("audit --python classes:Plain").env("PATH", "").output();
    Ran::from(output.unwrap()).exits(2).complains("`python3` did not start");
}

#[test]
fn names_are_never_run_as_code() {
    let sandbox = sandbox();
    for subject in [
        r#"--python "os; open('ran', 'w'); import classes:Plain""#,
        r#"--python "classes:Plain; open('ran', 'w')""#,
        r#"--python classes:Plain --bind "new=(capacity, open('ran', 'w'))""#,
        r#"--node "data:text/javascript,import('fs').then(f=>f.writeFileSync('ran','')):Plain""#,
    ] {
        sandbox.run(&format!("audit {subject}")).exits(2);
    }
    assert_eq!(sandbox.list(""), ["classes.mjs", "classes.py"]);
}
