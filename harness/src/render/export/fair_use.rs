//! Picks the function for each op of a black box's case, so that the test keeps to fair use even
//! where the filter refuses other adds than it did when the case was recorded.

use super::lines::{Call, count_repeats};
use crate::spec::{Case, Holdings, Kind, Outcome, Role, Verb};
use crate::store::Seen;
use foldhash::HashSet;

pub(super) fn calls<'a>(case: &'a Case, seen: Option<&'a Seen>) -> Vec<Call<'a>> {
    let (mut holdings, mut turned_away) = (Holdings::default(), HashSet::default());
    let mut calls = Vec::<Call>::new();
    for (op, outcome) in case.ops_with(seen.map_or(&[], |seen| &seen.refused)) {
        let just_asked =
            calls.last().is_some_and(|last| last.function == "has" && last.op.keys() == op.keys());
        let is_in_a_thread = op.key().is_some_and(|key| holdings.thread_owns(key).is_some());
        let function = match holdings.record(op, outcome) {
            _ if is_in_a_thread || op.verb() == Verb::Parallel => "parallel",
            Role::Add | Role::RefusedAdd
                if seen.is_some_and(|seen| seen.kind == Kind::EarlyRefusal) =>
            {
                "must_add"
            }
            Role::Add | Role::RefusedAdd if turned_away.contains(&op.keys()[0]) => "add_again",
            // That function makes the lookup itself.
            Role::AbsentRemove if just_asked => calls.pop().map_or("", |_| "remove_absent"),
            _ => op.verb().name(),
        };
        if outcome == Outcome::Refused {
            turned_away.extend(op.keys());
        }
        calls.push(Call { function, op, times: 1 });
    }
    // Only a filter that was never given a held key may be one that forbids it.
    for call in
        calls.iter_mut().filter(|call| holdings.most_copies > 1 && call.function == "add_again")
    {
        call.function = "add";
    }
    count_repeats(&calls)
}
