//! A file that is opened in the lab.

use crate::render::view::results;
use crate::store::CaseFile;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    pub name: String,
    text: String,
}

impl Record {
    pub fn file(&self) -> Result<CaseFile, String> {
        let text = self.text.trim_start_matches('\u{feff}');
        CaseFile::parse(text).map_err(|cause| match results::are_in(text) {
            true => "it is a result; open a finding’s file, or use `bloomcheck report`".into(),
            false => cause,
        })
    }
}
