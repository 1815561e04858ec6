//! What a careful user would write: up to 100 ops of every kind, on a pool of keys, beside a count of each.

use bloomcheck::{Family, Filter, Key, Params};
use cpu_time::ProcessTime;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use std::time::Duration;

/// Whether it finds a fault within this much processor time.
pub fn plain_proptest<F: Filter>(seed: u64, budget: Duration) -> bool {
    let ops = prop::collection::vec((0..12_u8, any::<Index>()), 0..100);
    let pool = prop::collection::btree_map(".{0,32}", any::<u64>(), 1..32);
    let strategy = (4..1000_usize, pool, ops);
    let (start, hook) = (ProcessTime::now(), std::panic::take_hook());
    std::panic::set_hook(Box::new(|_| {}));
    let found = (0..).take_while(|_| start.elapsed() < budget).any(|round| {
        let config = Config {
            rng_seed: RngSeed::Fixed(seed << 32 | round),
            cases: 32,
            max_shrink_iters: 0,
            failure_persistence: None,
            ..Config::default()
        };
        let ran = TestRunner::new(config).run(&strategy, |(capacity, pool, ops)| {
            let mut scratch = vec![String::new(); pool.len()];
            let keys = pool.iter().zip(&mut scratch);
            let keys = keys.map(|((text, item), scratch)| lend::<F::Key>(text, item, scratch));
            play::<F>(capacity, &Vec::from_iter(keys), &ops)
        });
        ran.is_err()
    });
    std::panic::set_hook(hook);
    found
}

/// The text, if the filter takes text.
fn lend<'a, K: Key + ?Sized>(text: &'a str, item: &'a u64, scratch: &'a mut String) -> &'a K {
    K::from_text(text).unwrap_or_else(|| K::from_item(item, scratch))
}

fn play<F: Filter>(capacity: usize, pool: &[&F::Key], ops: &[(u8, Index)]) -> TestCaseResult {
    let (mut params, is_static) = (Params::default(), F::FAMILY == Family::Static);
    (params.capacity, params.rate) = (if is_static { pool.len() } else { capacity }, 0.01);
    let new = || F::new(&params).expect("it takes this size");
    let mut filter = new();
    let mut held = vec![u32::from(is_static && filter.build_from(pool)); pool.len()];
    for (op, index) in ops {
        let (key, copies) = (*index.get(pool), index.get_mut(&mut held));
        match op {
            0..3 if !is_static => *copies += u32::from(filter.add(key)),
            3..5 if *copies > 0 && F::FAMILY == Family::Deletable => {
                filter.remove(key);
                *copies -= 1;
            }
            7 => filter = filter.reload().unwrap_or(filter),
            8 => _ = filter.compact(),
            9 => {
                if let Some(bytes) = filter.save_bytes() {
                    filter = F::load_bytes(&params, &bytes).expect("it loads");
                }
            }
            10 if !is_static => {
                let mut other = new();
                let is_merged = other.add(key)
                    && filter.union(&other).or_else(|| filter.merge(other)) == Some(true);
                *copies += u32::from(is_merged);
            }
            11 => filter.clear_keys().into_iter().for_each(|()| held.fill(0)),
            _ => prop_assert!(filter.has(key) || *copies == 0),
        }
    }
    prop_assert!(pool.iter().zip(held).all(|(key, copies)| copies == 0 || filter.has(key)));
    Ok(())
}
