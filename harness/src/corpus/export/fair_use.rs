//! Picks the function for each op of a black box's case, so that the test keeps to fair use even
//! where the filter refuses other adds than it did when the case was recorded.

use super::lines::Call;
use crate::case::{Case, Key, Op};
use foldhash::{HashMap, HashSet};

/// `refused` has the numbers of the ops that the filter refused, counted from 1.
pub(super) fn calls<'a>(case: &'a Case, refused: &[u64]) -> Vec<Call<'a>> {
    let refused: HashSet<_> = refused.iter().collect();
    let (mut held, mut turned_away) = (HashMap::<&Key, u32>::default(), HashSet::default());
    let (mut calls, mut duplicates) = (Vec::<Call>::new(), false);
    let mut just_asked = None;
    for (number, op) in (1..).zip(case.ops()) {
        let mut function = op.verb().name();
        for key in op.keys() {
            let copies = held.entry(key).or_default();
            match op {
                Op::Add(_) | Op::Merge(_) => {
                    duplicates |= *copies > 0;
                    if op.key().is_some() && turned_away.contains(key) {
                        function = "add_again";
                    }
                    if refused.contains(&number) {
                        turned_away.insert(key);
                    } else {
                        *copies += 1;
                    }
                }
                Op::Remove(_) if *copies == 0 && just_asked == Some(key) => {
                    function = "remove_absent";
                }
                Op::Remove(_) => *copies = copies.saturating_sub(1),
                _ => {}
            }
        }
        just_asked = if let Op::Has(key) = op { Some(key) } else { None };
        // That function makes the lookup itself.
        if function == "remove_absent" {
            calls.pop();
        }
        calls.push(Call { function, op, times: 1 });
    }
    // Only a filter that was never given a held key may be one that forbids it.
    for call in calls.iter_mut().filter(|call| duplicates && call.function == "add_again") {
        call.function = "add";
    }
    let repeats = calls.chunk_by(|a, b| (a.function, a.op) == (b.function, b.op));
    repeats.map(|same| Call { times: same.len() as u32, ..same[0] }).collect()
}
