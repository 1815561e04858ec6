//! What `init` is to write and to say, whatever the language.

/// These files of a folder in `templates`.
macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        vec![$(($name, $crate::cli::init::plan::template!($folder, $name).into())),+]
    };
}

macro_rules! template {
    ($folder:literal, $name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $folder, "/", $name))
    };
}

pub(super) use {files, template};

#[derive(Default)]
pub(super) struct Plan {
    /// Names and texts. The one that matters most to the user is first.
    pub files: Vec<(&'static str, String)>,
    /// What the user is to run next.
    pub commands: Vec<String>,
    pub notes: Vec<String>,
    /// The steps of a CI job, after the checkout.
    pub job: Vec<Step>,
    /// Whether the first file has a marked part to change.
    pub needs_an_edit: bool,
}

pub(super) enum Step {
    /// An action and its inputs, in YAML.
    Uses(&'static str),
    Run(String),
    /// Installs bloomcheck, with the command that this makes of `--source`.
    Install(fn(&str) -> String),
}

/// A template with each `{{name}}` replaced. What is put in is never searched for more.
pub(super) fn filled(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let (name, rest) = piece.split_once("}}").expect("a template closes each name");
        let (_, value) = values.iter().find(|value| value.0 == name).expect("a name has a value");
        text + value + rest
    })
}

/// A JSON string is also one in TOML, YAML, Python and JavaScript.
pub(super) fn literal(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// One word for a POSIX shell.
pub(super) fn word(text: &str) -> String {
    shlex::try_quote(text).expect("no argument or path has a NUL").into()
}
