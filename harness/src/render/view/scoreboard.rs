//! A scoreboard: a file that lists libraries, and gives each one verdict for all of its results.

use super::plain_json::plain_json;
use super::run::Run;
use crate::store::parse_json;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub(crate) struct Scoreboard {
    /// How to read the figures.
    about: String,
    /// From the best. The page knows `pass` and `fail` by name.
    verdicts: Vec<Term>,
    needs: Vec<Term>,
    /// The page shows one at a time, and begins with the first.
    groups: Vec<Term>,
    rows: Vec<Row>,
}

/// A word that rows use, and what it stands for.
#[derive(Serialize, Deserialize)]
struct Term {
    name: String,
    meaning: String,
}

/// One release of a library, used in one way.
#[derive(Serialize, Deserialize)]
struct Row {
    name: String,
    /// The file of its results, from the scoreboard's folder.
    #[serde(skip_serializing)]
    results: PathBuf,
    about: String,
    languages: Vec<String>,
    group: String,
    needs: Vec<String>,
    verdict: String,
    /// Why it has that verdict, and what else to know before choosing it.
    reasons: Vec<String>,
    rate: Option<String>,
    bits: Option<Figure>,
    lookup: Option<Figure>,
    /// Each is a heading and a sentence, for the row's detail.
    facts: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct Figure {
    value: f64,
    remark: String,
}

impl Scoreboard {
    /// `None` if the text is of another kind.
    pub(super) fn read(text: &str, path: &Path) -> Result<Option<Scoreboard>, String> {
        #[derive(Deserialize)]
        struct File<T> {
            scoreboard: T,
        }
        if serde_json::from_str::<File<IgnoredAny>>(text).is_err() {
            return Ok(None);
        }
        let File::<Scoreboard> { mut scoreboard } = parse_json(text)?;
        for row in &mut scoreboard.rows {
            row.results = path.with_file_name("").join(&row.results);
        }
        Ok(Some(scoreboard))
    }

    /// Each row gets the numbers of its own among these runs.
    pub(super) fn to_json(&self, runs: &[Run]) -> Value {
        let mut board = plain_json(json!(self));
        for (index, row) in self.rows.iter().enumerate() {
            let is_own = |number: &usize| runs[*number].source.as_ref() == Some(&row.results);
            board["rows"][index]["runs"] = (0..runs.len()).filter(is_own).collect();
        }
        board
    }
}
