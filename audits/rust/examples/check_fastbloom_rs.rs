//! Checks a published filter against the oracle, using its own probes and counters.
//!
//! `cargo run --release --manifest-path audits/rust/Cargo.toml --example check_fastbloom_rs`

use bloomcheck::{Check, Filter, Overflow, Params, Policy, Repeats, Sizing};
use fastbloom_rs::{CountingBloomFilter, Deletable, FilterBuilder, Membership};

struct Subject(CountingBloomFilter);

impl Filter for Subject {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;

    fn name() -> String {
        "fastbloom-rs 0.5.10".to_owned()
    }

    /// It packs 16 counters into a word, and takes only whole words.
    fn new(&Params { m, k, .. }: &Params) -> Option<Self> {
        let build = || {
            FilterBuilder::from_size_and_hashes(m as u64, k as u32).build_counting_bloom_filter()
        };
        m.is_multiple_of(16).then(|| Subject(build()))
    }

    fn add(&mut self, item: &u64) -> bool {
        self.0.add(&item.to_le_bytes());
        true
    }

    fn remove(&mut self, item: &u64) -> Option<bool> {
        self.0.remove(&item.to_le_bytes());
        None
    }

    fn has(&mut self, item: &u64) -> bool {
        self.0.contains(&item.to_le_bytes())
    }

    fn counter(&self, index: usize) -> Option<u32> {
        Some(self.0.counter_at(index as u64) as u32)
    }

    fn probes(&self, item: &u64) -> Option<Vec<usize>> {
        Some(
            self.0
                .get_hash_indices(&item.to_le_bytes())
                .iter()
                .map(|&index| index as usize)
                .collect(),
        )
    }
}

fn main() -> Result<(), bloomcheck::Error> {
    // Counting a repeated probe each time is safe, so it is allowed from the start.
    let each = Policy::CONTRACT.with_repeats(Repeats::Each);
    let report = Check::new().policy(each).without_files().run::<Subject>()?;
    println!("{report}");
    let [finding] = report.findings() else { panic!("there should be one finding") };
    assert_eq!(finding.summary(), "lowered a saturated counter");
    assert!(finding.length() <= 16);

    // Its README says that a counter holds at most 15 adds. This is the policy that it follows.
    let report = Check::new().policy(each.with_overflow(Overflow::Decrement)).run::<Subject>()?;
    println!("{report}");
    report.assert_pass();
    Ok(())
}
