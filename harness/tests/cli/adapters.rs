//! Adapters that misbehave. They are shell scripts around a built-in, so the tests need no other language.
#![cfg(unix)]

use crate::sandbox::{Ran, Sandbox};

const HELLO: &str = r#"read -r line; echo '[{"protocol":1,"name":"script","sizing":"rate"}]'"#;

fn audit_script(script: &str, flags: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("adapter.sh", script);
    sandbox.run(&format!("audit --cases 12 --jobs 1 {flags} -- sh adapter.sh bloomcheck"))
}

/// Passes each request to a safe filter, except that it runs `action` on one that matches.
fn relay(pattern: &str, action: &str) -> String {
    format!(
        r#"while read -r line; do case $line in {pattern}) {action};; esac; printf '%s\n' "$line"; done | "$1" serve "${{2:-bloom-strict}}""#
    )
}

fn only_finding(ran: Ran) -> (String, u64) {
    let report = ran.exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    (finding["kind"].as_str().unwrap().into(), finding["length"].as_u64().unwrap())
}

#[test]
fn an_adapter_finds_what_the_same_filter_shows_in_process() {
    let sandbox = Sandbox::new();
    let case = |subject: &str| {
        sandbox.run(&format!("check --json --cases 300 {subject}")).exits(1).json()["findings"][0]["case"].clone()
    };
    for name in ["non-atomic-remove", "double-counted-positions", "non-sticky-saturation"] {
        assert_eq!(case(&format!("-- bloomcheck serve {name}")), case(&format!("--impl {name}")));
    }
}

