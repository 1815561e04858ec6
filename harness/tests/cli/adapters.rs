//! Adapters that misbehave. They are shell scripts around a built-in, so the tests need no other language.
#![cfg(unix)]

use crate::sandbox::{BINARY, Ran, Sandbox};
use std::process::Stdio;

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

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_ctrl_c() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = Sandbox::new();
    sandbox
        .write("adapter.sh", format!("sleep 600 & echo $$ $! >>pids; exec {BINARY} serve cuckoo"));
    let mut audit =
        sandbox.command("audit --time 600 -- sh adapter.sh").stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.path("pids").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&audit), Signal::INT).unwrap();
    assert_eq!(audit.wait().unwrap().code(), Some(2));
    let runs = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
    };
    // A signal takes a moment to arrive.
    let all_end = (0..500).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        !sandbox.read("pids").split_whitespace().any(runs)
    });
    assert!(all_end);
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("adapter.py", "mine");
    sandbox.run("init python").exits(2).complains("exists already");
    assert_eq!(sandbox.read("adapter.py"), "mine");
}
