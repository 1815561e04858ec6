//! An adapter and whatever it starts: they end together.

use super::Adapter;
use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

pub(super) struct Family {
    child: Child,
    /// Leads the adapter's process group, and kills it when its own input closes. The system
    /// closes that however this process ends, even by SIGKILL.
    guard: Option<Child>,
}

impl Family {
    pub fn spawn(
        Adapter { command, relay, .. }: &Adapter,
    ) -> io::Result<(Family, ChildStdin, ChildStdout, ChildStderr)> {
        let mut launch = Command::new(&command[0]);
        launch.args(&command[1..]).envs(relay.clone());
        super::report::leave_symbols_to_us(&mut launch);
        let guard = guard(&mut launch);
        let mut child =
            launch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (Some(input), Some(output), Some(log)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        Ok((Family { child, guard }, input, output, log))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// `None` if the adapter runs on.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    /// Failure here means that a process has gone already.
    pub fn kill(&mut self) {
        // Waiting closes its input first.
        _ = self.guard.as_mut().map(Child::wait);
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
