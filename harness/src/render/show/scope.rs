//! What a run tried and what was out of its reach, as text.

use super::{policy, wrap};
use crate::store::{OUT_OF_REACH, REACHED, Report};
use crate::text::plain;
use std::fmt::{self, Formatter};

/// One line for each of the two, and then the other notes.
pub(super) fn scope(f: &mut Formatter, report: &Report) -> fmt::Result {
    let note_after = |lead: &str| {
        let note = report.notes.iter().find_map(|note| note.strip_prefix(lead))?;
        Some(note.trim_end_matches('.').to_owned())
    };
    let laws = |lead: &str, is_judged: bool| {
        let laws = report.laws.iter().filter(|law| law.judged == is_judged);
        let names = Vec::from_iter(laws.map(|law| law.law.as_str()));
        (!names.is_empty()).then(|| format!("{lead}: {}", names.join(", ")))
    };
    let tried = [
        report.sizes.clone(),
        report.policy.map(policy),
        report.shard.as_ref().map(|part| format!("shard {part}")),
        note_after(REACHED),
        laws("laws judged", true),
        laws("laws not judged", false),
    ];
    if let tried @ [_, ..] = &Vec::from_iter(tried.into_iter().flatten())[..] {
        writeln!(f, "{}", wrap("tried: ", &plain(&tried.join("; "))))?;
    }
    if let Some(list) = note_after(OUT_OF_REACH) {
        writeln!(f, "{}", wrap("out of reach: ", &plain(&list)))?;
    }
    let is_shown_above = |note: &String| {
        report.lacking.contains(note) || note.starts_with(REACHED) || note.starts_with(OUT_OF_REACH)
    };
    let mut notes = report.notes.iter().filter(|note| !is_shown_above(note));
    notes.try_for_each(|note| writeln!(f, "{}", wrap("note: ", &plain(note))))
}
