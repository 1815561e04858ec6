use super::*;
use bloomcheck_oracle::{Filter, Params, Sizing};
use foldhash::HashSet;

const LOST: u64 = 700;

/// An exact set that has room for as many keys as its seed says, and forgets the key `LOST`.
struct Set(HashSet<u64>, usize);

impl Filter for Set {
    type Key = u64;
    const SIZING: Sizing = Sizing::Capacity;

    fn new(params: &Params) -> Option<Set> {
        (params.capacity > 1).then(|| Set(HashSet::default(), params.seed as usize))
    }

    fn add(&mut self, key: &u64) -> bool {
        self.0.len() < self.1 && self.0.insert(*key)
    }

    fn remove(&mut self, key: &u64) -> Option<bool> {
        assert!(self.0.remove(key), "only held keys are removed");
        Some(true)
    }

    fn has(&mut self, key: &u64) -> bool {
        self.0.contains(key) && Key::Item(*key) != Key::hashed(LOST)
    }
}

/// It says yes to every key.
struct Yes;

impl Filter for Yes {
    type Key = u64;
    const SIZING: Sizing = Sizing::Capacity;

    fn new(_: &Params) -> Option<Yes> {
        Some(Yes)
    }

    fn add(&mut self, _: &u64) -> bool {
        true
    }

    fn remove(&mut self, _: &u64) -> Option<bool> {
        None
    }

    fn has(&mut self, _: &u64) -> bool {
        true
    }
}

fn case(capacity: usize, room: u32, ops: &[(Verb, Range<u64>)]) -> Case {
    let step = |(verb, keys): &(Verb, Range<u64>)| {
        let count = keys.end - keys.start;
        Op::Bulk(Bulk { verb: *verb, first: keys.start, count }.into()).times(1)
    };
    Case::new(Setup::black_box(Size::Capacity { capacity }, room), ops.iter().map(step))
}

/// The keys that are held at the end, the ops that ran, and the failures.
fn judged<F: Filter + 'static>(case: &Case) -> (Range<u64>, u64, Vec<Failure>) {
    let subject = Subject::of::<F>();
    let mut counted = Counted::new(&subject, Deadline::after(None));
    let failures = counted.judge(case).unwrap().failures();
    (counted.held.clone(), counted.ops(), failures)
}

fn classes<F: Filter + 'static>(case: &Case) -> Vec<Class> {
    judged::<F>(case).2.into_iter().map(|failure| failure.class).collect()
}

#[test]
fn adds_stop_at_the_first_refusal_and_only_held_keys_are_asked_about() {
    let (held, ops, failures) =
        judged::<Set>(&case(400, 300, &[(Verb::Add, 10..900), (Verb::Has, 0..900)]));
    assert_eq!((held, ops, failures.len()), (10..310, 301 + 300, 0));
}

#[test]
fn a_remove_takes_the_oldest_keys_and_no_more_than_are_held() {
    let left = |removed| {
        let ops = [(Verb::Add, 10..30), (Verb::Remove, removed), (Verb::Has, 10..30)];
        let (held, _, failures) = judged::<Set>(&case(40, 40, &ops));
        assert!(failures.is_empty());
        held
    };
    assert_eq!([10..15, 10..90, 12..15].map(left), [15..30, 30..30, 10..30]);
}

#[test]
fn an_add_that_does_not_follow_on_is_left_out() {
    let held = |next| judged::<Set>(&case(40, 40, &[(Verb::Add, 10..20), (Verb::Add, next)])).0;
    assert_eq!([20..25, 21..25, 15..25].map(held), [10..25, 10..20, 10..20]);
}

#[test]
fn a_loss_says_how_many_keys_are_gone_and_names_one() {
    for keys in [LOST..1000, 1..LOST + 1, 1..1000, 3..1001] {
        let lossy = case(1000, 1000, &[(Verb::Add, keys.clone()), (Verb::Has, keys.clone())]);
        let [loss] = &judged::<Set>(&lossy).2[..] else { panic!("{keys:?}") };
        let (held, key) = (keys.count(), Key::hashed(LOST));
        let summary = format!("1 of {held} held keys are reported absent, such as {key}");
        assert_eq!((loss.summary(), &loss.case), (summary, &lossy));
    }
}

#[test]
fn a_refusal_is_early_under_half_of_the_capacity() {
    let ends = |room| classes::<Set>(&case(100, room, &[(Verb::Add, 10..110)]));
    assert_eq!([49, 50].map(ends), [vec![Class::EarlyRefusal], vec![]]);
    assert!(classes::<Set>(&case(100, 49, &[(Verb::Add, 10..59)])).is_empty());
}

#[test]
fn a_rate_is_judged_on_enough_new_keys_in_a_row_and_within_the_capacity() {
    let fails = |held: u64, lookups: &[Range<u64>]| {
        let mut ops = vec![(Verb::Add, 10..10 + held)];
        ops.extend(lookups.iter().map(|keys| (Verb::Has, keys.clone())));
        classes::<Yes>(&case(20, 0, &ops)) == [Class::FalsePositives]
    };
    assert!(fails(20, &[100..160, 160..200]));
    assert!(!fails(20, &[100..160, 160..199]));
    assert!(!fails(20, &[100..160, 161..201]));
    assert!(!fails(21, &[100..160, 160..200]));
}

#[test]
fn a_declined_size_is_no_pass() {
    let ruling = Counted::new(&Subject::of::<Set>(), Deadline::after(None)).judge(&case(
        1,
        1,
        &[(Verb::Add, 0..1)],
    ));
    assert!(matches!(ruling, Ok(Ruling::Declined)));
}
