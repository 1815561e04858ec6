//! Random mixtures of ops, for what the systematic cases have not thought of.

use super::{Suite, add, has, remove};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const WALKS: u64 = 12;
const STEPS: usize = 120;

impl Suite {
    pub(super) fn walks(&mut self, seed: u64) {
        // XXH3's output is fixed by its specification. A random number crate's may change.
        let mut draws = 0_u64;
        let mut below = |bound: u64| {
            draws += 1;
            xxh3_64_with_seed(&draws.to_le_bytes(), seed) % bound
        };
        for walk in 1..=WALKS {
            let (m, k) = (2 + walk + below(4 * walk), 1 + below(6));
            let items: Vec<_> = (0..2 + walk).map(|_| below(1 << (5 * walk))).collect();
            let steps = (0..STEPS).map(|_| {
                let item = items[below(items.len() as u64) as usize];
                let most = if below(40) == 0 { self.top.min(1000) } else { 2 };
                let times = 1 + below(most.into()) as u32;
                match below(8) {
                    0..3 => add(item, times),
                    3..6 => remove(item, times + 1),
                    _ => has(item),
                }
            });
            let steps: Vec<_> = steps.collect();
            let about = format!("A random mixture of ops on {} items, seed {seed}", items.len());
            self.case(&format!("walk-{walk:02}"), &about, (m, k), steps);
        }
    }
}
