//! The safe cuckoo filter behind a lock, and one that lets go of the lock too soon.

use super::cuckoo::{Cuckoo, FREE};
use super::cuckoo_variants::Safe;
use crate::{Entry, Visitor};
use bloomcheck_oracle::{Filter, Params, Shared, Sizing};
use std::sync::{Mutex, MutexGuard};

const ENTRIES: [Entry; 2] = [
    Entry::correct("cuckoo-mutex", "a cuckoo filter behind one lock"),
    Entry::faulty(
        "cuckoo-racy-eviction",
        "lost-key/race",
        "an evicted entry is out of the table while lookups run",
    ),
];

pub(crate) fn catalogue(visitor: &mut impl Visitor) {
    visitor.black_box::<Locked<false>>(ENTRIES[0]);
    visitor.black_box::<Locked<true>>(ENTRIES[1]);
}

struct Locked<const HIDES_AN_ENTRY: bool> {
    filter: Mutex<Cuckoo<Safe>>,
    /// Writers take this first, and lookups never do.
    writer: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics with the lock")
}

impl<const HIDES_AN_ENTRY: bool> Shared<str> for Locked<HIDES_AN_ENTRY> {
    fn add_shared(&self, key: &str) -> bool {
        let (_writer, mut filter) = (lock(&self.writer), lock(&self.filter));
        let bucket = filter.tag(key).bucket * filter.table.slots.len() / filter.table.buckets();
        if HIDES_AN_ENTRY && !filter.table.slots[bucket..][..4].contains(&FREE) {
            let evicted = std::mem::replace(&mut filter.table.slots[bucket], FREE);
            drop(filter);
            filter = lock(&self.filter);
            filter.table.slots[bucket] = evicted;
        }
        filter.add(key)
    }

    fn remove_shared(&self, key: &str) -> Option<bool> {
        let _writer = lock(&self.writer);
        lock(&self.filter).remove(key)
    }

    fn has_shared(&self, key: &str) -> bool {
        lock(&self.filter).has(key)
    }
}

impl<const HIDES_AN_ENTRY: bool> Filter for Locked<HIDES_AN_ENTRY> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn new(params: &Params) -> Option<Self> {
        Some(Locked { filter: Mutex::new(Cuckoo::new(params)?), writer: Mutex::new(()) })
    }

    fn add(&mut self, key: &str) -> bool {
        self.add_shared(key)
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.remove_shared(key)
    }

    fn has(&mut self, key: &str) -> bool {
        self.has_shared(key)
    }

    fn name() -> String {
        ENTRIES[usize::from(HIDES_AN_ENTRY)].name.into()
    }

    fn as_shared(&self) -> Option<&dyn Shared<str>> {
        Some(self)
    }
}
