//! Puts the viewer and its data into one file.

use super::report::{self, Content};
use crate::error::{Error, Result};
use crate::store::{start_of_file, write_file};
use serde::Serialize;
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

/// A folder in which a report is to be written.
#[derive(Clone)]
pub(crate) struct Destination(PathBuf);

impl Destination {
    pub fn new(folder: PathBuf) -> Destination {
        Destination(folder)
    }

    /// Replaces the report there with this process's, whole or not at all, and returns its path. An
    /// `index.html` that is not a report is refused.
    pub fn write(&self, content: Content) -> Result<PathBuf> {
        let path = self.0.join("index.html");
        if start_of_file(&path, MARK_WITHIN)?.is_some_and(|start| !start.contains(MARK)) {
            return Err(Error::file(path, "it is not a bloomcheck report; choose another folder"));
        }
        let command = format!("bloomcheck {}", report::command_line(arguments_without_adapters()));
        write_file(&path, report::page(content, &command).as_bytes(), true).map(|()| path)
    }
}

/// A page is shared, and an adapter's command may hold a secret or a private path.
fn arguments_without_adapters() -> Vec<String> {
    const STAND_IN: &str = "COMMAND";
    let mut given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut shown = Vec::new();
    while let Some(word) = given.next() {
        let (flag, value) = word.split_once('=').map_or((&*word, None), |(f, v)| (f, Some(v)));
        if word == "--" {
            shown.extend([word, STAND_IN.into()]);
            break;
        } else if flag == "--from" || flag == "--to" {
            if value.is_none() {
                given.next();
            }
            shown.extend([flag.into(), STAND_IN.into()]);
        } else {
            shown.push(word);
        }
    }
    shown
}
