//! Puts the viewer and its data into one file.

use serde::Serialize;

macro_rules! viewer {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../viewer/", $name))),+)
    };
}

/// Near the top of every page. It is how a report of ours is told from someone's own `index.html`.
pub(super) const MARK: &str = r#"<meta name="generator" content="bloomcheck">"#;

pub(super) fn report(data: &impl Serialize) -> String {
    let script = viewer!(
        "plot.js",
        "costs.js",
        "rows.js",
        "scope.js",
        "laws.js",
        "profile.js",
        "comparison.js",
        "run.js",
        "choice.js",
        "scoreboard.js",
        "report.js"
    );
    page(viewer!("report.html"), viewer!("report.css", "plot.css", "scoreboard.css"), script, data)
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
