//! Runs one measurement in a copy of this program, so that its time and memory are its own.

use cpu_time::ProcessTime;
use serde_json::Value;
use std::process::{Command, ExitCode};
use std::time::Instant;

const ROLE: &str = "BLOOMCHECK_BENCH_ROLE";

pub struct Measured {
    pub output: Value,
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_mib: f64,
}

impl Measured {
    pub fn ops(&self) -> f64 {
        self.output["ops_checked"].as_f64().expect("it reports its ops")
    }
}

/// If this is such a copy, does its work and says how to exit.
pub fn play_role() -> Option<ExitCode> {
    let exit = match std::env::var(ROLE).ok()?.as_str() {
        "bloomcheck" => bloomcheck::cli::main(),
        "planted" => crate::search::serve(),
        peer => crate::speed::run_peer(peer),
    };
    eprintln!("{} {}", ProcessTime::now().as_duration().as_secs_f64(), peak_mib());
    Some(exit)
}

/// Not a number where there is no `/proc`.
fn peak_mib() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    kib.unwrap_or(f64::NAN) / 1024.0
}

/// Runs the command line with `--json`, in an empty folder. `SELF` stands for this program.
pub fn bloomcheck(command: &str, arguments: &str) -> Measured {
    run("bloomcheck", &format!("{command} --json {arguments}"))
}

pub fn run(role: &str, arguments: &str) -> Measured {
    let program = std::env::current_exe().expect("a program has a path");
    let words = arguments
        .split_whitespace()
        .map(|word| if word == "SELF" { program.as_os_str() } else { word.as_ref() });
    let (folder, start) =
        (tempfile::tempdir().expect("there is a temporary folder"), Instant::now());
    let ran = Command::new(&program)
        .args(words)
        .env(ROLE, role)
        .current_dir(&folder)
        .output()
        .expect("it starts");
    let (wall_seconds, log) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&ran.stderr));
    let output =
        serde_json::from_slice(&ran.stdout).unwrap_or_else(|_| panic!("{arguments}: {log}"));
    let mut usage = log
        .split_whitespace()
        .rev()
        .map(|number| number.parse().expect("the log ends with its usage"));
    let (peak_mib, cpu_seconds) =
        (usage.next().unwrap_or(f64::NAN), usage.next().unwrap_or(f64::NAN));
    Measured { output, wall_seconds, cpu_seconds, peak_mib }
}
