//! Sizes, items and lengths at which an index, a buffer or a tally may be too narrow.

use super::{Suite, add, has, remove};
use crate::spec::item_at;

impl Suite {
    pub(super) fn boundaries(&mut self) {
        self.every_item();
        self.counter_counts();
        self.probe_counts();
        self.large_items();
        self.long_lives();
    }

    fn every_item(&mut self) {
        for (m, k) in [(2, 2), (3, 2), (4, 3), (5, 7), (6, 4), (7, 3)] {
            let period = m * (m - 1);
            let visit = |x| [add(x, 1), has(x + period), has(x + 1), has(x + m), remove(x, 1)];
            let steps = (0..period).flat_map(visit).chain([add(period - 1, 1), add(m, 2)]);
            let about = "Every start and stride of a small shape, beside items that are alike";
            self.case(&format!("every-item-m{m}-k{k}"), about, (m, k), steps);
        }
    }

    fn counter_counts(&mut self) {
        for m in [3, 15, 16, 17, 63, 64, 65, 255, 256, 257, 65_535, 65_536, 65_537, 1_000_003] {
            let items = [0, m - 1, item_at(m - 1, m - 1, m), item_at(m / 2, m / 2, m)];
            let added = (2..).zip(items).flat_map(|(times, item)| [has(item), add(item, times)]);
            let removed = items.into_iter().flat_map(|item| [remove(item, 1), has(item)]);
            let about = "The first and last counters, the longest stride, and probes that wrap";
            self.case(&format!("size-m{m}"), about, (m, 4), added.chain(removed));
        }
    }

    fn probe_counts(&mut self) {
        for k in [8, 9, 16, 17, 33, 65, 255, 256] {
            let wide = item_at(7, 200, 263);
            let steps = [add(0, 2), has(0), has(1), remove(1, 1), add(wide, 2), remove(wide, 1)];
            let about = "Each of many probes counts, down to a last one that is zero";
            self.case(&format!("size-k{k}"), about, (263, k), steps);
        }
    }

    fn large_items(&mut self) {
        for bits in [16, 24, 31, 32, 53, 63, 64] {
            let below = u64::MAX >> (64 - bits);
            let items = [below, below.wrapping_add(1), below.wrapping_add(2), below - 1];
            let visit = |(times, item)| [has(item), add(item, times), remove(item, 1), has(item)];
            let about = format!("Items around 2^{bits} keep all of their bits");
            let steps = (2..).zip(items).flat_map(visit);
            self.case(&format!("item-{bits}-bits"), &about, (1009, 3), steps);
        }
    }

    fn long_lives(&mut self) {
        let steps = [add(1, 1), add(7, 65_535), has(1), add(7, 1), remove(7, 65_536), has(1)];
        let about = "An item outlasts 65,536 adds and removes of another";
        self.case("long-tally", about, (13, 2), steps);
        let item = |number: u64| number * 7919;
        let slide = |n| [add(item(n + 8), 1), remove(item(n), 1), has(item(n + 1))];
        let steps = (0..8).map(|n| add(item(n), 1)).chain((0..300).flat_map(slide));
        self.case("long-window", "A window of 8 items slides over 300", (64, 3), steps);
    }
}
