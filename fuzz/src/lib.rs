//! The filters that the targets run.

mod guarded;
mod my_filter;

pub use my_filter::MyFilter;

use bloomcheck::{Filter, Fuzz};
use bloomcheck_faults::Fault;
use bloomcheck_impls::{Entry, Visitor};

/// The counting filter that `BLOOMCHECK_IMPL` names, or else every correct one.
pub fn chosen() -> Vec<Fuzz> {
    choose::<false>()
}

/// The same for black boxes. If `BLOOMCHECK_FAULT` is a number, it is the fault with that seed.
pub fn black_boxes() -> Vec<Fuzz> {
    let Some(seed) = std::env::var("BLOOMCHECK_FAULT").ok().and_then(|seed| seed.parse().ok())
    else {
        return choose::<true>();
    };
    let (fault, mut chooser) = (Fault::new(seed), Chooser::<true>::default());
    bloomcheck_faults::plant(Some(fault.clone()));
    fault.base.show(&mut chooser);
    chooser.chosen
}

/// The guarded fault that `BLOOMCHECK_GUARD` names. `two-faults` goes on past those in `known-failures.txt`.
pub fn guarded() -> Fuzz {
    use guarded::{CAPACITY, Guarded, HISTORY, PREFIX, TWO_FAULTS};
    let fuzz = match std::env::var("BLOOMCHECK_GUARD").as_deref() {
        Ok("prefix") => Fuzz::audit::<Guarded<PREFIX>>(),
        Ok("capacity") => Fuzz::audit::<Guarded<CAPACITY>>(),
        Ok("history") => Fuzz::audit::<Guarded<HISTORY>>(),
        Ok("two-faults") => {
            Fuzz::audit::<Guarded<TWO_FAULTS>>().known_failures("known-failures.txt")
        }
        _ => refuse("BLOOMCHECK_GUARD must be prefix, capacity, history or two-faults"),
    };
    fuzz.literals_in(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

/// A panic would pass for a finding.
fn refuse(cause: &str) -> ! {
    eprintln!("error: {cause}");
    std::process::exit(2)
}

fn choose<const BLACK_BOXES: bool>() -> Vec<Fuzz> {
    let name = std::env::var("BLOOMCHECK_IMPL").ok().filter(|name| !name.is_empty());
    let mut chooser = Chooser::<BLACK_BOXES> { name, chosen: Vec::new() };
    bloomcheck_impls::catalogue(&mut chooser);
    bloomcheck_impls::further_catalogue(&mut chooser);
    if let (Some(name), []) = (&chooser.name, &chooser.chosen[..]) {
        refuse(&format!("BLOOMCHECK_IMPL is {name:?}, which is no built-in for this target"));
    }
    chooser.chosen
}

/// A target links only the filters that it can run, since libFuzzer scans all code after each input.
#[derive(Default)]
struct Chooser<const BLACK_BOXES: bool> {
    name: Option<String>,
    chosen: Vec<Fuzz>,
}

impl<const BLACK_BOXES: bool> Chooser<BLACK_BOXES> {
    fn wants(&self, entry: Entry) -> bool {
        self.name.as_ref().map_or(entry.fault.is_none(), |name| name == entry.name)
    }
}

impl<const BLACK_BOXES: bool> Visitor for Chooser<BLACK_BOXES> {
    fn counting<F: Filter + 'static>(&mut self, entry: Entry) {
        if !BLACK_BOXES && self.wants(entry) {
            self.chosen.push(Fuzz::new::<F>().built_in());
        }
    }

    fn black_box<F: Filter + 'static>(&mut self, entry: Entry) {
        if BLACK_BOXES && self.wants(entry) {
            self.chosen.push(Fuzz::audit::<F>().built_in());
        }
    }
}

impl bloomcheck_faults::Visitor for Chooser<true> {
    fn visit<F: Filter + 'static>(&mut self) {
        self.chosen.push(Fuzz::audit::<F>());
    }
}
