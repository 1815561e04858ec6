use super::*;
use crate::spec::{Feature, Hello};
use bloomcheck_oracle::Sizing;

fn rules(without: &[Feature]) -> Rules {
    Rules::of(&Hello::new(String::new(), Sizing::Rate, [Verb::Merge])).without(without, 4)
}

fn add(key: u64) -> Op {
    Op::Add(Key::Item(key))
}

fn remove(key: u64) -> Op {
    Op::Remove(Key::Item(key))
}

fn has(key: u64) -> Op {
    Op::Has(Key::Item(key))
}

fn merge(keys: &[u64]) -> Op {
    Op::Optional(Verb::Merge, keys.iter().copied().map(Key::Item).collect())
}

/// After these ops have been admitted and answered.
fn after(rules: &Rules, ops: &[(Op, Outcome)]) -> Holdings {
    let mut holdings = Holdings::default();
    for (op, outcome) in ops {
        assert_eq!(holdings.admit(&op.clone().times(1), rules), Admission::Run(1));
        holdings.record(op, *outcome);
    }
    holdings
}

#[test]
fn a_remove_waits_for_its_add_and_is_left_out_if_that_was_refused() {
    let (rules, mut holdings) = (rules(&[]), Holdings::default());
    holdings.admit(&add(1).times(1), &rules);
    assert_eq!(holdings.most_copies_of(&Key::Item(1)), 1);
    assert_eq!(holdings.admit(&remove(1).times(1), &rules), Admission::Wait);
    assert_eq!(holdings.record(&add(1), Outcome::Refused), Role::RefusedAdd);
    assert_eq!(holdings.admit(&remove(1).times(1), &rules), Admission::LeaveOut);
    assert_eq!((holdings.load(), holdings.keys().len()), (0, 0));
}

#[test]
fn no_more_copies_are_removed_than_are_held() {
    let rules = rules(&[]);
    let mut holdings = after(&rules, &[(add(1), Outcome::Added), (add(1), Outcome::Added)]);
    assert_eq!(holdings.admit(&remove(1).times(5), &rules), Admission::Run(2));
    assert_eq!(holdings.most_copies_of(&Key::Item(1)), 0);
    assert_eq!(holdings.admit(&remove(1).times(1), &rules), Admission::LeaveOut);
    assert_eq!(holdings.record(&remove(1), Outcome::Absent), Role::Remove);
    assert_eq!((holdings.copies(&Key::Item(1)), holdings.most_copies), (1, 2));
}

#[test]
fn a_key_that_is_not_held_is_removed_only_after_the_filter_says_no() {
    let admit = |rules: Rules, asked: Op, said| {
        after(&rules, &[(asked, said)]).admit(&remove(1).times(2), &rules)
    };
    assert_eq!(admit(rules(&[]), has(1), Outcome::No), Admission::Run(1));
    assert_eq!(admit(rules(&[]), has(1), Outcome::Yes), Admission::LeaveOut);
    assert_eq!(admit(rules(&[]), has(2), Outcome::No), Admission::LeaveOut);
    assert_eq!(admit(rules(&[Feature::AbsentRemove]), has(1), Outcome::No), Admission::LeaveOut);
    let (rules, mut holdings) = (rules(&[]), after(&rules(&[]), &[(has(1), Outcome::No)]));
    holdings.admit(&has(1).times(1), &rules);
    assert_eq!(holdings.admit(&remove(1).times(1), &rules), Admission::Wait);
}

#[test]
fn an_absent_remove_on_its_way_makes_no_room_for_a_duplicate() {
    let rules = rules(&[Feature::Copies(2)]);
    let mut holdings = after(&rules, &[(has(1), Outcome::No)]);
    let admitted = [remove(1), add(1), add(1)].map(|op| holdings.admit(&op.times(1), &rules));
    assert_eq!(admitted, [Admission::Run(1), Admission::Run(1), Admission::Wait]);
}

