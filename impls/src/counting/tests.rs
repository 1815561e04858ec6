use super::{correct::Correct, sparse::Sparse, word_at_a_time::WordAtATime};
use crate::{Entry, Visitor};
use Op::{Add, Has, Remove};
use bloomcheck_oracle::{Filter, Oracle, Overflow, Params, Policy, Removal, Repeats, contract};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Copy, Debug)]
enum Op {
    Add(u64),
    Remove(u64),
    Has(u64),
}

/// The index of the first op at which the filter parts from the oracle, and how.
type Parting = Option<(usize, &'static str)>;

fn run<F: Filter<Key = u64>>(params: &Params, ops: &[Op]) -> Parting {
    let mut filter = F::new(params).expect("the filter takes these params");
    let mut oracle = Oracle::new(params.m, params.policy);
    let mut counters = vec![u32::MAX; params.m];
    for (index, &op) in ops.iter().enumerate() {
        let (Add(item) | Remove(item) | Has(item)) = op;
        let positions = oracle.positions(&contract::probes(item, params.m, params.k));
        let agrees = catch_unwind(AssertUnwindSafe(|| match op {
            Add(_) => {
                oracle.add(&positions);
                filter.add(&item)
            }
            Remove(_) => filter.remove(&item) == Some(oracle.remove(&positions)),
            Has(_) => filter.has(&item) == oracle.has(&positions),
        }));
        let Ok(agrees) = agrees else { return Some((index, "crash")) };
        filter.copy_counters(&mut counters);
        assert!((0..params.m).all(|p| filter.counter(p) == Some(counters[p])));
        assert_eq!(filter.counter(params.m), None);
        if !agrees || counters != oracle.counters() {
            return Some((index, "divergence"));
        }
    }
    None
}

/// Bursts on a few items, so that counters are shared, saturate and drain.
fn random_case(rng: &mut Rng) -> (Params, Vec<Op>) {
    let scale = rng.choice([4, 20, 256]).unwrap();
    let params = Params::shape(rng.usize(2..=scale), rng.usize(1..=scale));
    let items: Vec<u64> = (0..5).map(|_| rng.u64(..) >> rng.u32(..64)).chain([u64::MAX]).collect();
    let ops = (0..20).flat_map(|_| {
        let op = rng.choice([Add, Remove, Has]).unwrap()(*rng.choice(&items).unwrap());
        vec![op; rng.choice([1, 1, 2, 17]).unwrap()]
    });
    (params, ops.collect())
}

fn assert_follows<F: Filter<Key = u64>>(policy: Policy, cases: u64) {
    for seed in 0..cases {
        let (mut params, ops) = random_case(&mut Rng::with_seed(seed));
        params.policy = policy;
        assert_eq!(run::<F>(&params, &ops), None, "{params:?} {ops:?}");
    }
}

#[test]
fn the_correct_filters_follow_the_contract() {
    assert_follows::<Correct>(Policy::CONTRACT, 300);
    assert_follows::<WordAtATime>(Policy::CONTRACT, 300);
    assert_follows::<Sparse>(Policy::CONTRACT, 300);
}

#[test]
fn sparse_follows_every_policy() {
    for bits in [1, 2, 4, 32] {
        for overflow in [Overflow::Sticky, Overflow::Decrement, Overflow::Wrap] {
            for repeats in [Repeats::Once, Repeats::Each] {
                for removal in [Removal::Atomic, Removal::Partial, Removal::Blind] {
                    let policy = Policy::CONTRACT.with_bits(bits).with_overflow(overflow);
                    assert_follows::<Sparse>(
                        policy.with_repeats(repeats).with_removal(removal),
                        15,
                    );
                }
            }
        }
    }
}

#[test]
fn the_packed_filters_decline_other_policies() {
    let mut params = Params::shape(8, 2);
    params.policy = Policy::TEXTBOOK;
    assert!(Correct::new(&params).is_none());
    assert!(WordAtATime::new(&params).is_none());
}

struct Runner(Entry, fn(&Params, &[Op]) -> Parting);

impl Visitor for Vec<Runner> {
    fn counting<F: Filter<Key = u64>>(&mut self, entry: Entry) {
        assert_eq!(F::name(), entry.name);
        self.push(Runner(entry, run::<F>));
    }

    fn black_box<F>(&mut self, _: Entry) {}
}

fn faulty() -> Vec<Runner> {
    let mut runners: Vec<Runner> = Vec::new();
    super::catalogue(&mut runners);
    runners.retain(|runner| runner.0.fault.is_some());
    runners
}

/// `m`, `k`, and ops whose last one shows the fault.
fn witness(name: &str) -> (usize, usize, Vec<Op>) {
    let after = |adds, last: &[Op]| [&vec![Add(0); adds], last].concat();
    match name {
        "non-atomic-remove" => (3, 2, after(1, &[Remove(1)])),
        "double-counted-positions" => (2, 3, after(1, &[])),
        "non-sticky-saturation" => (2, 1, after(15, &[Remove(0)])),
        "wrapping-add" | "carry-into-neighbour" | "panicking-add" => (2, 1, after(16, &[])),
        "aborted-add" => (3, 2, after(15, &[Add(1)])),
        "early-saturation" => (2, 1, after(15, &[])),
        "skipped-add" => (2, 1, after(2, &[])),
        "blind-remove" => (2, 1, vec![Remove(0)]),
        "stray-write" => (2, 1, after(1, &[Add(1), Remove(1)])),
        "zeroing-remove" => (2, 1, after(2, &[Remove(0)])),
        "remove-counts-repeats" => (2, 3, after(2, &[Remove(0)])),
        "zero-stride" => (2, 2, after(1, &[])),
        "shifted-lookup" => (2, 1, after(1, &[Has(0)])),
        "narrow-index" => (65_537, 1, vec![Add(65_535), Add(65_536)]),
        "capped-probes" => (17, 17, after(1, &[])),
        "truncated-item" => (3, 1, vec![Add((1 << 32) - 1), Add(1 << 32)]),
        "stuck-last-counter" => (2, 1, after(1, &[Remove(0), Add(1), Remove(1)])),
        "wrapping-tally" => (2, 1, after(256, &[Has(0)])),
        "stale-cache" => (2, 1, after(1, &[Has(0), Remove(0), Has(0)])),
        _ => panic!("{name} has no witness"),
    }
}

#[test]
fn each_fault_shows_at_the_last_op_of_its_witness() {
    for Runner(entry, run) in faulty() {
        let (m, k, ops) = witness(entry.name);
        let expected = (ops.len() - 1, entry.fault.unwrap());
        assert_eq!(run(&Params::shape(m, k), &ops), Some(expected), "{}", entry.name);
    }
}

#[test]
fn each_fault_shows_only_as_its_own_kind() {
    for Runner(entry, run) in faulty() {
        for seed in 0..100 {
            let (params, ops) = random_case(&mut Rng::with_seed(seed));
            if let Some((_, kind)) = run(&params, &ops) {
                assert_eq!(Some(kind), entry.fault, "{} {params:?} {ops:?}", entry.name);
            }
        }
    }
}

#[test]
fn the_named_faults_each_follow_a_policy() {
    let policies = [
        Policy::CONTRACT.with_removal(Removal::Partial),
        Policy::CONTRACT.with_repeats(Repeats::Each),
        Policy::CONTRACT.with_overflow(Overflow::Decrement),
    ];
    for (Runner(entry, run), policy) in faulty().into_iter().zip(policies) {
        for seed in 0..100 {
            let (mut params, ops) = random_case(&mut Rng::with_seed(seed));
            params.policy = policy;
            assert_eq!(run(&params, &ops), None, "{} {params:?} {ops:?}", entry.name);
        }
    }
}
