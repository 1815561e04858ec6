//! Drives a Rust filter in this process.

use super::hello::{Keys, PROTOCOL};
use super::{Counters, Driver, Extra, Halt, Hello, See, Stop, Watch, panics};
use crate::case::{Key, MAX_M, Op, Outcome, Setup, Size, Step};
use bloomcheck_oracle::{Filter, Key as FilterKey, Params, Sizing};

pub(super) struct Local<F> {
    filter: Option<F>,
    params: Params,
    ops_run: u64,
    counters: Vec<u32>,
    key_text: String,
}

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

#[inline]
fn apply<F: Filter>(filter: &mut F, op: &Op, params: &Params, scratch: &mut String) -> Outcome {
    match op {
        Op::Add(key) if filter.add(lend(key, scratch)) => Outcome::Added,
        Op::Add(_) => Outcome::Refused,
        Op::Remove(key) => Outcome::of_remove(filter.remove(lend(key, scratch))),
        Op::Has(key) => Outcome::of_has(filter.has(lend(key, scratch))),
        Op::Reload => {
            *filter = filter.reload().expect("`reload` returned None");
            Outcome::Done
        }
        Op::Compact => filter.compact().map(|()| Outcome::Done).expect("`compact` returned None"),
        Op::Merge(keys) => {
            let mut other = F::new(params).expect("`new` declined a size that it took before");
            let filled = keys.iter().all(|key| other.add(lend(key, scratch)));
            let merged = filled && filter.merge(other).expect("`merge` returned None");
            if merged { Outcome::Done } else { Outcome::Refused }
        }
    }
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

    fn counters(&mut self) -> Result<Vec<u32>, Stop> {
        self.guarded(|local| {
            let mut counters = Vec::new();
            copy_counters(local.filter.as_ref().expect(OPENED), &local.params, &mut counters);
            counters
        })
    }

    fn probes(&mut self, keys: &[&Key]) -> Result<Vec<Vec<usize>>, Stop> {
        self.guarded(|Local { filter, key_text, .. }| {
            let filter = filter.as_ref().expect(OPENED);
            keys.iter()
                .map(|key| filter.probes(lend(key, key_text)).expect("`probes` returned None"))
                .collect()
        })
    }

    fn count(&mut self) -> Result<u64, Stop> {
        self.guarded(|local| {
            local.filter.as_ref().expect(OPENED).count().expect("`count` returned None")
        })
    }
}

/// Which optional methods the type has is found by calling each on an empty filter.
pub(super) fn hello<F: Filter>() -> Hello {
    let build = |params: &Params| panics::catch(|| F::new(params)).ok().flatten();
    let params = trial_params(F::SIZING).find(|params| build(params).is_some());
    let answers = |op: &Extra| {
        let Some(params) = &params else { return false };
        let Some(mut filter) = build(params) else { return false };
        let answered: Result<bool, Halt> = panics::catch(move || match op {
            Extra::Counters => filter.counter(0).is_some(),
            Extra::Positions => filter.probes(lend(&Key::Item(0), &mut String::new())).is_some(),
            Extra::Len => filter.count().is_some(),
            Extra::Reload => filter.reload().is_some(),
            Extra::Compact => filter.compact().is_some(),
            Extra::Merge => F::new(params).and_then(|other| filter.merge(other)).is_some(),
        });
        // The default methods never panic.
        answered.unwrap_or(true)
    };
    let all = [
        Extra::Counters,
        Extra::Positions,
        Extra::Len,
        Extra::Reload,
        Extra::Compact,
        Extra::Merge,
    ];
    Hello {
        protocol: PROTOCOL,
        name: F::name(),
        sizing: F::SIZING,
        keys: if takes_text::<F::Key>() { Keys::Text } else { Keys::Integer },
        duplicates: F::DUPLICATES,
        remove_absent: F::REMOVE_ABSENT,
        ops: all.into_iter().filter(answers).collect(),
        unknown: Default::default(),
    }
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
    let policies = crate::generate::policies().map(|policy| Setup::of_shape(64, 2, policy));
    let setups = sizes
        .map(|size| Setup::black_box(size, 0))
        .chain(policies.filter(move |_| sizing == Sizing::Shape));
    setups.map(Setup::params)
}
