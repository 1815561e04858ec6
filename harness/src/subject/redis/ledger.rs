//! How much of the server's memory each of a run's filters takes.
//!
//! Each relay is a process with one filter, and `--max-memory` is for all of them together. So they
//! write their sizes in a shared temporary folder, and take turns at whatever may take more memory.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

/// A file with this extension has the bytes of one process's filter.
const SIZE: &str = "size";
/// A file with this extension is locked for as long as that process lives.
const ALIVE: &str = "alive";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub folder: PathBuf,
}

/// While it exists, no other process of the run has one.
pub(super) struct Turn {
    _lock: File,
    own_size: PathBuf,
    /// The bytes of the other processes' filters.
    pub others: u64,
}

impl Turn {
    /// A relay may be killed at any moment, so this is one small write over the last.
    pub fn record(&self, bytes: u64) -> Result<()> {
        let written =
            open(&self.own_size).and_then(|mut file| file.write_all(&bytes.to_le_bytes()));
        written.map_err(|cause| Error::file(&self.own_size, cause))
    }
}

impl Ledger {
    /// Waits for the turn.
    pub fn turn(&self) -> Result<Turn> {
        let own = std::process::id();
        self.attempt(|| {
            let lock = open(&self.folder.join("turn"))?;
            lock.lock()?;
            let mut others = 0;
            for process in self.list()?.into_iter().filter(|&process| process != own) {
                let mut bytes = [0; 8];
                // A process that was killed before its first write has made no filter.
                _ = File::open(self.file(process, SIZE))?.read(&mut bytes)?;
                others += u64::from_le_bytes(bytes);
            }
            Ok(Turn { _lock: lock, own_size: self.file(own, SIZE), others })
        })
    }

    /// Enters this process, which counts as alive while the file is open. First it has `delete`
    /// remove the filter of each relay that has been killed, since nothing else would until the end.
    pub fn join(&self, mut delete: impl FnMut(u32) -> Result<()>) -> Result<File> {
        let turn = self.turn()?;
        for process in self.processes()? {
            if self.attempt(|| Ok(open(&self.file(process, ALIVE))?.try_lock().is_ok()))? {
                delete(process)?;
                self.attempt(|| std::fs::remove_file(self.file(process, SIZE)))?;
                self.attempt(|| std::fs::remove_file(self.file(process, ALIVE)))?;
            }
        }
        turn.record(0)?;
        self.attempt(|| {
            let alive = open(&self.file(std::process::id(), ALIVE))?;
            alive.lock().map(|()| alive)
        })
    }

    /// The processes that may have a filter on the server.
    pub fn processes(&self) -> Result<Vec<u32>> {
        self.attempt(|| self.list())
    }

    fn list(&self) -> io::Result<Vec<u32>> {
        let mut processes = Vec::new();
        for entry in std::fs::read_dir(&self.folder)? {
            let name = entry?.file_name();
            if let Some((process, SIZE)) = name.to_string_lossy().split_once('.') {
                processes.extend(process.parse::<u32>());
            }
        }
        Ok(processes)
    }

    fn file(&self, process: u32, extension: &str) -> PathBuf {
        self.folder.join(format!("{process}.{extension}"))
    }

    fn attempt<T>(&self, work: impl FnOnce() -> io::Result<T>) -> Result<T> {
        work().map_err(|cause| Error::file(&self.folder, cause))
    }
}

fn open(path: &std::path::Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}
