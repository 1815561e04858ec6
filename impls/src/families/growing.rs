//! A Bloom filter that adds a layer whenever the last is full.

use super::bits::Bits;
use crate::Entry;
use crate::black_box::can_build;
use bloomcheck_oracle::{Family, Filter, Params, Shared, Sizing};
use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(super) const ENTRIES: [Entry; 3] = [
    Entry::correct("growing-bloom", "each layer has twice the room of the last, and half its rate"),
    Entry::faulty(
        "growing-bloom-flat",
        "false-positives",
        "each layer has the whole rate, so their rates add up",
    ),
    Entry::faulty(
        "growing-bloom-racy",
        "lost-key/race",
        "grows a copy of its layers, and drops adds made meanwhile",
    ),
];
const FLAT: usize = 1;
const RACY: usize = 2;
const UNPOISONED: &str = "nothing panics with the lock";

pub(super) struct Growing<const KIND: usize> {
    params: Params,
    layers: RwLock<Vec<Bits>>,
    adds: AtomicUsize,
}

impl<const KIND: usize> Shared<str> for Growing<KIND> {
    fn add_shared(&self, key: &str) -> bool {
        let Params { capacity, rate, seed, .. } = self.params;
        let wanted = (self.adds.fetch_add(1, Relaxed) / capacity + 1).ilog2() as usize;
        let grow = |layers: &mut Vec<Bits>| {
            for layer in layers.len()..=wanted {
                layers.push(Bits::new(
                    capacity << layer,
                    if KIND == FLAT { rate } else { rate / (2 << layer) as f64 },
                ));
            }
        };
        if self.layers.read().expect(UNPOISONED).len() <= wanted {
            let copy = (KIND == RACY).then(|| self.layers.read().expect(UNPOISONED).clone());
            let mut layers = self.layers.write().expect(UNPOISONED);
            copy.into_iter()
                .for_each(|copy| layers.iter_mut().zip(copy).for_each(|(layer, old)| *layer = old));
            grow(&mut layers);
        }
        self.layers.read().expect(UNPOISONED)[wanted].set(xxh3_64_with_seed(key.as_bytes(), seed));
        true
    }

    fn has_shared(&self, key: &str) -> bool {
        let hash = xxh3_64_with_seed(key.as_bytes(), self.params.seed);
        self.layers.read().expect(UNPOISONED).iter().any(|layer| layer.has(hash))
    }
}

impl<const KIND: usize> Filter for Growing<KIND> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const FAMILY: Family = Family::InsertOnly;
    const GROWS: bool = true;

    fn new(params: &Params) -> Option<Self> {
        let (layers, adds) = Default::default();
        can_build(params.capacity, params.rate).then_some(Growing { params: *params, layers, adds })
    }

    fn add(&mut self, key: &str) -> bool {
        self.add_shared(key)
    }

    fn has(&mut self, key: &str) -> bool {
        self.has_shared(key)
    }

    fn name() -> String {
        ENTRIES[KIND].name.into()
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(
            self.layers
                .read()
                .expect(UNPOISONED)
                .iter()
                .map(|layer| layer.words.len() as u64 * 8)
                .sum(),
        )
    }

    fn as_shared(&self) -> Option<&dyn Shared<str>> {
        (KIND != FLAT).then_some(self)
    }
}
