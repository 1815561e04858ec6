//! The shortest case for each built-in fault, under the contract.

use super::{Suite, add, has, remove};
use crate::subject::builtins;

impl Suite {
    pub(super) fn faults(&mut self) {
        let top = self.top;
        let shortest = [
            ("non-atomic-remove", (3, 2), vec![add(0, 1), remove(1, 1)]),
            ("double-counted-positions", (2, 3), vec![add(0, 1)]),
            ("non-sticky-saturation", (2, 1), vec![add(0, top), remove(0, 1)]),
            ("wrapping-add", (2, 1), vec![add(0, top + 1)]),
            ("aborted-add", (3, 2), vec![add(0, top / 2), add(1, top / 2 + 2)]),
            ("carry-into-neighbour", (2, 1), vec![add(0, top + 1)]),
            ("early-saturation", (2, 1), vec![add(0, top)]),
            ("panicking-add", (2, 1), vec![add(0, top + 1)]),
            ("skipped-add", (2, 1), vec![add(0, 2)]),
            ("blind-remove", (2, 1), vec![remove(0, 1)]),
            ("stray-write", (2, 1), vec![add(0, 1), add(1, 1), remove(1, 1)]),
            ("zeroing-remove", (2, 1), vec![add(0, 2), remove(0, 1)]),
            ("remove-counts-repeats", (2, 3), vec![add(0, 2), remove(0, 1)]),
            ("zero-stride", (2, 2), vec![add(0, 1)]),
            ("shifted-lookup", (2, 1), vec![add(0, 1), has(0)]),
            ("narrow-index", (65_537, 1), vec![add(65_536, 1)]),
            ("capped-probes", (17, 17), vec![add(0, 1)]),
            ("truncated-item", (3, 1), vec![add(1 << 32, 1)]),
            ("stuck-last-counter", (2, 1), vec![add(1, 1), remove(1, 1)]),
            ("wrapping-tally", (2, 1), vec![add(0, 256), has(0)]),
            ("stale-cache", (2, 1), vec![add(0, 1), has(0), remove(0, 1), has(0)]),
        ];
        for (name, shape, steps) in shortest {
            let fault = builtins::named(name).expect("it is in the catalogue").entry.about;
            let about = format!("Tells this behaviour from the contract's: {fault}");
            self.case(&format!("fault-{name}"), &about, shape, steps);
        }
    }
}
