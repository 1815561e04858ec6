//! The ops on a whole filter, on examples that can be worked by hand.

use bloomcheck_oracle::{Oracle, Overflow, Policy};

fn with(policy: Policy, counters: [usize; 3]) -> Oracle {
    let mut oracle = Oracle::new(3, policy);
    for (position, adds) in counters.into_iter().enumerate() {
        (0..adds).for_each(|_| oracle.add(&[position]));
    }
    oracle
}

#[test]
fn a_union_sums_the_counters_under_the_rule_for_overflow() {
    let united = |policy| {
        let mut oracle = with(policy, [0, 2, 9]);
        oracle.union(&with(policy, [1, 3, 9]));
        oracle.counters().to_vec()
    };
    assert_eq!(united(Policy::CONTRACT), [1, 5, 15]);
    assert_eq!(united(Policy::TEXTBOOK), [1, 5, 15]);
    assert_eq!(united(Policy::CONTRACT.with_overflow(Overflow::Wrap)), [1, 5, 2]);
}

#[test]
fn an_intersection_keeps_the_lower_counter_and_a_count_is_the_least_position() {
    let mut oracle = with(Policy::CONTRACT, [0, 2, 9]);
    oracle.intersect(&with(Policy::CONTRACT, [1, 3, 4]));
    assert_eq!(oracle.counters(), [0, 2, 4]);
    assert_eq!((oracle.count(&[2, 1]), oracle.count(&[0, 2])), (2, 0));
}

#[test]
fn a_clear_frees_even_a_saturated_counter() {
    let mut oracle = with(Policy::CONTRACT, [0, 2, 20]);
    oracle.clear();
    assert_eq!(oracle, Oracle::new(3, Policy::CONTRACT));
}
