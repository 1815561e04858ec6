//! Puts the viewer and its data into one file.

use super::report::{self, Content};
use crate::error::{Error, Result};
use crate::store::write_file;
use serde::Serialize;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;

macro_rules! viewer {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../viewer/", $name))),+)
    };
}

/// Near the top of every page. It is how a report of ours is told from someone's own `index.html`.
const MARK: &str = r#"<meta name="generator" content="bloomcheck">"#;
const MARK_WITHIN: u64 = 512;

pub(super) fn report(data: &impl Serialize) -> String {
    let script = viewer!(
        "plot.js",
        "costs.js",
        "rows.js",
        "scope.js",
        "profile.js",
        "comparison.js",
        "run.js",
        "report.js"
    );
    page(viewer!("report.html"), viewer!("report.css", "plot.css"), script, data)
}

pub(super) fn lab(data: &impl Serialize) -> String {
    let script = viewer!("figures.js", "history.js", "settings.js", "lab.js");
    page(viewer!("lab.html"), viewer!("lab.css"), script, data)
}

fn page(body: &str, style: &str, script: &str, data: &impl Serialize) -> String {
    let (head, player) = (viewer!("head.html"), viewer!("player.html"));
    let shared_style =
        viewer!("page.css", "player.css", "counters.css", "keys.css", "exhibit.css", "rates.css");
    // The modules become one, so their imports are there only for the type checker.
    let modules = viewer!(
        "text.js",
        "dom.js",
        "counters.js",
        "keys.js",
        "player.js",
        "shortcuts.js",
        "rates.js",
        "score.js",
        "exhibit.js"
    )
    .lines();
    let lines = modules.chain(script.lines()).filter(|line| !line.starts_with("import "));
    let script = lines.collect::<Vec<_>>().join("\n");
    // Without a `<`, no text in the data can end its element.
    let data = serde_json::to_string(data).expect("it is plain JSON").replace('<', "\\u003c");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n{MARK}\n{head}<style>\n{shared_style}{style}</style>\n\
         {body}{player}<script type=\"application/json\" id=\"data\">{data}</script>\n\
         <script type=\"module\">\n{script}\n</script>\n</html>\n"
    )
}

/// A folder in which a report may be written.
#[derive(Clone)]
pub(crate) struct Destination(PathBuf);

impl Destination {
    /// Refuses a folder whose `index.html` is not a report.
    pub fn new(folder: PathBuf) -> Result<Destination> {
        let destination = Destination(folder);
        destination.index().map(|_| destination)
    }

    fn index(&self) -> Result<PathBuf> {
        let path = self.0.join("index.html");
        let mut top = Vec::new();
        match File::open(&path).and_then(|file| file.take(MARK_WITHIN).read_to_end(&mut top)) {
            Ok(_) if String::from_utf8_lossy(&top).contains(MARK) => Ok(path),
            Ok(_) => Err(Error::file(path, "it is not a bloomcheck report; choose another folder")),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(path),
            Err(cause) => Err(Error::file(path, cause)),
        }
    }

    /// Replaces the report there with this process's, whole or not at all. Returns its path.
    pub fn write(&self, content: Content) -> Result<PathBuf> {
        let path = self.index()?;
        let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        let page =
            report::page(content, &format!("bloomcheck {}", report::command_line(arguments)));
        write_file(&path, page.as_bytes(), true).map(|()| path)
    }
}
