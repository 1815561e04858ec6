//! Drives a Rust filter in this process.

mod growth;
mod hello;
mod optional;
mod threads;

pub(super) use hello::hello;

use super::{Driver, See, Shown, Stop, Watch, panics};
use crate::spec::{Bulk, Key, Op, Outcome, Setup, Size, Step, Verb};
use bloomcheck_oracle::{Filter, Key as FilterKey, Params};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub(super) struct Local<F> {
    /// The filter in use, what it was built from, and its number.
    filter: Option<F>,
    params: Params,
    number: u8,
    others: BTreeMap<u8, (F, Params)>,
    /// That of the case.
    setup: Setup,
    ops_run: u64,
    /// False in an adapter, whose memory is watched from outside.
    watches_growth: bool,
    /// These three are kept only to be used again.
    counters: Vec<u32>,
    numbers: Vec<usize>,
    key_text: String,
}

/// Keys are made this many at a time, off the clock.
const TIMED_KEYS: u64 = 1024;
const OPENED: &str = "an op came before `new`";

impl<F: Filter> Local<F> {
    pub fn new() -> Local<F> {
        Local {
            filter: None,
            params: Params::default(),
            number: 0,
            others: BTreeMap::new(),
            setup: Setup::black_box(Size::Capacity { capacity: 1 }, 0),
            ops_run: 0,
            watches_growth: true,
            counters: Vec::new(),
            numbers: Vec::new(),
            key_text: String::new(),
        }
    }

    pub fn in_an_adapter() -> Local<F> {
        Local { watches_growth: false, ..Local::new() }
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Stop> {
        panics::catch(|| work(self)).map_err(Stop::Halt)
    }

    /// Replaces the filter in use, and leaves the others. False if the type declines the params.
    fn make(&mut self, params: Params) -> bool {
        drop(self.filter.take());
        (self.filter, self.params) = (F::new(&params), params);
        self.filter.is_some()
    }

    /// The protocol's `new`.
    pub fn renew(&mut self, setup: &Setup) -> Result<bool, Stop> {
        self.guarded(|local| local.make(setup.params()))
    }

    /// What the op gives besides its result is left in `numbers`.
    #[inline]
    fn apply(&mut self, op: &Op) -> Outcome {
        let (filter, scratch) = (self.filter.as_mut(), &mut self.key_text);
        match op {
            Op::Add(key) => Outcome::of_add(filter.expect(OPENED).add(lend(key, scratch))),
            Op::Remove(key) => Outcome::of_remove(filter.expect(OPENED).remove(lend(key, scratch))),
            Op::Has(key) => Outcome::of_has(filter.expect(OPENED).has(lend(key, scratch))),
            _ => {
                self.optional(op).unwrap_or_else(|| panic!("`{}` returned None", op.verb().name()))
            }
        }
    }
}

fn lend<'a, K: FilterKey + ?Sized>(key: &'a Key, scratch: &'a mut String) -> &'a K {
    match key {
        Key::Item(item) => K::from_item(item, scratch),
        Key::Text(text) => K::from_text(text).expect("this filter takes integer items only"),
        Key::Binary(bytes) => K::from_bytes(bytes).expect("this filter does not take bytes"),
    }
}

/// Lends all of the keys at once.
fn lend_all<'a, K: FilterKey + ?Sized>(
    keys: impl IntoIterator<Item = &'a Key>,
    scratch: &'a mut [String],
) -> Vec<&'a K> {
    keys.into_iter().zip(scratch).map(|(key, scratch)| lend(key, scratch)).collect()
}

impl<F: Filter> Driver for Local<F> {
    fn open(&mut self, setup: &Setup) -> Result<bool, Stop> {
        (self.setup, self.number, self.ops_run) = (*setup, 0, 0);
        self.guarded(|local| {
            local.others.clear();
            local.make(setup.params())
        })
    }

    fn run(&mut self, steps: &[Step], watch: Watch, see: &mut See) -> Result<(), Stop> {
        self.guarded(|local| {
            for (index, step) in steps.iter().enumerate() {
                for _ in 0..step.times {
                    let outcome = local.apply(&step.op);
                    if F::GROWS && local.watches_growth && matches!(step.op, Op::Add(_)) {
                        local.check_growth()?;
                    }
                    local.ops_run += 1;
                    let verdict = if matches!(watch, Watch::Never) {
                        let has_numbers = step.op.key().is_none() && !local.numbers.is_empty();
                        see(
                            index,
                            outcome,
                            if has_numbers {
                                Shown::Numbers(&local.numbers)
                            } else {
                                Shown::Nothing
                            },
                        )
                    } else if watch.sweeps_after(local.ops_run) {
                        local.counters.resize(local.params.m, 0);
                        local.filter.as_ref().expect(OPENED).copy_counters(&mut local.counters);
                        see(index, outcome, Shown::Counters(&local.counters))
                    } else {
                        let filter = local.filter.as_ref().expect(OPENED);
                        see(index, outcome, Shown::EachCounter(&|index| filter.counter(index)))
                    };
                    if verdict.is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        })?
    }

    fn read(&mut self, ops: &[Op]) -> Result<Vec<Vec<usize>>, Stop> {
        self.guarded(|local| {
            let numbers = |op| {
                local.apply(op);
                std::mem::take(&mut local.numbers)
            };
            ops.iter().map(numbers).collect()
        })
    }

    fn save(&mut self) -> Result<Arc<[u8]>, Stop> {
        self.guarded(|local| {
            local.filter.as_ref().expect(OPENED).save_bytes().expect("`save` returned None").into()
        })
    }

    fn together(&mut self, threads: &[&[Step]]) -> Result<Vec<Vec<Outcome>>, Stop> {
        let ended = self.guarded(|local| {
            let filter = local.filter.as_ref().expect(OPENED).as_shared();
            threads::run(filter.expect("`as_shared` returned None"), threads)
        });
        ended?.map_err(Stop::Halt)
    }

    fn bulk(&mut self, bulk: Bulk) -> Result<(u64, u64), Stop> {
        self.guarded(|local| {
            let (filter, mut all) = (local.filter.as_mut().expect(OPENED), bulk.keys());
            let part = if bulk.verb == Verb::Build { bulk.count } else { TIMED_KEYS } as usize;
            let (mut scratch, mut done, mut nanoseconds) = (vec![String::new(); part], 0, 0);
            while let keys @ [_, ..] = &Vec::from_iter(all.by_ref().take(part))[..] {
                let (keys, start) = (lend_all(keys, &mut scratch), Instant::now());
                let each = keys.iter();
                let count = match bulk.verb {
                    Verb::Add => each.take_while(|key| filter.add(key)).count(),
                    Verb::Remove => each.fold(0, |count, key| (filter.remove(key), count + 1).1),
                    Verb::Has => each.filter(|key| filter.has(key)).count(),
                    _ => usize::from(filter.build_from(&keys)) * keys.len(),
                };
                (done, nanoseconds) =
                    (done + count as u64, nanoseconds + start.elapsed().as_nanos() as u64);
                if bulk.verb == Verb::Add && count < keys.len() {
                    break;
                }
            }
            (done, nanoseconds)
        })
    }
}
