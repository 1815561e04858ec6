use super::{bloom::Bloom, bloom_variants, cuckoo::Cuckoo, cuckoo_variants};
use crate::{Entry, Visitor};
use bloomcheck_oracle::{Filter, Params};
use fastrand::Rng;

type SafeBloom = Bloom<bloom_variants::Safe>;
type SafeCuckoo = Cuckoo<cuckoo_variants::Safe>;
type StrictBloom = Bloom<bloom_variants::Strict>;

fn params(capacity: usize, rate: f64, seed: u64) -> Params {
    let mut params = Params::default();
    (params.capacity, params.rate, params.seed) = (capacity, rate, seed);
    params
}

fn build<F: Filter>(capacity: usize, rate: f64) -> F {
    F::new(&params(capacity, rate, 1)).unwrap()
}

fn keys(range: std::ops::Range<usize>) -> impl Iterator<Item = String> {
    range.map(|i| format!("k{i}"))
}

/// Offers this many keys, and returns those that the filter took.
fn fill(filter: &mut impl Filter<Key = str>, count: usize) -> Vec<String> {
    keys(0..count).filter(|key| filter.add(key)).collect()
}

fn lost_any(filter: &mut impl Filter<Key = str>, held: &[String]) -> bool {
    held.iter().any(|key| !filter.has(key))
}

/// Each witness is fair use, and says whether the filter failed it.
mod witness {
    use super::*;

    pub(super) fn overflow<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(100, 0.01);
        let copies = (0..256).filter(|_| filter.add("a")).count();
        (1..copies).for_each(|_| _ = filter.remove("a"));
        !filter.has("a")
    }

    pub(super) fn collision<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(4, 0.25);
        filter.add("a");
        let twin = keys(0..100_000).find(|key| filter.has(key)).unwrap();
        filter.add(&twin);
        filter.remove(&twin);
        !filter.has("a")
    }

    pub(super) fn refused_add<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(4, 0.01);
        let held = fill(&mut filter, 12);
        lost_any(&mut filter, &held)
    }

    pub(super) fn add<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(1000, 0.01);
        let held = fill(&mut filter, 1000);
        assert_eq!(held.len(), 1000);
        lost_any(&mut filter, &held)
    }

    pub(super) fn reload<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(1000, 0.1);
        let held = fill(&mut filter, 1000);
        lost_any(&mut filter.reload().unwrap(), &held)
    }

    pub(super) fn merge<F: Filter<Key = str>>() -> bool {
        let [mut filter, mut other] = [(); 2].map(|()| build::<F>(4, 0.01));
        assert!(filter.add("a") && other.add("a") && filter.merge(other).unwrap());
        filter.remove("a");
        !filter.has("a")
    }

    pub(super) fn compact<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(4, 0.01);
        assert!(filter.add("a") && filter.add("a"));
        filter.compact().unwrap();
        filter.remove("a");
        !filter.has("a")
    }

    pub(super) fn churn<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(4, 0.01);
        filter.add("a");
        for _ in 0..1000 {
            filter.add("b");
            filter.remove("b");
        }
        !filter.has("a")
    }

    pub(super) fn absent_remove<F: Filter<Key = str>>() -> bool {
        let mut filter: F = build(4, 0.01);
        filter.add("a");
        for key in keys(0..100) {
            if !filter.has(&key) {
                filter.remove(&key);
            }
        }
        !filter.has("a")
    }
}

#[test]
fn each_lost_key_witness_fails_its_faulty_filter_and_not_the_safe_one() {
    macro_rules! separates {
        ($witness:ident, $faulty:ty, $safe:ty) => {
            assert!(witness::$witness::<$faulty>());
            assert!(!witness::$witness::<$safe>());
        };
    }
    separates!(overflow, Bloom<bloom_variants::Overflow>, SafeBloom);
    separates!(merge, Bloom<bloom_variants::MaxMerge>, SafeBloom);
    separates!(absent_remove, Bloom<bloom_variants::BlindRemove>, SafeBloom);
    separates!(collision, Cuckoo<cuckoo_variants::DroppedTwin>, SafeCuckoo);
    separates!(refused_add, Cuckoo<cuckoo_variants::DroppedVictim>, SafeCuckoo);
    separates!(add, Cuckoo<cuckoo_variants::WrongBucket>, SafeCuckoo);
    separates!(reload, Cuckoo<cuckoo_variants::LossyReload>, SafeCuckoo);
    separates!(compact, Cuckoo<cuckoo_variants::LossyCompact>, SafeCuckoo);
    separates!(churn, Cuckoo<cuckoo_variants::Housekeeping>, SafeCuckoo);
}

