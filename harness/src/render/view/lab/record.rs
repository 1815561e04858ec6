//! A file that is opened in the lab. What the lab cannot run, it shows as the report does.

use super::session::Session;
use crate::render::view::exhibit::Showcase;
use crate::render::view::inputs::Exhibit;
use crate::render::view::trace::MOST_FRAMES;
use crate::render::view::{results, running};
use crate::store::CaseFile;
use crate::text::{counted, one_line};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::Path;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    name: String,
    text: String,
}

impl Record {
    fn file(&self) -> Result<CaseFile, String> {
        let text = self.text.trim_start_matches('\u{feff}');
        CaseFile::parse(text).map_err(|cause| match results::are_in(text) {
            true => "it is a result; open a finding’s file, or use `bloomcheck report`".into(),
            false => cause,
        })
    }

    /// Its ops take the session's place if they show here what it records. Otherwise it lies over them.
    pub fn open(self, session: &mut Session) -> Result<String, String> {
        let file = self.file()?;
        let message = format!("Opened a case of {}.", counted(file.case.length(), "op"));
        let can_run = file.seen.is_none() || running::named_by(&file.subject_args).is_some();
        match Session::of(&file) {
            Ok(opened) if can_run => *session = opened,
            _ => session.record = Some(self),
        }
        Ok(message)
    }

    pub fn explore(self, session: &mut Session) -> Result<String, String> {
        let file = self.file()?;
        *session = Session::of(&file)?;
        Ok(format!(
            "{} is not here, so its fault is not either: these are its ops on a correct filter. Choose a faulty built-in to compare.",
            one_line(file.subject.as_deref().unwrap_or("The subject"))
        ))
    }

    pub fn show(&self) -> Result<Value, String> {
        let file = self.file()?;
        let (subject, args) = (file.subject.as_deref().map(one_line), file.subject_args.clone());
        let obstacle = Session::of(&file).err();
        let exhibit = Exhibit::recorded(file, Path::new(&self.name));
        let exhibit = Showcase::new(&args, MOST_FRAMES).show(&exhibit);
        Ok(json!({"subject": subject, "obstacle": obstacle, "exhibit": exhibit}))
    }
}
