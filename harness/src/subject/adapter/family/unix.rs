//! On Unix a family is a process group. No call makes a group end with this process, so a small
//! shell does that.

use super::{PIPED, Streams};
use rustix::process::{Pid, Signal, kill_process_group};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};

/// It kills its own group when its input closes, which the system does however this process ends.
const GUARD: &str = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";

pub(crate) struct Family {
    child: Child,
    /// The leader of the group. A system without a shell has none, and the adapter leads.
    guard: Option<Child>,
    is_killed: bool,
}

impl Family {
    pub fn spawn(mut command: Command) -> io::Result<(Family, Streams)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", GUARD]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = shell.spawn().ok();
        let group = guard.as_ref().map_or(0, |guard| guard.id() as i32);
        let mut child = command.process_group(group).spawn()?;
        let streams = Streams {
            input: child.stdin.take().expect(PIPED),
            output: child.stdout.take().expect(PIPED),
            log: child.stderr.take().expect(PIPED),
        };
        Ok((Family { child, guard, is_killed: false }, streams))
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
        if !std::mem::replace(&mut self.is_killed, true) {
            let leader = self.guard.as_ref().unwrap_or(&self.child);
            _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
            // The adapter itself may have left the group.
            _ = self.child.kill();
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
        _ = self.guard.as_mut().map(Child::wait);
        _ = self.child.wait();
    }
}
