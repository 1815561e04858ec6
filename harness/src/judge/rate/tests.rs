use super::*;
use crate::spec::{Holdings, Key, Laws, Op, Size};

/// The first `positives` of the lookups say yes.
fn judged(
    size: Size,
    before: &[Op],
    lookups: u64,
    positives: u64,
) -> Option<(Rate, Option<Failure>)> {
    let sample = (0..lookups).map(|n| Op::Has(Key::hashed(n)));
    let case =
        Case::new(Setup::black_box(size, 0), []).with_ops(before.iter().cloned().chain(sample));
    let said = (0..lookups).map(|n| Outcome::of_has(n < positives));
    let outcomes: Vec<_> = before.iter().map(|_| Outcome::Done).chain(said).collect();
    let mut holdings = Holdings::default();
    case.ops().zip(&outcomes).for_each(|(op, &outcome)| _ = holdings.record(op, outcome));
    let rate = Rate::of(&case, &outcomes, holdings.filter(), KeyType::Integer, false)?;
    Some((rate.clone(), rate.failure(&case, &outcomes, &[])))
}

fn at(rate: f64) -> Size {
    Size::Rate { capacity: 2, rate }
}

fn add(key: u64) -> Op {
    Op::Add(Key::Item(key))
}

#[test]
fn a_few_hits_where_few_are_expected_are_no_finding() {
    let fails = |positives| judged(at(0.0001), &[], 100, positives).unwrap().1.is_some();
    assert_eq!([1, 2, 3, 4].map(fails), [false, false, false, true]);
    assert_eq!(judged(at(0.0001), &[], 100, 0).unwrap().0.too_many(), Some(4));
}

#[test]
fn a_case_without_a_tolerance_has_a_line_of_three_times_the_promise_and_below_yes_to_all() {
    let line = |size| judged(size, &[], 100, 0).unwrap().0.line();
    assert_eq!([at(0.125), at(0.5), Size::Capacity { capacity: 2 }].map(line), [0.375, 0.75, 0.5]);
}

#[test]
fn the_default_line_is_one_and_a_half_times_the_promise_from_a_thousand_keys() {
    let line = |size, held, chosen| {
        let laws = Laws { tolerance: Some(tolerance(chosen, size)), ..Laws::default() };
        percent(Rate::unmeasured(Setup::black_box(size, 0).under(laws), held).line())
    };
    let at = |capacity| Size::Rate { capacity, rate: 0.01 };
    assert_eq!([999, 1000].map(|keys| line(at(keys), 10, None)), ["3%", "1.5%"]);
    assert_eq!(line(at(10), 10, Some(1.1)), "1.1%");
    // A shape is due the usual formula's rate, but never under 10%.
    let shape = Size::Shape { m: 10_000, k: 1 };
    assert_eq!([10, 1053, 6931].map(|held| line(shape, held, None)), ["15%", "15%", "75%"]);
}

#[test]
fn a_filter_whose_sample_was_cut_short_counts_as_much_in_a_mean() {
    let rate = |positives, lookups| judged(at(0.01), &[], lookups, positives).unwrap().0;
    let (good, bad) = (rate(0, 10_000), rate(100, 100));
    assert_eq!(Rate::mean_of(&[&good, &good, &good, &bad]).unwrap().measured, 0.25);
}

#[test]
fn a_rate_is_judged_only_on_enough_lookups_of_a_filter_within_its_load() {
    let is_judged = |before: &[Op], lookups| judged(at(0.1), before, lookups, 0).is_some();
    assert!(is_judged(&[add(1), add(2)], 100));
    assert!(!is_judged(&[add(1), add(2)], 99));
    assert!(!is_judged(&[add(1), add(2), add(3), Op::Remove(Key::Item(3))], 100));
    assert!(!is_judged(&[add(1), add(1)], 100));
}

#[test]
fn a_key_that_is_held_or_was_asked_about_is_no_part_of_the_sample() {
    for op in [Op::Add, Op::Has] {
        let (rate, _) = judged(at(0.1), &[op(Key::hashed(9)), add(1)], 200, 0).unwrap();
        assert_eq!(rate.lookups, 190);
    }
}

#[test]
fn a_sample_of_removed_keys_says_so() {
    let visits =
        |keys| (0..keys).map(Key::hashed).flat_map(|k| [Op::Add(k.clone()), Op::Remove(k)]);
    let rate = |keys| judged(at(0.1), &visits(keys).collect::<Vec<_>>(), 100, 0).unwrap().0;
    assert_eq!(
        [0, 50, 51].map(rate).map(|r| (r.churned, r.removed)),
        [(false, false), (true, false), (true, true)]
    );
}

#[test]
fn a_finding_keeps_only_as_much_of_its_sample_as_it_needs() {
    let failure = judged(at(0.01), &[add(1)], 5000, 5000).unwrap().1.unwrap();
    assert_eq!(failure.case.length(), 101);
    assert_eq!(
        failure.summary(),
        "with 1 key held, 100 of 100 others are reported present (100%), where 1% was asked for and the line is 3%"
    );
}

#[test]
fn a_shape_is_rated_where_the_usual_formula_gives_ten_percent() {
    let load = |(m, k)| rated_load(Size::Shape { m, k });
    assert_eq!([(1000, 1), (1000, 7), (8, 1), (8, 4)].map(load), [105, 181, 1, 1]);
    assert_eq!(load((3, 1)), 0);
}

#[test]
fn a_sample_is_low_enough_in_doubt_or_too_high() {
    let rate = |positives| judged(at(0.01), &[], 1000, positives).unwrap().0;
    let standing = |rate: Rate| (rate.is_low_enough(), rate.is_in_doubt(), rate.is_too_high(false));
    assert_eq!(
        [10, 28, 40, 90].map(rate).map(standing),
        [(true, false, false), (false, false, false), (false, true, false), (false, false, true)]
    );
    assert_eq!([25, 40].map(|n| rate(n).lookups_to_decide()), [Some(6400), Some(12_800)]);
    let (low, high) = rate(10).interval();
    assert_eq!(format!("{low:.4} {high:.4}"), "0.0048 0.0183");
    assert_eq!((rate(10).promised(), rate(10).lookups()), (Some(0.01), 1000));
}

#[test]
fn a_case_is_sampled_by_a_hundred_last_lookups() {
    let case =
        |times| Case::new(Setup::black_box(at(0.1), 0), [Op::Has(Key::Item(1)).times(times)]);
    assert_eq!([99, 100].map(|times| Rate::is_sampled_by(&case(times))), [false, true]);
    assert_eq!([7, 8].map(|m| rated_load(Size::Shape { m: m * 10, k: 20 })), [7, 8]);
    assert_eq!([(7, 1), (4, 1), (5, 20)].map(|(m, k)| rated_load(Size::Shape { m, k })), [1, 1, 0]);
}
