//! Commands as a page shows them. A page is shared, so they hold no secret.

use crate::text::one_line;

/// Words as a shell would take them, for people to read.
pub(super) fn command_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut is_a_url = false;
    let shown = |word: &str| {
        is_a_url |= word.contains("://") || word.starts_with("--redis=");
        let shown = one_line(&if is_a_url { without_a_password(word) } else { word.into() });
        is_a_url = word == "--redis";
        shlex::try_quote(&shown).map_or(shown.clone(), String::from)
    };
    let words: Vec<_> = words.into_iter().collect();
    words.iter().map(AsRef::as_ref).map(shown).collect::<Vec<_>>().join(" ")
}

/// A page is shared. A URL that is mistyped may have its password before an `@`, or after a `?`.
fn without_a_password(url: &str) -> String {
    let is_scheme = |text: &str| !text.contains([':', '@']);
    let start = url.find("://").filter(|&end| is_scheme(&url[..end])).map_or(0, |end| end + 3);
    let (scheme, rest) = url.split_at(start);
    match (rest.contains(['?', '#']), rest.rsplit_once('@')) {
        (true, _) => format!("{scheme}…"),
        (false, Some((_, host))) => format!("{scheme}…@{host}"),
        (false, None) => url.into(),
    }
}

/// A page is shared, and an adapter's command may hold a secret or a private path.
pub(super) fn arguments_without_adapters() -> Vec<String> {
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
