//! How many copies a filter counts, and what it does beyond that, from its results alone.

use super::Profiler;
use crate::error::Result;
use crate::spec::{Size, Verb};
use crate::text::thousands;
use crate::triage::{Counting, MOST_BITS, Trip};
use bloomcheck_oracle::{Overflow, Repeats, Sizing};

/// A repeated probe is sought among so many keys, or among fewer if their trips would take more ops.
const MOST_KEYS_TRIED: u64 = 100;
const OPS_OF_ALL_TRIPS: u64 = 20_000;

impl Profiler<'_, '_> {
    pub(super) fn counting(&mut self) -> Result<()> {
        if !self.hello.has(Verb::Remove) || !self.hello.duplicates {
            return Ok(());
        }
        self.design.laws.counts_to = match self
            .experiments
            .counting(self.sizes.like(2000, 0.1), MOST_BITS)?
        {
            Counting::Exact => {
                let copies = thousands(1 << MOST_BITS);
                self.note(format!("It counts {copies} copies of a key exactly, so any counters are wider than {MOST_BITS} bits."));
                Some(1 << MOST_BITS)
            }
            Counting::Counters(bits, rule) => {
                let exact_height = (1 << bits) - 1 - u32::from(rule == Overflow::Sticky);
                let repeats = self.repeats(bits, exact_height)?;
                let profile = &mut self.design.profile;
                (profile.bits, profile.overflow, profile.repeats) =
                    (Some(bits), Some(rule), repeats);
                Some(exact_height)
            }
            Counting::ExactTo(height) => Some(height),
            Counting::Refuses => None,
        };
        Ok(())
    }

    /// If each repeated probe counts, a key that has one reaches the top early.
    fn repeats(&mut self, bits: u32, height: u32) -> Result<Option<Repeats>> {
        // With more probes than counters, every key repeats one.
        let may_crowd =
            self.hello.sizing == Sizing::Shape && !self.experiments.session.size_is_named;
        for m in [2, 16, 64].into_iter().filter(|_| may_crowd) {
            match self.experiments.trip(Size::Shape { m, k: 4 * m }, 0, height)? {
                Trip::Exact => return Ok(Some(Repeats::Once)),
                Trip::Off(_) => return Ok(Some(Repeats::Each)),
                Trip::Cut => {}
            }
        }
        // In a small filter some keys do by chance. If none shows it, nothing is established.
        for key in 0..(OPS_OF_ALL_TRIPS >> bits).min(MOST_KEYS_TRIED) {
            if let Trip::Off(_) = self.experiments.trip(self.sizes.like(4, 0.001), key, height)? {
                return Ok(Some(Repeats::Each));
            }
        }
        Ok(None)
    }
}
