use super::*;
use crate::spec::{Key, Op, Setup};

/// Whether a refusal of the last of these keys is early.
fn is_early(
    capacity: usize,
    keys: impl IntoIterator<Item = Key>,
    of: KeyType,
    is_named: bool,
) -> bool {
    let case = Case::new(Setup::black_box(Size::Capacity { capacity }, 0), []);
    let case = case.with_ops(keys.into_iter().map(Op::Add));
    early(&case, &[case.length()], of, is_named).is_some()
}

fn items(count: u64) -> impl Iterator<Item = Key> {
    (0..count).map(Key::Item)
}

#[test]
fn a_refusal_is_early_under_half_of_the_capacity() {
    assert!(is_early(500, items(250), KeyType::Text, false));
    assert!(!is_early(500, items(251), KeyType::Text, false));
}

#[test]
fn a_small_filter_is_judged_only_if_its_size_was_named() {
    assert!(!is_early(499, items(3), KeyType::Text, false));
    assert!(is_early(499, items(3), KeyType::Text, true));
}

#[test]
fn a_filter_may_refuse_copies_odd_keys_and_items_that_are_not_hashed() {
    for keys in [["a", "b", "a"], ["a", "a", "b"], ["a", "b", ""]] {
        assert!(!is_early(500, keys.map(Key::from), KeyType::Text, false), "{keys:?}");
    }
    assert!(!is_early(500, items(3), KeyType::Integer, false));
    assert!(is_early(500, (0..3).map(Key::hashed), KeyType::Integer, false));
    assert!(is_early(500, items(3).chain((0..4).map(Key::hashed)), KeyType::Integer, false));
}

#[test]
fn a_filter_that_has_shrunk_may_refuse() {
    let case = Case::new(Setup::black_box(Size::Capacity { capacity: 500 }, 0), []);
    let case = case.with_ops([Op::new(Verb::Compact, &[]), Op::Add("a".into())]);
    assert!(early(&case, &[2], KeyType::Text, false).is_none());
}
