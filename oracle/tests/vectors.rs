//! The oracle against answers from a separately written model.

use bloomcheck_oracle::{Oracle, Policy, contract};
use serde_json::{Value, json};

fn answer(case: &Value) -> Value {
    let [m, k] = ["m", "k"].map(|name| case[name].as_u64().unwrap() as usize);
    let policy: Option<Policy> = serde_json::from_value(case["policy"].clone()).unwrap();
    let mut oracle = Oracle::new(m, policy.unwrap_or_default());
    let mut results = Vec::new();
    for op in case["ops"].as_array().unwrap() {
        let item = op[1].as_u64().unwrap_or_else(|| op[1].as_str().unwrap().parse().unwrap());
        let positions = oracle.positions(&contract::probes(item, m, k));
        for _ in 0..op[2].as_u64().unwrap_or(1) {
            results.push(match op[0].as_str().unwrap() {
                "add" => {
                    oracle.add(&positions);
                    json!("added")
                }
                "remove" => json!(if oracle.remove(&positions) { "removed" } else { "absent" }),
                _ => json!(oracle.has(&positions)),
            });
        }
    }
    json!([results, oracle.counters()])
}

#[test]
fn the_oracle_gives_every_recorded_answer() {
    let vectors: Vec<Value> = include_str!("vectors.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(vectors.len(), 84);
    for vector in vectors {
        assert_eq!(answer(&vector["case"]), vector["expected"], "{}", vector["name"]);
    }
}

#[test]
fn the_widest_counter_has_the_highest_top() {
    assert_eq!([1, 4, 32].map(|bits| Policy::CONTRACT.with_bits(bits).top()), [1, 15, u32::MAX]);
}
