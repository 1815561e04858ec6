//! A class that is bound by name, as an exported file reaches it.

use super::{Glue, Language};
use crate::error::Result;
use crate::subject::by_name::{self, Bound};
use std::path::{Component, Path, PathBuf};

/// The language of the class, and the class as an adapter has it, for a test that is saved in this folder.
pub(crate) fn glue_for(mut bound: Bound, folder: &Path) -> Result<(Language, Glue)> {
    const MARKS: [&str; 2] = ["---- Change from here", "---- to here"];
    import_from(folder, &mut bound);
    let (language, marked) = (language_of(&bound), bound.adapter_from(&MARKS.join("\n"))?);
    // A test has no protocol beside it, and defines what an adapter imports from there.
    let is_kept = |line: &&str| !MARKS.contains(line) && !line.ends_with("\"./protocol.mjs\";");
    let source = Vec::from_iter(marked.lines().filter(is_kept)).join("\n");
    Ok((language, Glue::Bound(source, Box::new(bound.start()?.hello.clone()))))
}

pub(super) fn language_of(bound: &Bound) -> Language {
    match bound.language() {
        by_name::Language::Python => Language::Python,
        by_name::Language::Node => Language::JavaScript,
    }
}

/// The user names a JavaScript file from the current folder, and a test imports it from its own.
pub(super) fn import_from(folder: &Path, bound: &mut Bound) {
    if let Ok(current) = Path::new(".").canonicalize() {
        let folder = folder.canonicalize().unwrap_or_else(|_| current.join(folder));
        bound.prefix_import(&way(&folder, &current));
    }
}

/// From one absolute folder to another, with a slash after each step.
fn way(from: &Path, to: &Path) -> String {
    let mut start = PathBuf::new();
    for step in from.components() {
        if step == Component::ParentDir { _ = start.pop() } else { start.push(step) }
    }
    let shared = start.iter().zip(to).take_while(|(a, b)| a == b).count();
    let up = start.iter().skip(shared).map(|_| "../".into());
    let down = to.iter().skip(shared).map(|name| format!("{}/", name.to_string_lossy()));
    let way = String::from_iter(up.chain(down));
    if way.starts_with("../") { way } else { format!("./{way}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_is_a_relative_import() {
        let from = ["/a/b", "/a/b/test/c", "/a", "/a/b/../c"];
        let ways = from.map(|from| way(Path::new(from), Path::new("/a/b")));
        assert_eq!(ways, ["./", "../../", "./b/", "../b/"]);
    }
}
