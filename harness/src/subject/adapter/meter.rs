//! Measures the processor time and memory of an adapter, and of whatever it started.

use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

pub(super) struct Meter {
    system: System,
    /// The adapter first. A wrapper such as `npx` or a shell script runs the filter in a child.
    family: Vec<Pid>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub memory_mib: u64,
    /// Some process wants a processor or the disk, whether or not the machine gives it one.
    pub runnable: bool,
}

impl Meter {
    pub fn new(pid: u32) -> Meter {
        Meter { system: System::new(), family: vec![Pid::from_u32(pid)] }
    }

    /// Reads the whole process table, so it is too slow for every batch.
    pub fn find_descendants(&mut self) {
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        self.family.truncate(1);
        let mut next = 0;
        while let Some(&parent) = self.family.get(next) {
            let children =
                self.system.processes().values().filter(|process| process.parent() == Some(parent));
            self.family.extend(children.map(|process| process.pid()));
            next += 1;
        }
    }

    pub fn read(&mut self) -> Usage {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&self.family),
            true,
            wanted,
        );
        let family = self.family.iter().filter_map(|pid| self.system.process(*pid));
        family.fold(Usage::default(), |sum, process| Usage {
            cpu: sum.cpu + Duration::from_millis(process.accumulated_cpu_time()),
            memory_mib: sum.memory_mib + (process.memory() >> 20),
            runnable: sum.runnable
                || matches!(
                    process.status(),
                    ProcessStatus::Run | ProcessStatus::UninterruptibleDiskSleep
                ),
        })
    }
}
