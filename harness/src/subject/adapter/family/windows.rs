//! On Windows a family is a job object, which the system ends when our handle to it closes.

use super::{PIPED, Streams};
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use std::io;
use std::process::{Command, ExitStatus};

/// A process that is started with this flag ignores Ctrl-C at the console.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub(crate) struct Family {
    job: Box<dyn ChildWrapper>,
}

impl Family {
    pub fn spawn(command: Command) -> io::Result<(Family, Streams)> {
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
        let mut job = command.spawn()?;
        let streams = Streams {
            input: job.stdin().take().expect(PIPED),
            output: job.stdout().take().expect(PIPED),
            log: job.stderr().take().expect(PIPED),
        };
        Ok((Family { job }, streams))
    }

    pub fn id(&self) -> u32 {
        self.job.id()
    }

    /// `None` if the adapter runs on. The job itself has no status until its last process has ended.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.job.inner_mut().try_wait().ok()?
    }

    /// Failure here means that the processes have gone already.
    pub fn kill(&mut self) {
        _ = self.job.start_kill();
    }
}

impl Drop for Family {
    /// A process keeps its files from being deleted until it has ended.
    fn drop(&mut self) {
        self.kill();
        _ = self.job.inner_mut().wait();
    }
}
