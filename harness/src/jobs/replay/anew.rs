//! Plays a file's program where its ops no longer reach their state. So a case that needs colliding
//! keys outlives a change of hash.

use crate::error::Result;
use crate::generate::Reach;
use crate::judge::{Failure, Judge, Ruling, Session};
use crate::spec::{Case, Feature, Holdings, Op, Outcome, Verb};
use crate::store::CaseFile;
use foldhash::HashSet;

/// The program is played with fresh keys until it has had this many ops, or has been played this often.
const OPS_OF_ALL_PLAYS: u64 = 100_000;
const MOST_PLAYS_FOR_A_FINDING: u64 = 200;
const MOST_PLAYS: u64 = 4;

/// The failures of the first play that has any. The session has just passed the file's own case.
pub(super) fn failures(file: &CaseFile, session: &mut Session) -> Result<Vec<Failure>> {
    let (played, outcomes) = session.played();
    let has_reached_its_state =
        file.seen.is_none() && collisions(played, outcomes) >= file.collisions;
    let Some(program) = file.program.as_ref().filter(|_| !has_reached_its_state) else {
        return Ok(Vec::new());
    };
    if session.hello.objection(&Case::new(program.setup, [])).is_some() {
        return Ok(Vec::new());
    }
    let (most_plays, most_ops) = (
        if file.seen.is_some() { MOST_PLAYS_FOR_A_FINDING } else { MOST_PLAYS },
        session.ops() + OPS_OF_ALL_PLAYS,
    );
    // One filter says nothing of a rate, and a finding's file is about its own kind of fault.
    let counts = |failure: &Failure| {
        !failure.class.is_statistical()
            && file.seen.as_ref().is_none_or(|seen| seen.kind == failure.class.kind())
    };
    // Ops on the whole filter take most of the time, and a finding without one needs none.
    if file.seen.is_some() && file.case.ops().all(|op| !op.verb().is_optional()) {
        let optional =
            Verb::ALL.iter().filter(|verb| verb.changes_the_filter() || **verb == Verb::Use);
        session.avoided.extend(optional.copied().map(Feature::Uses));
    }
    for number in 1..=most_plays {
        let played = program.with_fresh_keys(number).play(
            session,
            file.case.setup.laws,
            &mut Reach::default(),
        );
        let ruling = session.finish(played)?;
        let is_over = matches!(ruling, Ruling::Declined) || session.ops() > most_ops;
        let failures = Vec::from_iter(ruling.failures().into_iter().filter(counts));
        if is_over || !failures.is_empty() {
            return Ok(failures);
        }
    }
    Ok(Vec::new())
}

/// How many keys were reported present while they were not held, and were then added.
pub(crate) fn collisions(case: &Case, outcomes: &[Outcome]) -> u64 {
    let (mut holdings, mut false_positives, mut count) =
        (Holdings::default(), HashSet::default(), 0);
    for (op, &outcome) in case.ops().zip(outcomes) {
        match op {
            Op::Has(key) if outcome == Outcome::Yes && holdings.copies(key) == 0 => {
                _ = false_positives.insert(key)
            }
            Op::Add(key) => count += u64::from(false_positives.remove(key)),
            _ => {}
        }
        holdings.record(op, outcome);
    }
    count
}
