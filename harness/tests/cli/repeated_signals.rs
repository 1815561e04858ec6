//! A signal that comes twice.

#![cfg(unix)]

use crate::sandbox::{Ran, Sandbox};
use rustix::process::{Pid, Signal, kill_process};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

/// A replay that has begun, and cannot end before its standard input does.
fn waiting_replay(sandbox: &Sandbox) -> Child {
    let adapter = r#"sh -c 'touch started; exec "$0" serve correct' bloomcheck"#;
    let mut command = sandbox.command(&format!("replay - --json -- {adapter}"));
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    while !sandbox.path("started").exists() {
        sleep(Duration::from_millis(10));
    }
    child.unwrap()
}

/// GNU `timeout` signals its child and then the child's group, and a busy machine may part the two.
#[test]
fn the_report_survives_a_second_sigterm() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("check --impl non-atomic-remove --time 600 -j 1 --json");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    while !sandbox.list("bloomcheck-findings").iter().any(|name| name.ends_with(".json")) {
        sleep(Duration::from_millis(10));
    }
    while child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        sleep(Duration::from_micros(200));
    }
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(1).json()["verdict"], "fail");
}

#[test]
fn a_second_ctrl_c_ends_a_run_that_the_first_could_not() {
    let sandbox = Sandbox::new();
    let mut child = waiting_replay(&sandbox);
    let _open = child.stdin.take();
    // Time for it to start reading. If it has not, the first signal ends it, and that is right too.
    sleep(Duration::from_millis(300));
    let has_ended = (0..100).any(|_| {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        sleep(Duration::from_millis(300));
        child.try_wait().unwrap().is_some()
    });
    assert!(has_ended);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}