#[test]
fn an_exit_is_a_crash_that_is_traced_to_its_op() {
    let ran = audit_script(&relay(r#"*'"remove"'*"#, "exit 3"), "--json --capacity 4");
    assert_eq!(only_finding(ran), ("crash".into(), 2));
}

#[test]
fn a_busy_loop_is_a_hang() {
    let ran = Sandbox::new().run("audit --json --cases 60 --timeout 0.5 --impl cuckoo-full-hang");
    assert_eq!(only_finding(ran).0, "hang");
}

#[test]
fn a_blocked_op_is_a_hang() {
    let ran =
        audit_script(&relay(r#"*'"remove"'*"#, "sleep 600"), "--json --capacity 4 --timeout 0.5");
    assert_eq!(only_finding(ran), ("hang".into(), 2));
}

#[test]
fn a_batch_that_is_slow_is_no_hang() {
    let slow_once =
        relay(r#"*'"remove"'*'"remove"'*"#, "[ -e slept ] || { touch slept; sleep 3; }");
    audit_script(&slow_once, "--capacity 4").exits(0);
}

#[test]
fn a_bulk_op_that_hangs_is_traced_to_one_key() {
    let sandbox = Sandbox::new();
    let case = r#"{"format": 2, "capacity": 1000, "ops": [["bulk", "add", 0, 200]]}"#;
    sandbox.write("case.json", case);
    sandbox.write("adapter.sh", relay(r#"*'"add",0,'*"#, "echo \"$line\" >last; sleep 600"));
    sandbox.run("replay case.json --timeout 0.5 -- sh adapter.sh bloomcheck").exits(1);
    assert_eq!(sandbox.read("last").trim(), r#"[["bulk","add",0,1]]"#);
}

#[test]
fn an_op_on_the_whole_filter_gets_longer_in_a_fuller_one() {
    let sandbox = Sandbox::new();
    sandbox.write("adapter.sh", relay(r#"*'"reload"'*"#, "sleep 1"));
    for (adds, status) in [(1, 1), (20_000, 0)] {
        let ops = format!(r#"[["add", "a", {adds}], ["reload"]]"#);
        sandbox.write("case.json", format!(r#"{{"capacity": 8, "rate": 0.01, "ops": {ops}}}"#));
        sandbox
            .run("replay case.json --timeout 0.3 -- sh adapter.sh bloomcheck cuckoo")
            .exits(status);
    }
}

#[test]
fn runaway_growth_passes_the_memory_cap() {
    let ran =
        Sandbox::new().run("audit --json --cases 30 --max-memory 64 --impl bloom-runaway-growth");
    assert_eq!(only_finding(ran).0, "memory");
}

#[test]
fn a_refused_allocation_is_about_memory_too() {
    let script =
        relay(r#"*'"remove"'*"#, "echo 'memory allocation of 99 bytes failed' >&2; exit 1");
    assert_eq!(only_finding(audit_script(&script, "--json --capacity 4")).0, "memory");
}

#[test]
fn a_noisy_log_does_no_harm() {
    let noisy = format!("head -c 5000000 /dev/zero >&2; {}", relay("*", "echo noise >&2"));
    audit_script(&noisy, "--capacity 4").exits(0);
}

#[test]
fn a_broken_adapter_is_neither_a_finding_nor_a_pass() {
    let after_hello =
        |script: &str| format!("echo 'last words' >&2; {HELLO}; read -r line; {script}");
    for (script, complaint) in [
        ("echo 'last words' >&2; exit 1".into(), "last words"),
        ("echo 'Welcome!'; cat >/dev/null".into(), "Welcome!"),
        (
            r#"read -r line; echo '[{"protocol":2,"sizing":"rate"}]'; cat >/dev/null"#.into(),
            "protocol",
        ),
        (after_hello("echo 'debug: 7'; cat >/dev/null"), "debug: 7"),
        (after_hello(r#"echo '["ok","ok"]'; cat >/dev/null"#), "2 results for 1"),
        (after_hello("echo '[true]'; cat >/dev/null"), "last words"),
        (after_hello("yes | tr -d '\\n'"), "floods"),
        (after_hello("exec >&-; sleep 600"), "closed a pipe"),
        (after_hello("exit 1"), "could not be built"),
    ] {
        let ran = audit_script(&script, "--capacity 4").exits(2).complains(complaint);
        assert_eq!(ran.stdout, "");
    }
    Sandbox::new().run("audit -- ./no-such-adapter").exits(2).complains("no-such-adapter");
}

/// An audit that runs until it is stopped, once its adapter has started a child.
#[cfg(target_os = "linux")]
fn endless_audit(sandbox: &Sandbox, wrapper: &str) -> std::process::Child {
    use crate::sandbox::BINARY;
    use std::process::Stdio;
    sandbox
        .write("adapter.sh", format!("sleep 600 & echo $$ $! >>pids; exec {BINARY} serve cuckoo"));
    let mut audit = std::process::Command::new(wrapper);
    audit.args([BINARY, "audit", "--time", "600", "-j", "1", "--", "sh", "adapter.sh"]);
    let audit = audit.current_dir(sandbox.path(".")).stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.path("pids").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    audit
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_run_however_it_is_ended() {
    use rustix::process::{Pid, Signal, kill_process};
    for (signal, status) in [(Signal::INT, Some(2)), (Signal::KILL, None)] {
        let sandbox = Sandbox::new();
        let mut audit = endless_audit(&sandbox, "env");
        kill_process(Pid::from_child(&audit), signal).unwrap();
        assert_eq!(audit.wait().unwrap().code(), status);
        let runs = |pid: &str| {
            let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"));
            stat.is_ok_and(|stat| !stat.contains(") Z"))
        };
        // A signal takes a moment to arrive.
        let all_end = (0..500).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            !sandbox.read("pids").split_whitespace().any(runs)
        });
        assert!(all_end, "{signal:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = Sandbox::new();
    let mut audit = endless_audit(&sandbox, "nohup");
    kill_process(Pid::from_child(&audit), Signal::HUP).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(audit.try_wait().unwrap(), None);
    audit.kill().and_then(|()| audit.wait()).unwrap();
}

#[test]
fn an_op_from_a_later_release_is_ignored_with_a_note() {
    let hello = r#"[{"protocol":1,"sizing":"rate","ops":["teleport"]}]"#;
    let script = format!("read -r line; echo '{hello}'; exec \"$1\" serve cuckoo");
    audit_script(&script, "").exits(0).prints("teleport");
}

#[test]
fn a_runtime_that_dies_for_lack_of_memory_is_quoted_from_its_first_line() {
    let dies = "echo 'fatal error: runtime: out of memory' >&2; seq 2000 >&2; exit 2";
    let ran = audit_script(&relay(r#"*'"remove"'*"#, dies), "--capacity 4").exits(1);
    ran.prints("\nmemory: ").prints("fatal error: runtime");
}

/// In every other process, no added key gets to the filter.
#[test]
fn a_fault_that_depends_on_the_process_is_counted_over_new_ones_and_replays() {
    let sandbox = Sandbox::new();
    let script = r#"echo >>starts; [ $(($(wc -l <starts) % 2)) = 0 ] && exec "$1" serve bloom-strict
        while read -r line; do printf '%s\n' "$line" | sed 's/"add","/&lost/g'; done | "$1" serve bloom-strict"#;
    sandbox.write("adapter.sh", script);
    let subject = "-j 1 -- sh adapter.sh bloomcheck";
    let report =
        sandbox.run(&format!("audit --json --cases 1 --capacity 4 {subject}")).exits(1).json();
    assert_eq!(report["findings"][0]["reproduced"], serde_json::json!({"times": 10, "of": 20}));
    for _ in 0..2 {
        sandbox.run(&format!("replay bloomcheck-findings {subject}")).exits(1);
    }
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("adapter.py", "mine");
    sandbox.run("init python").exits(2).complains("exists already");
    assert_eq!(sandbox.read("adapter.py"), "mine");
}
