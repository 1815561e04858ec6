use super::*;
use crate::judge::{Failure, Judge};
use bloomcheck_oracle::{Filter, Params, Sizing};

/// It refuses "full", forgets "lost", panics at "boom", declines a capacity of 1, and refuses its own bytes.
struct Quirky(Vec<String>);

impl Filter for Quirky {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;

    fn new(params: &Params) -> Option<Quirky> {
        (params.capacity > 1).then_some(Quirky(Vec::new()))
    }

    fn add(&mut self, key: &str) -> bool {
        assert_ne!(key, "boom");
        self.0.extend((!["full", "lost"].contains(&key)).then(|| key.into()));
        key != "full"
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.iter().position(|held| held == key).map(|at| self.0.remove(at)).is_some())
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.iter().any(|held| held == key)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(Vec::new())
    }
}

fn case(capacity: usize, ops: &str) -> Case {
    let op = |text: &str| {
        let (verb, key) = text.split_once(' ').unwrap_or((text, ""));
        Op::new(verb.parse().unwrap(), &Vec::from_iter((!key.is_empty()).then(|| key.into())))
    };
    Case::new(Setup::black_box(Size::Capacity { capacity }, 0), [])
        .with_ops(ops.split(", ").map(op))
}

fn failures(ops: &str) -> Vec<Failure> {
    Session::new(&Subject::of::<Quirky>()).judge(&case(4, ops)).unwrap().failures()
}

#[test]
fn a_loss_ends_with_its_lookup_and_has_the_refusals_before_it() {
    let [loss] = &failures("add full, add lost, has lost, add full")[..] else { panic!() };
    assert_eq!((&loss.case, &loss.refused), (&case(4, "add full, add lost, has lost"), &vec![1]));
    assert_eq!(loss.class, Class::Loss(Role::RefusedAdd));
}

#[test]
fn of_the_last_lookups_only_the_one_that_failed_joins_the_case() {
    assert_eq!(failures("add a, add lost")[0].case, case(4, "add a, add lost, has lost"));
}

#[test]
fn a_key_that_is_refused_removed_or_cleared_is_not_held() {
    assert!(failures("add full, has full, add lost, remove lost, has lost").is_empty());
    assert!(failures("add a, clear, add b, has a, remove b").is_empty());
    assert_eq!(failures("clear, add lost")[0].class, Class::Loss(Role::Optional(Verb::Clear)));
}

#[test]
fn a_case_runs_on_past_a_loss_and_ends_at_a_halt_or_a_refused_load() {
    let ends =
        |ops| Vec::from_iter(failures(ops).iter().map(|f| (f.class.kind(), f.case.length())));
    assert_eq!(ends("add lost, has lost, add boom, add a"), [(Kind::LostKey, 2), (Kind::Crash, 3)]);
    assert_eq!(ends("add a, save, add boom"), [(Kind::LoadRefused, 2)]);
}

#[test]
fn it_counts_what_ran_what_was_left_out_and_what_went_through() {
    let subject = Subject::of::<Quirky>();
    let mut held = Session::new(&subject);
    assert!(matches!(held.judge(&case(1, "add a")), Ok(Ruling::Declined)));
    assert!(matches!(held.judge(&case(4, "add full, remove b, has b")), Ok(Ruling::Pass)));
    assert_eq!((held.ops(), held.left_out(), held.refusals(), held.admitted()), (2, 1, 1, 2));
    assert_eq!(Vec::from_iter(held.went_through.iter()), [Verb::Has]);
    assert!(!held.has_lost_a_key() && !held.has_failed());
}

#[test]
fn a_run_that_is_out_of_time_gives_no_ruling() {
    let subject = Subject::of::<Quirky>();
    let mut held = Session::new(&subject);
    held.deadline = Some(Deadline::after(Some(std::time::Duration::ZERO)));
    while !held.deadline.is_some_and(Deadline::has_passed) {}
    assert!(matches!(held.judge(&case(4, "add a")), Err(Error::Interrupted)));
}

#[test]
fn a_step_runs_as_far_as_it_is_fair_and_a_halt_is_a_failure() {
    let subject = Subject::of::<Quirky>();
    let mut held = Session::new(&subject);
    assert!(matches!(
        held.judge(&case(4, "has a, add full, add a, remove a, remove a, remove a")),
        Ok(Ruling::Pass)
    ));
    assert_eq!((held.refused(), held.left_out()), (&[2][..], 2));
    assert!(held.play([Op::Add("boom".into()).times(1)]).is_err() && held.has_failed());
}

#[test]
fn a_search_can_tell_as_soon_as_a_key_is_lost() {
    let subject = Subject::of::<Quirky>();
    let mut held = Session::new(&subject);
    let Case { setup, steps } = case(4, "add lost, has lost");
    assert!(held.open(setup).is_ok() && held.play(steps).is_ok() && held.has_lost_a_key());
}