#[test]
#[should_panic = "no free slot"]
fn full_panic_panics_on_a_remove_from_a_full_table() {
    let mut filter: Cuckoo<cuckoo_variants::FullPanic> = build(1, 0.01);
    assert_eq!(fill(&mut filter, 9).len(), 8);
    filter.remove("k0");
}

#[test]
fn cuckoo_holds_eight_copies_of_a_key() {
    for capacity in [1, 7, 100, 10_000] {
        let mut filter: SafeCuckoo = build(capacity, 0.01);
        assert_eq!((0..20).filter(|_| filter.add("a")).count(), 8);
        assert_eq!(filter.count(), Some(8));
    }
}

/// The false-positive rate at capacity.
fn measured_rate<F: Filter<Key = str>>(capacity: usize, rate: f64) -> f64 {
    const LOOKUPS: usize = 50_000;
    let mut filter: F = build(capacity, rate);
    let held = fill(&mut filter, capacity);
    assert!(held.len() == capacity && !lost_any(&mut filter, &held));
    keys(capacity..capacity + LOOKUPS).filter(|key| filter.has(key)).count() as f64 / LOOKUPS as f64
}

#[test]
fn the_safe_filters_meet_their_rate_at_capacity() {
    for capacity in [1, 5, 100, 20_000] {
        for rate in [0.0001, 0.01, 0.25] {
            let limit = rate + 3.0 * f64::sqrt(rate / 50_000.0);
            assert!(measured_rate::<SafeCuckoo>(capacity, rate) < limit, "{capacity} {rate}");
            assert!(measured_rate::<SafeBloom>(capacity, rate) < limit, "{capacity} {rate}");
        }
        assert!(measured_rate::<StrictBloom>(capacity, 0.0) < 0.012, "{capacity}");
    }
}

#[test]
fn weak_hash_misses_its_rate_by_far() {
    assert!(measured_rate::<Bloom<bloom_variants::WeakHash>>(10_000, 0.01) > 0.5);
}

/// Random fair use of every op that the filter has, far past its capacity.
fn assert_loses_no_key<F: Filter<Key = str>>(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let params = params(rng.usize(1..40), rng.choice([0.001, 0.25]).unwrap(), seed);
    let mut filter = F::new(&params).unwrap();
    let mut held: Vec<String> = Vec::new();
    for _ in 0..400 {
        let key = format!("k{}", rng.u32(..60));
        let may_add = F::DUPLICATES || !held.contains(&key);
        match rng.u32(..10) {
            0..4 if may_add && filter.add(&key) => held.push(key),
            4..6 if !held.is_empty() => {
                assert_ne!(filter.remove(&held.swap_remove(rng.usize(..held.len()))), Some(false));
            }
            6 if F::REMOVE_ABSENT && !filter.has(&key) => _ = filter.remove(&key),
            7 => filter = filter.reload().unwrap_or(filter),
            8 => _ = filter.compact(),
            9 if may_add => {
                let mut other = F::new(&params).unwrap();
                if other.add(&key) && other.add("m") && filter.merge(other) == Some(true) {
                    held.extend([key, "m".to_owned()]);
                }
            }
            _ => {}
        }
        assert!(!lost_any(&mut filter, &held), "{} with seed {seed}", F::name());
    }
}

#[test]
fn random_fair_use_loses_no_key_in_the_filters_that_should_lose_none() {
    for seed in 0..50 {
        assert_loses_no_key::<SafeCuckoo>(seed);
        assert_loses_no_key::<SafeBloom>(seed);
        assert_loses_no_key::<StrictBloom>(seed);
        assert_loses_no_key::<Bloom<bloom_variants::WeakHash>>(seed);
    }
}

struct EverySize;

impl Visitor for EverySize {
    fn counting<F>(&mut self, _: Entry) {}

    fn black_box<F: Filter>(&mut self, entry: Entry) {
        assert_eq!(F::name(), entry.name);
        for (capacity, rate) in [(1, 0.25), (1_000_000, 0.0001)] {
            assert!(F::new(&params(capacity, rate, 0)).is_some(), "{}", entry.name);
        }
        for capacity in [0, usize::MAX] {
            assert!(F::new(&params(capacity, 0.01, 0)).is_none(), "{}", entry.name);
        }
    }
}

#[test]
fn every_filter_takes_the_usual_sizes_and_declines_absurd_ones() {
    super::catalogue(&mut EverySize);
}
