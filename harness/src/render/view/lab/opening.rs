//! Opens a file in the lab. What the lab cannot run, it shows as the report does.

use super::record::Record;
use super::session::Session;
use crate::render::view::exhibit::Showcase;
use crate::render::view::run::Exhibit;
use crate::render::view::running;
use crate::render::view::trace::MOST_FRAMES;
use crate::text::{counted, one_line};
use serde_json::{Value, json};
use std::path::Path;

/// Its ops take the session's place if they show here what it records. Otherwise it lies over them.
pub(super) fn open(record: Record, session: &mut Session) -> Result<String, String> {
    let file = record.file()?;
    let message = format!("Opened a case of {}.", counted(file.case.length(), "op"));
    let can_run = file.seen.is_none() || running::named_by(&file.subject_args).is_some();
    match Session::of(&file) {
        Ok(opened) if can_run => *session = opened,
        _ => session.record = Some(record),
    }
    Ok(message)
}

pub(super) fn explore(session: &mut Session) -> Result<String, String> {
    let file = session.record.take().ok_or("no finding is open")?.file()?;
    *session = Session::of(&file)?;
    Ok(format!(
        "{} is not here, so its fault is not either: these are its ops on a correct filter. Choose a faulty built-in to compare.",
        one_line(file.subject.as_deref().unwrap_or("The subject"))
    ))
}

pub(super) fn show(record: &Record) -> Result<Value, String> {
    let file = record.file()?;
    let (subject, args) = (file.subject.as_deref().map(one_line), file.subject_args.clone());
    let obstacle = Session::of(&file).err();
    let exhibit = Exhibit::recorded(file, Path::new(&record.name));
    let exhibit = Showcase::new(&args).show(&exhibit, Some(MOST_FRAMES));
    Ok(json!({"subject": subject, "obstacle": obstacle, "exhibit": exhibit}))
}
