//! Each rule of add, remove and has, at each place where it could be got wrong.
//!
//! Only the last counters of a case are stored, so each case ends in a state that tells its story.

use super::{Suite, add, has, remove};
use crate::spec::item_at;

/// A ring with room for items that meet in one counter only.
const ROOMY: (u64, u64) = (61, 3);
/// Its positions in that ring are 3, 4 and 5.
const ITEM: u64 = 3;
const PLACES: [(&str, u64); 3] = [("first", 3), ("middle", 4), ("last", 5)];

/// An item that shares this one position with `ITEM`.
fn touching(position: u64) -> u64 {
    item_at(position, 10, ROOMY.0)
}

impl Suite {
    pub(super) fn behaviours(&mut self) {
        self.basics();
        self.levels();
        self.one_zero();
        self.one_at_the_top();
        self.repeated_probes();
        self.neighbours();
    }

    fn basics(&mut self) {
        self.case("basic-new", "A new filter's counters are zero", ROOMY, []);
        let untouched = (0..8).flat_map(|item| [has(item), remove(item, 2), has(item)]);
        self.case("basic-empty", "Lookups and removes leave an empty filter so", (7, 3), untouched);
        let life = [has(ITEM), add(ITEM, 1), has(ITEM), remove(ITEM, 2), has(ITEM), add(ITEM, 1)];
        self.case("basic-life", "An item is added, found, removed and added again", ROOMY, life);
        let lookups = (0..20).flat_map(|other| [has(ITEM), has(other)]);
        let steps = [add(ITEM, 1)].into_iter().chain(lookups);
        self.case("basic-lookups", "Lookups change no counter", ROOMY, steps);
        let covered = PLACES.map(|(_, position)| add(touching(position), 1));
        let steps = [has(ITEM), remove(ITEM, 1), has(touching(4)), remove(touching(4), 1)];
        let about = "An item that was never added, but whose counters are set, can be removed";
        self.case("basic-false-positive", about, ROOMY, covered.into_iter().chain(steps));
    }

    /// Each level gets two items side by side, for counters that are packed in pairs.
    fn levels(&mut self) {
        let top = self.top;
        let mut levels: Vec<u32> = (1..=17).collect();
        levels.extend([top / 2, top / 2 + 1, top - 1, top, top + 1, 2 * top + 2]);
        levels.retain(|&level| level > 0 && (top < super::LONGEST / 32 || level <= 17));
        levels.sort_unstable();
        levels.dedup();
        for k in [1, 3] {
            let m = 2 * levels.len() as u64 * k;
            let items = || (0..).step_by(k as usize).zip(levels.iter().flat_map(|&n| [n, n]));
            let raised = || items().map(|(item, level)| add(item, level));
            let about = "Adds take counters to each level, and past the top";
            let steps = raised().chain(items().map(|(item, _)| has(item)));
            self.case(&format!("level-add-k{k}"), about, (m, k), steps);
            let steps = raised().chain(items().map(|(item, _)| remove(item, 1)));
            self.case(&format!("level-remove-k{k}"), "One remove at each level", (m, k), steps);
            let drained = items().flat_map(|(item, level)| [remove(item, level + 1), has(item)]);
            let about = "One more remove than there were adds, from each level";
            self.case(&format!("level-drain-k{k}"), about, (m, k), raised().chain(drained));
        }
    }

    fn one_zero(&mut self) {
        for (others, level) in [("set", 2), ("full", self.top)] {
            for (place, zero) in PLACES {
                let set = PLACES.into_iter().filter(|&(_, position)| position != zero);
                let set = set.map(|(_, position)| add(touching(position), level));
                let about = format!(
                    "A lookup and a remove where the {place} position is zero and the rest are {others}"
                );
                let steps = set.chain([has(ITEM), remove(ITEM, 1)]);
                self.case(&format!("zero-{place}-{others}"), &about, ROOMY, steps);
            }
        }
    }

    fn one_at_the_top(&mut self) {
        for (place, position) in PLACES {
            let filled = add(touching(position), self.top);
            let about = format!("An add where only the {place} position is at the top");
            let steps = [filled.clone(), add(ITEM, 1), has(ITEM)];
            self.case(&format!("top-{place}-add"), &about, ROOMY, steps);
            let about = format!("A remove where only the {place} position is at the top");
            let steps = [add(ITEM, 2), filled, remove(ITEM, 1), has(ITEM)];
            self.case(&format!("top-{place}-remove"), &about, ROOMY, steps);
        }
    }

    fn repeated_probes(&mut self) {
        for (m, k, cycle) in [(14, 4, 2), (12, 4, 3), (20, 9, 4)] {
            let item = item_at(1, m / cycle, m);
            let singly = (0..cycle).map(|lap| add(1 + lap * m / cycle, 1));
            let cases = [
                ("add", "is added", vec![add(item, 1), has(item)]),
                ("remove", "is removed", vec![add(item, 3), remove(item, 1), has(item)]),
                ("top", "nears the top", vec![add(item, self.top / 2 + 1), remove(item, 1)]),
                ("low", "is removed from low counters", singly.chain([remove(item, 1)]).collect()),
            ];
            for (name, what, steps) in cases {
                let about = format!("An item with {k} probes on {cycle} counters {what}");
                self.case(&format!("repeat-{cycle}-{name}"), &about, (m, k), steps);
            }
        }
    }

    /// 35 counters reach past two words of 64 bits, and end in half a byte.
    fn neighbours(&mut self) {
        let (m, top) = (35, self.top);
        for (parity, first) in [("even", 0), ("odd", 1)] {
            let own = || (first..m).step_by(2);
            let beside = || (1 - first..m).step_by(2).map(|item| add(item, 1 + item as u32 % 3));
            let about = format!("Counters at {parity} indexes overflow beside others in use");
            let steps = beside().chain(own().flat_map(|item| [add(item, top + 2), has(item)]));
            self.case(&format!("neighbour-{parity}-overflow"), &about, (m, 1), steps);
            let about = format!("Counters at {parity} indexes run empty beside others in use");
            let steps = beside().chain(own().flat_map(|item| [add(item, 2), remove(item, 3)]));
            self.case(&format!("neighbour-{parity}-underflow"), &about, (m, 1), steps);
        }
    }
}
