//! Drives a Rust filter in this process.

mod threads;

use super::{Counters, Driver, See, Stop, Watch, panics};
use crate::spec::{
    Bulk, Hello, Key, KeyType, MAX_M, Op, Outcome, Setup, Size, Step, Takes, Verb, policies,
};
use bloomcheck_oracle::{Family, Filter, Key as FilterKey, Params, Sizing};
use std::sync::Arc;
use std::time::Instant;

pub(super) struct Local<F> {
    filter: Option<F>,
    params: Params,
    ops_run: u64,
    counters: Vec<u32>,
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
            ops_run: 0,
            counters: Vec::new(),
            key_text: String::new(),
        }
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Stop> {
        panics::catch(|| work(self)).map_err(Stop::Halt)
    }
}

fn lend<'a, K: FilterKey + ?Sized>(key: &'a Key, scratch: &'a mut String) -> &'a K {
    match key {
        Key::Item(item) => K::from_item(item, scratch),
        Key::Text(text) => K::from_text(text).expect("this filter takes integer items only"),
    }
}

/// Lends all of the keys at once.
fn lend_all<'a, K: FilterKey + ?Sized>(
    keys: impl IntoIterator<Item = &'a Key>,
    scratch: &'a mut [String],
) -> Vec<&'a K> {
    keys.into_iter().zip(scratch).map(|(key, scratch)| lend(key, scratch)).collect()
}

#[inline]
fn apply<F: Filter>(filter: &mut F, op: &Op, params: &Params, scratch: &mut String) -> Outcome {
    match op {
        Op::Add(key) => Outcome::of_add(filter.add(lend(key, scratch))),
        Op::Remove(key) => Outcome::of_remove(filter.remove(lend(key, scratch))),
        Op::Has(key) => Outcome::of_has(filter.has(lend(key, scratch))),
        _ => call_declared(filter, op, params).0,
    }
}

/// The result of an optional op, and the numbers that it gives. `None` if the type lacks it.
fn call<F: Filter>(filter: &mut F, op: &Op, params: &Params) -> Option<(Outcome, Vec<usize>)> {
    let (scratch, mut numbers) = (&mut String::new(), Vec::new());
    match op.verb() {
        Verb::Reload => *filter = filter.reload()?,
        Verb::Compact => filter.compact()?,
        Verb::Merge => {
            let mut other = F::new(params).expect("`new` declined a size that it took before");
            let filled = op.keys().iter().all(|key| other.add(lend(key, scratch)));
            if !(filled && filter.merge(other)?) {
                return Some((Outcome::Refused, numbers));
            }
        }
        Verb::Len => numbers.push(filter.count()? as usize),
        Verb::Counters => {
            let mut counters = Vec::new();
            filter.counter(0).map(|_| copy_counters(filter, params, &mut counters))?;
            numbers.extend(counters.into_iter().map(|counter| counter as usize));
        }
        Verb::Positions => numbers = filter.probes(lend(&op.keys()[0], scratch))?,
        Verb::Clear => filter.clear_keys()?,
        Verb::Build => {
            if !filter.build_from(&lend_all(op.keys(), &mut vec![String::new(); op.keys().len()])) {
                return Some((Outcome::Refused, numbers));
            }
        }
        Verb::Bytes => numbers.push(filter.memory_bytes()? as usize),
        Verb::Save | Verb::Load => {
            let bytes = if let Op::Load(saved) = op {
                saved.bytes.clone()
            } else {
                filter.save_bytes()?.into()
            };
            let Some(loaded) = F::load_bytes(params, &bytes) else {
                return Some((Outcome::Refused, numbers));
            };
            *filter = loaded;
        }
        Verb::Parallel => _ = filter.as_shared()?,
        _ => return None,
    }
    Some((Outcome::Done, numbers))
}

fn call_declared<F: Filter>(filter: &mut F, op: &Op, params: &Params) -> (Outcome, Vec<usize>) {
    call(filter, op, params).unwrap_or_else(|| panic!("`{}` returned None", op.verb().name()))
}

#[inline]
fn copy_counters<F: Filter>(filter: &F, params: &Params, out: &mut Vec<u32>) {
    if out.is_empty() {
        let m = match F::SIZING {
            Sizing::Shape => params.m,
            _ => (0..MAX_M).take_while(|&index| filter.counter(index).is_some()).count(),
        };
        out.resize(m, 0);
    }
    filter.copy_counters(out);
}

