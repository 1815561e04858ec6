//! The filters that the targets run.

mod my_filter;

pub use my_filter::MyFilter;

use bloomcheck::{Filter, Fuzz};
use bloomcheck_impls::{Entry, Visitor};

/// The built-in that `BLOOMCHECK_IMPL` names, or else every correct one.
pub fn chosen() -> Vec<Fuzz> {
    let name = std::env::var("BLOOMCHECK_IMPL").ok().filter(|name| !name.is_empty());
    let mut chooser = Chooser { name, chosen: Vec::new() };
    bloomcheck_impls::catalogue(&mut chooser);
    if let (Some(name), []) = (&chooser.name, &chooser.chosen[..]) {
        eprintln!("error: BLOOMCHECK_IMPL is {name:?}, which is no built-in counting filter");
        // A panic would pass for a finding.
        std::process::exit(2);
    }
    chooser.chosen
}

struct Chooser {
    name: Option<String>,
    chosen: Vec<Fuzz>,
}

impl Visitor for Chooser {
    fn counting<F: Filter + 'static>(&mut self, entry: Entry) {
        if self.name.as_ref().map_or(entry.fault.is_none(), |name| name == entry.name) {
            self.chosen.push(Fuzz::new::<F>().built_in());
        }
    }

    fn black_box<F: Filter + 'static>(&mut self, _: Entry) {}
}
