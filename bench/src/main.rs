//! The benchmark. It prints Markdown tables, and every ratio in them comes from this one run.
//!
//! `cargo run --release -p bloomcheck-bench [-- speed|faults|scale|audit|search|threads...]`

mod audit;
mod child;
mod faults;
mod peers;
mod plain_proptest;
mod scale;
mod search;
mod speed;

use std::process::ExitCode;

const SEEDS: std::ops::RangeInclusive<u64> = 1..=20;
const SECTIONS: [(&str, fn()); 6] = [
    ("speed", speed::print),
    ("faults", faults::print),
    ("scale", scale::print),
    ("audit", audit::print),
    ("search", search::print),
    ("threads", audit::print_threads),
];

fn main() -> ExitCode {
    if let Some(exit) = child::play_role() {
        return exit;
    }
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|word| SECTIONS.iter().all(|(name, _)| name != word))
    {
        eprintln!(
            "there is no section {unknown:?}; there are {:?}",
            SECTIONS.map(|(name, _)| name)
        );
        return ExitCode::from(2);
    }
    for (name, print) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            print();
            println!();
        }
    }
    ExitCode::SUCCESS
}

fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// The upper one of the middle two, so that it is always a value that was measured.
fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
