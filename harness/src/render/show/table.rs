//! The table of `measure`, as text.

use super::{BAD, BOLD, UNSURE, paint};
use crate::spec::Size;
use crate::store::{Nanoseconds, Row, Standing};
use crate::text::thousands;
use std::fmt::{self, Formatter};

const COLUMNS: usize = 17;
const TITLES: [&str; COLUMNS] = [
    "capacity",
    "promise",
    "line",
    "measured",
    "95% interval",
    "ratio",
    "bits/key",
    "bound",
    "refuses at",
    "lost",
    "add",
    "hit",
    "miss",
    "remove",
    "bytes saved",
    "ms to load",
    "rate after that",
];
/// The first columns name a row. Those from the second number on are about its load, and make a table of their own.
const NAMING_COLUMNS: usize = 2;
const FIRST_LOAD_COLUMN: usize = 14;

/// Small rates have too many zeros to count.
fn share(rate: f64) -> String {
    if rate == 0.0 || rate >= 0.001 { crate::text::percent(rate) } else { format!("{rate:.1e}") }
}

fn cells(row: &Row) -> [String; COLUMNS] {
    let number =
        |value: Option<f64>, decimals: usize| value.map(|value| format!("{value:.decimals$}"));
    let (rate, Nanoseconds { add, hit, miss, remove }) = (row.rate.as_ref(), row.nanoseconds);
    let loaded = row.loaded.as_ref();
    [
        Some(thousands(row.setup.size.capacity() as u64)),
        match row.setup.size {
            shape @ Size::Shape { .. } => Some(shape.to_string()),
            size => size.rate().map(share),
        },
        rate.map(|rate| share(rate.line())),
        rate.map(|rate| share(rate.measured)),
        rate.map(|rate| format!("{} to {}", share(rate.low), share(rate.high))),
        number(row.ratio, if row.ratio >= Some(10.0) { 0 } else { 2 }),
        number(row.bits.as_ref().map(|bits| bits.per_key), 2),
        number(row.bits.as_ref().and_then(|bits| bits.bound), 2),
        row.first_refusal.map(thousands),
        (row.lost_keys > 0).then(|| thousands(row.lost_keys)),
        number(add, 0),
        number(hit, 0),
        number(miss, 0),
        number(remove, 0),
        loaded.map(|loaded| thousands(loaded.bytes)),
        number(loaded.map(|loaded| loaded.seconds * 1000.0), 1),
        loaded.and_then(|loaded| Some(share(loaded.rate.as_ref()?.measured))),
    ]
    .map(Option::unwrap_or_default)
}

pub(super) fn table(f: &mut Formatter, rows: &[Row]) -> fmt::Result {
    let lines: Vec<_> = rows.iter().map(cells).collect();
    let widths = std::array::from_fn::<_, COLUMNS, _>(|column| {
        lines.iter().map(|line| line[column].len()).max().unwrap_or(0)
    });
    // A column in which nothing is known is left out.
    let joined = |line: &[String; COLUMNS], is_of_loads: bool| {
        let is_in_table =
            |c: &usize| *c < NAMING_COLUMNS || (*c >= FIRST_LOAD_COLUMN) == is_of_loads;
        let columns = (0..COLUMNS).filter(is_in_table).filter(|&column| widths[column] > 0);
        columns
            .map(|c| format!("  {:>1$}", line[c], widths[c].max(TITLES[c].len())))
            .collect::<String>()
    };
    let titles = TITLES.map(String::from);
    writeln!(f, "{}", paint(f, BOLD, joined(&titles, false)))?;
    for (row, line) in rows.iter().zip(&lines) {
        let remark = match (row.standing, row.lookups_to_decide) {
            (Standing::Kept, _) => String::new(),
            (Standing::Broken, _) => paint(f, BAD, "too high"),
            (Standing::Unsupported, _) => "not supported".into(),
            (Standing::Unfinished, _) => paint(f, UNSURE, "unfinished"),
            (Standing::NotReached, _) => paint(f, UNSURE, "not reached"),
            _ if row.refused_lists > 0 => paint(
                f,
                UNSURE,
                format_args!("refused {} of {} lists", row.refused_lists, row.filters),
            ),
            (_, None) => paint(f, UNSURE, "not established"),
            (_, Some(lookups)) => paint(
                f,
                UNSURE,
                format_args!("not established; about {} lookups would decide", thousands(lookups)),
            ),
        };
        writeln!(f, "{}", format!("{}  {remark}", joined(line, false)).trim_end())?;
    }
    if rows.iter().any(|row| row.nanoseconds.add.is_some()) {
        writeln!(f, "times: nanoseconds for one op, inside the subject")?;
    }
    for source in rows
        .iter()
        .filter_map(|row| Some(row.bits.as_ref()?.from.as_str()))
        .collect::<std::collections::BTreeSet<_>>()
    {
        let is_from = |row: &&Row| row.bits.as_ref().is_some_and(|bits| bits.from == source);
        let least = rows.iter().find(is_from).map_or(0, |row| row.setup.size.capacity());
        let source =
            if source == "resident" { "resident memory".into() } else { format!("`{source}`") };
        writeln!(
            f,
            "bits/key: from {source}, at a capacity of {} and up",
            thousands(least as u64)
        )?;
    }
    if let Some(loaded) = rows.iter().find_map(|row| row.loaded.as_ref()) {
        let process = if loaded.in_new_process { "a new" } else { "the same" };
        writeln!(f, "saved when full, and loaded in {process} process:")?;
        writeln!(f, "{}", paint(f, BOLD, joined(&titles, true)))?;
        for (_, line) in rows.iter().zip(&lines).filter(|(row, _)| row.loaded.is_some()) {
            writeln!(f, "{}", joined(line, true).trim_end())?;
        }
    }
    Ok(())
}
