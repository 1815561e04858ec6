//! Replays the corpus from its stored answers alone, as a reader without bloomcheck would.
//! The tests of the oracle and of the built-in filters share it.

use bloomcheck_oracle::{Filter, Params, Policy};
use serde_json::{Value, from_value, json};

/// Returns how many cases the filter took.
pub fn replay<F: Filter<Key = u64>>() -> usize {
    let list = |folder| std::fs::read_dir(folder).into_iter().flatten().map(|e| e.unwrap().path());
    let files = list(concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus").into()).flat_map(list);
    let taken = files.filter_map(|path| {
        let case: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(answer::<F>(&case)?, case["expected"], "{}", path.display());
        Some(())
    });
    taken.count()
}

fn answer<F: Filter<Key = u64>>(case: &Value) -> Option<Value> {
    let number = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
    let mut params = Params::shape(number(&case["m"])? as usize, number(&case["k"])? as usize);
    if let Some(policy) = case.get("policy") {
        // Built rule by rule, so that the corpus checks those methods too.
        let Policy { bits, overflow, repeats, removal, .. } = from_value(policy.clone()).unwrap();
        let sized = Policy::CONTRACT.with_bits(bits);
        params.policy = sized.with_overflow(overflow).with_repeats(repeats).with_removal(removal);
    }
    let mut filter = F::new(&params)?;
    let mut results = Vec::new();
    for op in case["ops"].as_array().unwrap() {
        let (verb, item) = (op[0].as_str().unwrap(), number(&op[1]).unwrap());
        let repeats = (0..number(&op[2]).unwrap_or(1)).map(|_| match verb {
            "add" => json!(if filter.add(&item) { "added" } else { "refused" }),
            "remove" => {
                json!(filter.remove(&item).map(|yes| if yes { "removed" } else { "absent" }))
            }
            _ => json!(filter.has(&item)),
        });
        let mut different: Vec<_> = repeats.collect();
        different.dedup();
        results.extend(different);
    }
    let mut counters = vec![0; params.m];
    filter.copy_counters(&mut counters);
    let above_zero: Vec<_> = counters.into_iter().enumerate().filter(|&(_, n)| n > 0).collect();
    // The other way to read counters must give the same, and end where they do.
    assert!(above_zero.iter().all(|&(index, n)| filter.counter(index) == Some(n)));
    assert_eq!(filter.counter(params.m), None);
    Some(json!({"results": results, "counters": above_zero}))
}
