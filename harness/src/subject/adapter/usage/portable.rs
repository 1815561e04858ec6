//! On macOS and Windows, `sysinfo` reads the processes. It does not give the states of threads.

use super::{State, Usage};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) struct Tree {
    system: System,
    /// The adapter first, and then its descendants.
    members: Vec<Pid>,
}

impl Tree {
    pub fn of(pid: u32) -> Tree {
        Tree { system: System::new(), members: vec![Pid::from_u32(pid)] }
    }

    pub fn find_descendants(&mut self) {
        let wanted = ProcessRefreshKind::nothing();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        self.members.truncate(1);
        let mut next = 0;
        while let Some(&pid) = self.members.get(next) {
            next += 1;
            let Some(parent) = self.system.process(pid) else { continue };
            // Windows reuses the id of a parent that has gone, so an older process is no child.
            let children: Vec<_> = (self.system.processes().values())
                .filter(|it| it.parent() == Some(pid) && it.start_time() >= parent.start_time())
                .map(|child| child.pid())
                .filter(|child| !self.members.contains(child))
                .collect();
            self.members.extend(children);
        }
    }

    pub fn resident(&mut self) -> u64 {
        self.usage().memory
    }

    pub fn usage(&mut self) -> Usage {
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory();
        let members = ProcessesToUpdate::Some(&self.members);
        self.system.refresh_processes_specifics(members, true, wanted);
        let members = || self.members.iter().filter_map(|pid| self.system.process(*pid));
        Usage {
            cpu: Duration::from_millis(members().map(|it| it.accumulated_cpu_time()).sum()),
            memory: members().map(|process| process.memory()).sum(),
            state: State::Unknown,
        }
    }
}