#[test]
fn a_list_is_cut_to_what_the_rules_allow() {
    let rules = rules(&[Feature::Copies(2), Feature::Overload]);
    let mut holdings = after(&rules, &[(add(1), Outcome::Added)]);
    let admitted = holdings.admit(&merge(&[1, 2, 2, 3, 4, 5]).times(1), &rules);
    assert_eq!(admitted, Admission::Part(merge(&[2, 3, 4])));
    holdings.record(&merge(&[2, 3, 4]), Outcome::Done);
    assert_eq!(holdings.admit(&add(5).times(1), &rules), Admission::LeaveOut);
}

#[test]
fn what_is_avoided_is_left_out() {
    let rules = rules(&[
        Feature::Return,
        Feature::OddKey(Key::from("").oddities()),
        Feature::Uses(Verb::Merge),
    ]);
    let mut holdings = after(&rules, &[(add(1), Outcome::Added), (remove(1), Outcome::Removed)]);
    for op in [add(1), Op::Has("".into()), merge(&[2]), Op::new(Verb::Reload, &[])] {
        assert_eq!(holdings.admit(&op.times(1), &rules), Admission::LeaveOut);
    }
}

fn mark(verb: Verb) -> Op {
    Op::new(verb, &[])
}

#[test]
fn a_finished_case_gives_each_op_its_role() {
    let setup = crate::spec::Setup::black_box(crate::spec::Size::Capacity { capacity: 4 }, 0);
    let case = Case::new(setup, []).with_ops([add(1), add(2), has(1), remove(1), remove(2)]);
    let roles = Vec::from_iter(Holdings::roles(&case, &[2]).map(|(_, role)| role));
    assert_eq!(
        roles,
        [Role::Add, Role::RefusedAdd, Role::Lookup, Role::Remove, Role::AbsentRemove]
    );
}

#[test]
fn threads_wait_for_earlier_results_and_end_at_a_join() {
    let rules = Rules::of(&Hello::new(String::new(), Sizing::Rate, [Verb::Parallel, Verb::Clear]));
    let mut holdings = Holdings::default();
    holdings.admit(&add(1).times(1), &rules);
    for verb in [Verb::Parallel, Verb::Clear] {
        assert_eq!(holdings.admit(&mark(verb).times(1), &rules), Admission::Wait);
    }
    holdings.record(&add(1), Outcome::Added);
    for (op, is_fair, is_open) in [
        (mark(Verb::Parallel), true, true),
        (remove(1), false, true),
        (mark(Verb::Join), true, false),
    ] {
        let admitted = holdings.admit(&op.times(1), &rules);
        assert_eq!((admitted == Admission::Run(1), holdings.awaits_a_join()), (is_fair, is_open));
    }
}

#[test]
fn a_thread_s_adds_count_for_others_only_after_the_join() {
    let mut holdings = Holdings::default();
    let mut copies_after = |ops: &[Op]| {
        ops.iter().for_each(|op| _ = holdings.record(op, Outcome::Done));
        [1, 2].map(|key| holdings.copies(&Key::Item(key)))
    };
    assert_eq!(copies_after(&[mark(Verb::Parallel), add(1), add(2), remove(2)]), [1, 0]);
    assert_eq!(copies_after(&[mark(Verb::Parallel), remove(1)]), [0, 0]);
    assert_eq!(copies_after(&[mark(Verb::Join)]), [1, 0]);
}

#[test]
fn a_static_filter_gets_one_build_and_nothing_before_it() {
    let mut hello = Hello::new(String::new(), Sizing::Rate, []);
    hello.family = bloomcheck_oracle::Family::Static;
    let (rules, build) = (Rules::of(&hello), Op::new(Verb::Build, &[Key::Item(1)]));
    let mut holdings = Holdings::default();
    let admitted = [has(1), build.clone(), has(1), build.clone()]
        .map(|op| holdings.admit(&op.times(1), &rules));
    assert_eq!(
        admitted,
        [Admission::LeaveOut, Admission::Part(build.clone()), Admission::Wait, Admission::LeaveOut]
    );
    holdings.record(&build, Outcome::Done);
    assert_eq!(holdings.admit(&has(1).times(1), &rules), Admission::Run(1));
}
