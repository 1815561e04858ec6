//! The filters that the targets run.

mod my_filter;

pub use my_filter::MyFilter;

use bloomcheck::{Filter, Fuzz};
use bloomcheck_faults::Fault;
use bloomcheck_impls::{Entry, Visitor};

/// The counting filter that `BLOOMCHECK_IMPL` names, or else every correct one.
pub fn chosen() -> Vec<Fuzz> {
    choose(false)
}

/// The same for black boxes. If `BLOOMCHECK_FAULT` is a number, it is the fault with that seed.
pub fn black_boxes() -> Vec<Fuzz> {
    let Some(seed) = std::env::var("BLOOMCHECK_FAULT").ok().and_then(|seed| seed.parse().ok())
    else {
        return choose(true);
    };
    let (fault, mut chooser) = (Fault::new(seed), Chooser::default());
    bloomcheck_faults::plant(Some(fault.clone()));
    fault.base.show(&mut chooser);
    chooser.chosen
}

fn choose(wants_black_boxes: bool) -> Vec<Fuzz> {
    let name = std::env::var("BLOOMCHECK_IMPL").ok().filter(|name| !name.is_empty());
    let mut chooser = Chooser { name, wants_black_boxes, chosen: Vec::new() };
    bloomcheck_impls::catalogue(&mut chooser);
    bloomcheck_impls::further_catalogue(&mut chooser);
    if let (Some(name), []) = (&chooser.name, &chooser.chosen[..]) {
        eprintln!("error: BLOOMCHECK_IMPL is {name:?}, which is no built-in for this target");
        // A panic would pass for a finding.
        std::process::exit(2);
    }
    chooser.chosen
}

#[derive(Default)]
struct Chooser {
    name: Option<String>,
    wants_black_boxes: bool,
    chosen: Vec<Fuzz>,
}

impl Chooser {
    fn wants(&self, entry: Entry) -> bool {
        self.name.as_ref().map_or(entry.fault.is_none(), |name| name == entry.name)
    }
}

impl Visitor for Chooser {
    fn counting<F: Filter + 'static>(&mut self, entry: Entry) {
        if self.wants(entry) && !self.wants_black_boxes {
            self.chosen.push(Fuzz::new::<F>().built_in());
        }
    }

    fn black_box<F: Filter + 'static>(&mut self, entry: Entry) {
        if self.wants(entry) && self.wants_black_boxes {
            self.chosen.push(Fuzz::audit::<F>().built_in());
        }
    }
}

impl bloomcheck_faults::Visitor for Chooser {
    fn visit<F: Filter + 'static>(&mut self) {
        self.chosen.push(Fuzz::audit::<F>());
    }
}