impl<F: Filter> Driver for Local<F> {
    fn open(&mut self, setup: &Setup) -> Result<bool, Stop> {
        self.params = setup.params();
        self.ops_run = 0;
        self.counters.clear();
        self.guarded(|local| {
            drop(local.filter.take());
            local.filter = F::new(&local.params);
            local.filter.is_some()
        })
    }

    fn run(&mut self, steps: &[Step], watch: Watch, see: &mut See) -> Result<(), Stop> {
        self.guarded(|Local { filter, params, ops_run, counters, key_text }| {
            let filter = filter.as_mut().expect(OPENED);
            for (index, step) in steps.iter().enumerate() {
                for _ in 0..step.times {
                    let outcome = apply(filter, &step.op, params, key_text);
                    *ops_run += 1;
                    let verdict = if watch.sweeps_after(*ops_run) {
                        copy_counters(filter, params, counters);
                        see(index, outcome, Counters::All(counters))
                    } else if matches!(watch, Watch::Never) {
                        see(index, outcome, Counters::Unread)
                    } else {
                        see(index, outcome, Counters::Each(&|index| filter.counter(index)))
                    };
                    if verdict.is_break() {
                        return;
                    }
                }
            }
        })
    }

    fn read(&mut self, ops: &[Op]) -> Result<Vec<Vec<usize>>, Stop> {
        self.guarded(|Local { filter, params, .. }| {
            let filter = filter.as_mut().expect(OPENED);
            ops.iter().map(|op| call_declared(filter, op, params).1).collect()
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

/// Which optional methods the type has is found by calling each on an empty filter.
pub(super) fn hello<F: Filter>() -> Hello {
    let ops = optional_ops(F::SIZING, F::FAMILY, &|params, ops| {
        let mut filter = F::new(params)?;
        Some(ops.iter().all(|op| call(&mut filter, op, params).is_some()))
    });
    let mut hello = Hello::new(F::name(), F::SIZING, ops);
    (hello.family, hello.grows) = (F::FAMILY, F::GROWS);
    hello.keys = if takes_text::<F::Key>() { KeyType::Text } else { KeyType::Integer };
    (hello.duplicates, hello.remove_absent) = (F::DUPLICATES, F::REMOVE_ABSENT);
    hello
}

/// Whether a new filter has all of these ops. `None` if it declines the params.
type Answers<'a> = dyn Fn(&Params, &[Op]) -> Option<bool> + 'a;

fn optional_ops(sizing: Sizing, family: Family, answers: &Answers) -> Vec<Verb> {
    let is_taken =
        |params: &Params| panics::catch(|| answers(params, &[])).is_ok_and(|said| said.is_some());
    let Some(params) = trial_params(sizing).find(is_taken) else { return Vec::new() };
    let build = (family == Family::Static).then(|| {
        Op::new(Verb::Build, &Vec::from_iter((0..params.capacity as u64).map(Key::hashed)))
    });
    let has = |verb: &Verb| {
        let keys = if verb.row().takes == Takes::Key { &[Key::Item(0)][..] } else { &[] };
        let ops: Vec<_> = build.clone().into_iter().chain([Op::new(*verb, keys)]).collect();
        // The default methods never panic.
        panics::catch(|| answers(&params, &ops) == Some(true)).unwrap_or(true)
    };
    let declared =
        Verb::ALL.iter().copied().filter(|&verb| verb.fits_anywhere() || verb == Verb::Parallel);
    declared.filter(has).chain([Verb::Bulk]).collect()
}

fn takes_text<K: FilterKey + ?Sized>() -> bool {
    K::from_text("").is_some()
}

/// Sizes and policies, until one that the filter takes. Most take the first.
fn trial_params(sizing: Sizing) -> impl Iterator<Item = Params> {
    let round = (4..=26).map(|bits| 1 << bits).chain((2..=7).map(|digits| 10_usize.pow(digits)));
    let sizes = round.chain(2..=1024).flat_map(move |n| {
        (1..=16).map(move |k| match sizing {
            Sizing::Shape => Size::Shape { m: n, k },
            Sizing::Capacity => Size::Capacity { capacity: n },
            _ => Size::Rate { capacity: n, rate: 0.1_f64.powi(k as i32 % 4 + 1) },
        })
    });
    let policies = policies().map(|policy| Setup::of_shape(64, 2, policy));
    let setups = sizes
        .map(|size| Setup::black_box(size, 0))
        .chain(policies.filter(move |_| sizing == Sizing::Shape));
    setups.map(Setup::params)
}
