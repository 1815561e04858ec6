//! Holds the modules to the order in `lib.rs`, and the manual to the same order.

use std::path::Path;

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn layers() -> Vec<String> {
    let declared = |line: &str| {
        Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')?.into())
    };
    read("src/lib.rs").lines().filter_map(declared).collect()
}

#[test]
fn no_module_imports_a_later_one() {
    let (layers, source) = (layers(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut imports = 0;
    for file in walkdir::WalkDir::new(&source).into_iter().map(|file| file.unwrap().into_path()) {
        let top = file.strip_prefix(&source).unwrap().iter().next().map(Path::new);
        let place = top.and_then(|top| layers.iter().position(|l| top.with_extension("") == *l));
        let Some(place) = place.filter(|_| file.is_file() && !file.ends_with("tests.rs")) else {
            continue;
        };
        let text = read(&file);
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            // A macro's `$crate` is expanded in the user's code.
            let line = line.replace("$crate::", "");
            for path in line.split("crate::").skip(1) {
                let name: String = path.chars().take_while(|c| c.is_alphanumeric()).collect();
                // What is not a module is the public API, which only the last layer may use.
                let imported = layers.iter().position(|l| *l == name).unwrap_or(layers.len() - 1);
                assert!(imported <= place, "{} imports {name}: {line}", file.display());
                imports += 1;
            }
        }
    }
    assert!(imports > 100);
}

#[test]
fn the_manual_lists_the_modules_in_their_order() {
    let manual = read("../docs/architecture.md");
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    let listed: Vec<_> = rows.map(|(name, _)| name).filter(|name| !name.contains('/')).collect();
    assert_eq!(listed, layers());
}
