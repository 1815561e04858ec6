//! Hangs, exits and growth that happen once, and slowness and garbage that are no fault.
#![cfg(unix)]

use crate::sandbox::{Ran, Sandbox};
use serde_json::{Value, json};

const ADAPTER: &str = "python3 -S troubled.py";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("troubled.py", include_str!("../adapters/troubled.py"));
    sandbox
}

fn write_case(sandbox: &Sandbox, name: &str, ops: &Value) {
    let case = json!({"format": 2, "capacity": 1000, "rate": 0.01, "seed": 0, "ops": ops});
    sandbox.write(name, case.to_string());
}

fn replay(ops: &Value, flags: &str, troubles: &str) -> Ran {
    let sandbox = sandbox();
    write_case(&sandbox, "case.json", ops);
    sandbox.run(&format!("replay case.json --json {flags} -- {ADAPTER} {troubles}"))
}

fn kind(ran: Ran) -> Value {
    ran.exits(1).json()["findings"][0]["kind"].clone()
}

/// The three requests that hold many ops. Each has 60 adds.
fn requests_of_many_ops() -> [Value; 3] {
    let thread = |name| Vec::from_iter((0..30).map(|n| json!(["add", format!("{name}{n}")])));
    [
        json!([["add", "a", 60], ["has", "a", 300]]),
        json!([["bulk", "add", 0, 60]]),
        json!([["parallel", [thread("a"), thread("b")]]]),
    ]
}

#[test]
fn an_op_that_hangs_only_once_is_a_hang_among_any_number_of_others() {
    for ops in requests_of_many_ops() {
        assert_eq!(kind(replay(&ops, "--timeout 0.3", "blocks-once")), "hang", "{ops}");
    }
    let [batch, ..] = requests_of_many_ops();
    for troubles in ["spins-once", "blocks-once slow"] {
        assert_eq!(kind(replay(&batch, "--timeout 0.3", troubles)), "hang", "{troubles}");
    }
}

#[test]
fn an_op_that_is_answered_in_the_end_has_hung_if_it_took_the_whole_limit() {
    let [batch, ..] = requests_of_many_ops();
    assert_eq!(kind(replay(&batch, "--timeout 0.3", "stalls-once")), "hang");
}

#[test]
fn slow_ops_that_pass_the_limit_only_together_are_no_hang() {
    for ops in requests_of_many_ops() {
        replay(&ops, "--timeout 0.3", "slow").exits(0);
    }
}

#[test]
fn growth_or_an_exit_that_happens_only_once_is_a_failure() {
    let [batch, ..] = requests_of_many_ops();
    assert_eq!(kind(replay(&batch, "--max-memory 64", "grows-once")), "memory");
    assert_eq!(kind(replay(&batch, "", "exits-once")), "crash");
}

/// Each case leaves 10 MiB behind, or else 20 and 40 MiB in turn, so that the cap comes within a case.
#[test]
fn the_garbage_of_earlier_filters_is_not_held_against_the_next() {
    for adds in [[320, 320], [640, 1300]] {
        let sandbox = sandbox();
        for (number, adds) in adds.into_iter().cycle().take(12).enumerate() {
            let ops = Vec::from_iter((0..adds).map(|n| json!(["add", format!("{number}-{n}")])));
            write_case(&sandbox, &format!("cases/{number:02}.json"), &ops.into());
        }
        sandbox.run(&format!("replay cases -j 1 --max-memory 64 -- {ADAPTER} litters")).exits(0);
        assert!(sandbox.read("starts").lines().count() > 1);
    }
}

#[test]
fn tracing_an_exit_takes_one_more_process_however_the_adapter_behaves_in_it() {
    let sandbox = sandbox();
    write_case(&sandbox, "case.json", &json!([["add", "a"], ["has", "a", 300_000]]));
    let ran = sandbox.run(&format!("replay case.json --json -- {ADAPTER} dies-on-reply-30"));
    assert_eq!(kind(ran), "crash");
    assert_eq!(sandbox.read("starts").lines().count(), 2);
}

/// The waits are for a start, an answer, an exit, and pipes that an escaped process holds open.
/// Each script says when the wait has begun, and would make it last for as long as the test does.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_every_wait_for_an_adapter() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::process::Stdio;
    use std::time::Duration;
    let hello = r#"read -r line; echo '[{"protocol":1,"sizing":"rate"}]'; read -r line"#;
    let stay = "sh -c 'touch waiting; while [ -e \"$PWD/waiting\" ]; do sleep 0.1; done'";
    for script in [
        stay.to_string(),
        format!("{hello}; {stay}"),
        format!("{hello}; exec >&-; {stay}"),
        format!("{hello}; setsid {stay}"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("adapter.sh", &script);
        let mut audit = sandbox.command("audit -j 1 --timeout 600 -- sh adapter.sh");
        let audit = audit.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while !sandbox.path("waiting").exists() {
            std::thread::sleep(Duration::from_millis(10));
        }
        kill_process(Pid::from_child(&audit), Signal::INT).unwrap();
        let ran = Ran::from(audit.wait_with_output().unwrap()).exits(2);
        assert!(!ran.stderr.contains("closed a pipe"), "{script}");
    }
}

/// The adapter's first thread sleeps, and its second gets little of a processor that the test keeps busy.
#[cfg(target_os = "linux")]
#[test]
fn a_second_thread_that_waits_for_a_processor_is_no_hang() {
    let mut rival = std::process::Command::new("python3");
    let spin = "import os, time\nos.sched_setaffinity(0, {min(os.sched_getaffinity(0))})\n\
        while time.process_time() < 10: pass";
    let mut rival = rival.args(["-S", "-c", spin]).spawn().unwrap();
    let ran = replay(&json!([["add", "a", 21]]), "--timeout 0.3", "starves-once");
    rival.kill().and_then(|()| rival.wait()).unwrap();
    ran.exits(0);
}
