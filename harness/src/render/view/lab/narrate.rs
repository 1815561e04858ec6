//! What the lab says of the oracle's and the subject's answers.

use super::figures::Figures;
use crate::spec::{Outcome, Role};
use crate::text::{counted, thousands};

/// Each with its name. One that has crashed has no figures.
type Sides<'a> = [(&'a str, &'a Option<Figures>); 2];

/// What came of the op that was typed, which leaves this many copies of its word.
pub(super) fn op(role: Role, word: &str, copies: u32, sides: Sides) -> String {
    let done = match (role, copies) {
        (Role::Add, 1) => format!("Inserted {word}."),
        (Role::Add, _) => {
            format!("Inserted {word} again, for {} copies.", thousands(copies.into()))
        }
        (Role::Remove, 0) => format!("Deleted {word}."),
        (Role::Remove, _) => format!("Deleted one copy of {word}, which is still held."),
        (Role::AbsentRemove, _) => format!("{word} was not held, so deleting it is misuse."),
        (_, 0) => format!("{word} is not held."),
        _ => format!("{word} is held."),
    };
    let answer = |figures: &Figures| match figures.last_outcome.unwrap_or(Outcome::Unsaid) {
        Outcome::Yes if copies > 0 => "present".into(),
        Outcome::Yes => "present, a false positive".into(),
        Outcome::No if copies > 0 => "absent, a false negative".into(),
        Outcome::No => "absent".into(),
        Outcome::Absent if role == Role::Remove => "absent, since it had lost it".into(),
        other => other.json().trim_matches('"').into(),
    };
    format!("{done} {}", each(sides, answer))
}

pub(super) fn losses(sides: Sides) -> String {
    each(sides, |figures| format!("{} lost", counted(figures.false_negatives as u64, "held item")))
}

fn each(sides: Sides, say: impl Fn(&Figures) -> String) -> String {
    let said = |figures: &Option<Figures>| figures.as_ref().map_or("crashed".into(), &say);
    sides.map(|(name, figures)| format!("{name}: {}.", said(figures))).join(" ")
}
