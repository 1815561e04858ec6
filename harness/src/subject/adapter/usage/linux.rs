//! On Linux a look at a busy adapter reads one small file of `/proc` for each of its processes.

use super::{State, Usage};
use std::collections::BTreeSet;
use std::io::Read;
use std::time::Duration;

/// The places of fields in a `stat` file, counted from the one after the program's name.
const STATE: usize = 0;
const PARENT: usize = 1;
/// User and system time, of the process and of the children that it has waited for.
const CPU_TICKS: std::ops::Range<usize> = 11..15;
const THREADS: usize = 17;
const RESIDENT_PAGES: usize = 21;
/// The fields above are always within this many bytes.
const STAT_BYTES: usize = 1024;

pub(super) struct Tree {
    /// The adapter and its descendants.
    members: Vec<u32>,
    /// The ids of all processes at the last search. Only a process that is new needs to be read.
    seen: BTreeSet<u32>,
}

impl Tree {
    pub fn of(pid: u32) -> Tree {
        Tree { members: vec![pid], seen: BTreeSet::from([pid]) }
    }

    pub fn find_descendants(&mut self) {
        let all: BTreeSet<_> = ids_in("/proc").collect();
        let mut newcomers: Vec<_> = (all.difference(&self.seen))
            .filter_map(|&pid| Some((pid, Stat::of_process(pid)?.parent)))
            .collect();
        self.members.retain(|pid| all.contains(pid));
        while let Some(place) = newcomers.iter().position(|(_, of)| self.members.contains(of)) {
            self.members.push(newcomers.swap_remove(place).0);
        }
        self.seen = all;
    }

    pub fn resident(&mut self) -> u64 {
        self.stats().map(|(_, stat)| stat.memory).sum()
    }

    pub fn usage(&mut self) -> Usage {
        let stats: Vec<_> = self.stats().collect();
        // A process's state is that of its first thread, which in Go or Java sleeps while others work.
        let is_runnable = stats.iter().any(|(_, stat)| stat.is_runnable)
            || stats.iter().any(|(pid, stat)| stat.threads > 1 && has_a_runnable_thread(*pid));
        Usage {
            cpu: stats.iter().map(|(_, stat)| stat.cpu).sum(),
            memory: stats.iter().map(|(_, stat)| stat.memory).sum(),
            state: if is_runnable { State::Runnable } else { State::Blocked },
        }
    }

    fn stats(&self) -> impl Iterator<Item = (u32, Stat)> {
        self.members.iter().filter_map(|&pid| Some((pid, Stat::of_process(pid)?)))
    }
}

fn has_a_runnable_thread(pid: u32) -> bool {
    ids_in(&format!("/proc/{pid}/task"))
        .filter_map(|thread| Stat::read(&format!("/proc/{pid}/task/{thread}/stat")))
        .any(|stat| stat.is_runnable)
}

/// The names in a folder that are numbers.
fn ids_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

struct Stat {
    is_runnable: bool,
    parent: u32,
    cpu: Duration,
    threads: u64,
    memory: u64,
}

impl Stat {
    /// `None` if the process has gone.
    fn of_process(pid: u32) -> Option<Stat> {
        Stat::read(&format!("/proc/{pid}/stat"))
    }

    fn read(path: &str) -> Option<Stat> {
        let mut bytes = [0; STAT_BYTES];
        let count = std::fs::File::open(path).ok()?.read(&mut bytes).ok()?;
        // The program's name is in brackets, and may itself hold any byte.
        let after_name = bytes[..count].rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<_> = str::from_utf8(after_name).ok()?.split_ascii_whitespace().collect();
        let number = |place: usize| fields.get(place)?.parse::<u64>().ok();
        let ticks: u64 = CPU_TICKS.map(number).sum::<Option<_>>()?;
        Some(Stat {
            is_runnable: matches!(*fields.get(STATE)?, "R" | "D"),
            parent: number(PARENT)? as u32,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            threads: number(THREADS)?,
            memory: number(RESIDENT_PAGES)? * rustix::param::page_size() as u64,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    /// The test program's first thread sleeps, while this one asks about it.
    #[test]
    fn a_process_is_runnable_if_any_of_its_threads_is() {
        let look = || Tree::of(std::process::id()).usage().state;
        assert_eq!(std::thread::spawn(look).join().unwrap(), State::Runnable);
    }

    #[test]
    fn descendants_are_found_at_any_depth_and_no_other_process_is() {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"sh -c 'sh -c "echo \$\$; read line"; true'; true"#]);
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut tree, mut deepest) = (Tree::of(shell.id()), String::new());
        BufReader::new(shell.stdout.take().unwrap()).read_line(&mut deepest).unwrap();
        let alone = tree.resident();
        tree.find_descendants();
        assert_eq!(tree.members.len(), 3);
        assert_eq!(tree.members[2].to_string(), deepest.trim());
        assert!(tree.resident() > alone);
        // Waiting closes the input, which ends all three.
        shell.wait().unwrap();
    }
}
