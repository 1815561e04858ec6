//! The audit finds faults that are planted at random, and passes the filters that have none.

use bloomcheck::{Audit, Filter, Verdict};
use bloomcheck_faults::{Base, Fault, Visitor, plant};

const SEEDS: std::ops::Range<u64> = 0..30;

fn verdict(base: Base, fault: Option<Fault>) -> Option<Verdict> {
    struct Audited(Option<Verdict>);
    impl Visitor for Audited {
        fn visit<F: Filter<Key = str> + 'static>(&mut self) {
            self.0 = Some(Audit::new().fail_fast().without_files().run::<F>().unwrap().verdict());
        }
    }
    let mut audited = Audited(None);
    plant(fault);
    base.show(&mut audited);
    audited.0
}

/// A process has one planted fault at a time, so this is one test.
#[test]
fn the_audit_fails_each_planted_fault_and_passes_each_base() {
    for base in Base::ALL {
        assert_eq!(verdict(base, None), Some(Verdict::Pass), "{base:?}");
    }
    for fault in SEEDS.map(Fault::new) {
        assert_eq!(verdict(fault.base, Some(fault.clone())), Some(Verdict::Fail), "{fault:?}");
    }
}
