//! Adapters for the published crates. The one argument is a row's name in `rows.toml`.

mod bloom;
mod bloom_filters;
mod cuckoofilter;
mod fastbloom_rs;
mod pdatastructs;
mod qfilter;
mod scalable_cuckoo_filter;
mod selectors;
mod support;

use bloomcheck::serve;
use std::io;

fn main() -> io::Result<()> {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "bloom" => serve::<bloom::Subject>(),
        "bloom-filters" => serve::<bloom_filters::Subject>(),
        "cuckoofilter" => serve::<cuckoofilter::Subject>(),
        "fastbloom-rs" => serve::<fastbloom_rs::Subject>(),
        "pdatastructs" => serve::<pdatastructs::Subject>(),
        "qfilter-insert" => serve::<qfilter::Subject<false>>(),
        "qfilter-insert-duplicated" => serve::<qfilter::Subject<true>>(),
        "scalable-cuckoo-filter" => serve::<scalable_cuckoo_filter::Subject>(),
        "selectors" => serve::<selectors::Subject>(),
        name => Err(io::Error::other(format!("no Rust row in rows.toml is named '{name}'"))),
    }
}
