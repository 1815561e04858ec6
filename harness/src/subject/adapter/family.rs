//! An adapter and whatever it starts: they are measured together, and end together.

use super::Adapter;
use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// A process closes its pipes a moment before it can be seen to have ended.
const MILLISECONDS_TO_EXIT: u32 = 2000;

pub(super) struct Family {
    child: Child,
    /// Leads the adapter's process group, and kills it when its own input closes. The system
    /// closes that however this process ends, even by SIGKILL.
    guard: Option<Child>,
    system: System,
    /// The adapter first. A wrapper such as `npx` or a shell script runs the filter in a child.
    members: Vec<Pid>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// Some process is known to want a processor or the disk, and may be waiting for its turn.
    pub runnable: bool,
}

impl Family {
    pub fn spawn(
        Adapter { command, relay, .. }: &Adapter,
    ) -> io::Result<(Family, ChildStdin, ChildStdout, ChildStderr)> {
        let mut launch = Command::new(&command[0]);
        launch.args(&command[1..]).envs(relay.clone());
        let guard = guard(&mut launch);
        let mut child =
            launch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (Some(input), Some(output), Some(log)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let members = vec![Pid::from_u32(child.id())];
        Ok((Family { child, guard, system: System::new(), members }, input, output, log))
    }

    /// Reads the whole process table, so it is too slow for every batch.
    pub fn find_descendants(&mut self) {
        let wanted = ProcessRefreshKind::nothing().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        self.members.truncate(1);
        let mut next = 0;
        while let Some(&parent) = self.members.get(next) {
            let children = self.system.processes().values().filter(|p| p.parent() == Some(parent));
            self.members.extend(children.map(|process| process.pid()));
            next += 1;
        }
    }

    pub fn usage(&mut self) -> Usage {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&self.members),
            true,
            wanted,
        );
        let members = self.members.iter().filter_map(|pid| self.system.process(*pid));
        members.fold(Usage::default(), |sum, process| Usage {
            cpu: sum.cpu + Duration::from_millis(process.accumulated_cpu_time()),
            memory: sum.memory + process.memory(),
            // macOS and Windows say that a process runs even while it is blocked.
            runnable: sum.runnable
                || cfg!(target_os = "linux")
                    && matches!(
                        process.status(),
                        ProcessStatus::Run | ProcessStatus::UninterruptibleDiskSleep
                    ),
        })
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().is_ok_and(|status| status.is_some())
    }

    /// `None` if the adapter runs on.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        (0..MILLISECONDS_TO_EXIT).find_map(|waited| {
            std::thread::sleep(Duration::from_millis(waited.min(1).into()));
            self.child.try_wait().ok()?
        })
    }

    /// Failure here means that a process has gone already.
    pub fn kill(&mut self) {
        match &mut self.guard {
            // Waiting closes its input first.
            Some(guard) => _ = guard.wait(),
            None => {
                self.find_descendants();
                self.members[1..]
                    .iter()
                    .for_each(|pid| _ = self.system.process(*pid).map(|p| p.kill()));
            }
        }
        _ = self.child.kill();
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
        _ = self.child.wait();
    }
}

/// Puts the command in a new process group, with a guard if the system has a shell.
#[cfg(unix)]
fn guard(adapter: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).process_group(0);
    let guard =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    adapter.process_group(guard.as_ref().map_or(0, |guard| guard.id() as i32));
    guard
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}
