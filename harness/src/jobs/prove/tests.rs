//! Filters that a proof must not be claimed for.

use super::Prove;
use crate::{Filter, Params, Sizing, Verdict};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const HIDES_COUNTERS: u8 = 0;
const COUNTS_LOOKUPS: u8 = 1;
const SHARES_STATE: u8 = 2;
const DROPS_BIT_63: u8 = 3;
const OWN_HASHING: u8 = 4;

/// Right for `m = 3` and `k = 1`, but for its quirk.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Odd<const QUIRK: u8> {
    counters: [u8; 3],
    lookups: u64,
}

impl<const QUIRK: u8> Odd<QUIRK> {
    fn at(&mut self, item: u64) -> &mut u8 {
        let item = if QUIRK == DROPS_BIT_63 { item << 1 >> 1 } else { item };
        &mut self.counters[(item % 3) as usize]
    }
}

impl<const QUIRK: u8> Filter for Odd<QUIRK> {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;

    fn new(_: &Params) -> Option<Self> {
        Some(Odd::default())
    }

    fn add(&mut self, &item: &u64) -> bool {
        *self.at(item) = 15.min(*self.at(item) + 1);
        true
    }

    fn remove(&mut self, &item: &u64) -> Option<bool> {
        let before = *self.at(item);
        *self.at(item) -= u8::from((1..15).contains(&before));
        Some(before > 0)
    }

    fn has(&mut self, &item: &u64) -> bool {
        static SHARED: AtomicU32 = AtomicU32::new(0);
        self.lookups += u64::from(QUIRK == COUNTS_LOOKUPS);
        (*self.at(item) > 0) != (QUIRK == SHARES_STATE && SHARED.fetch_add(1, Relaxed) == 999)
    }

    fn probes(&self, item: &u64) -> Option<Vec<usize>> {
        (QUIRK == OWN_HASHING).then(|| vec![(item % 3) as usize])
    }
}

fn prove<const QUIRK: u8>() -> Result<crate::Report, crate::Error> {
    Prove::new(3, 1).max_states(5000).without_files().run::<Odd<QUIRK>>()
}

#[test]
fn hidden_counters_are_proved_by_results_and_the_report_says_so() {
    let report = prove::<HIDES_COUNTERS>().unwrap();
    assert_eq!((report.verdict(), report.states()), (Verdict::Pass, Some(4096)));
    assert!(report.to_string().contains("only results were compared"));
}

#[test]
fn endless_state_is_no_proof() {
    let report = prove::<COUNTS_LOOKUPS>().unwrap();
    assert_eq!(report.verdict(), Verdict::Inconclusive);
    assert!(report.notes()[0].contains("state beside its counters"));
}

#[test]
fn state_outside_the_value_is_neither_a_proof_nor_a_finding() {
    assert_eq!(prove::<SHARES_STATE>().unwrap().verdict(), Verdict::Inconclusive);
}

#[test]
fn the_highest_bit_of_an_item_is_tried() {
    assert_eq!(prove::<DROPS_BIT_63>().unwrap().findings()[0].length(), 2);
}

#[test]
fn own_hashing_is_refused() {
    assert!(prove::<OWN_HASHING>().unwrap_err().to_string().contains("own hashing"));
}
