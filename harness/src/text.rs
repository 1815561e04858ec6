//! Numbers and users' text, as they are written in any message.

mod paths;

pub(crate) use paths::without_folders;

/// Whether a character would act on a terminal, or on the text round it, instead of being shown.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' text, made safe for a terminal. Line breaks stay.
pub(crate) fn plain(text: &str) -> String {
    let safe = |c: char| match c != '\n' && is_hidden(c) {
        true => c.escape_default().to_string(),
        false => c.into(),
    };
    text.chars().map(safe).collect()
}

/// The same, on one line.
pub(crate) fn one_line(text: &str) -> String {
    plain(text).replace('\n', "\\n")
}

/// Text to stand between double quotes. Unlike `{:?}`, this keeps the vowel signs of Hindi or Thai on their letters.
pub(crate) fn escaped(text: &str) -> String {
    text.escape_debug().to_string().replace("\\'", "'")
}

/// `1,234,567`.
pub(crate) fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 op`, `1,000 ops`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `0.97%`, to about three digits.
pub(crate) fn percent(share: f64) -> String {
    let decimals = if share > 0.0 { (-share.log10()).ceil().max(0.0) as usize } else { 0 };
    let text = format!("{:.decimals$}", share * 100.0);
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{text}%")
}

/// The texts whose condition holds.
pub(crate) fn those_that_apply<T: ToString>(
    texts: impl IntoIterator<Item = (bool, T)>,
) -> Vec<String> {
    texts.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::{escaped, percent};

    #[test]
    fn percentages_keep_about_three_digits() {
        assert_eq!(
            [0.0, 1.0, 0.1, 0.01, 0.009_73, 0.000_01, 0.256].map(percent),
            ["0%", "100%", "10%", "1%", "0.973%", "0.001%", "25.6%"]
        );
    }

    #[test]
    fn only_what_cannot_be_seen_is_escaped() {
        assert_eq!(escaped("हिन्दी น้ำ it's"), "हिन्दी น้ำ it's");
        assert_eq!(escaped("a\u{202e}\u{2069}\t\\'\""), r#"a\u{202e}\u{2069}\t\\'\""#);
    }
}
