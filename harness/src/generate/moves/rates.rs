//! The moves that look for false positives: too many of them, or any that a twin does not give.

use super::{Move, Source};
use crate::generate::{Player, Style};
use crate::judge::{LEAST_CAPACITY, Play, Rate, rated_load};
use crate::spec::{Key, Op, Verb};

/// A sample is long enough to expect this many false positives, within these numbers of lookups.
const EXPECTED_POSITIVES: f64 = 50.0;
const LEAST_LOOKUPS: usize = 500;
const MOST_LOOKUPS: usize = 50_000;
/// A sample that is near the line, or over it and in doubt, is made four times as long up to this often.
const EXTENSIONS: u32 = 3;
/// This many lookups show whether a filter has begun to say yes to everything.
const SPOT_CHECK: usize = 4;
/// A twin is compared on the keys that were removed last, and on new ones: so many, or more if the program can afford it.
const REMOVED_FOR_A_TWIN: usize = 8;
const NEW_FOR_A_TWIN: usize = 8;
const MOST_NEW_FOR_A_TWIN: usize = 1000;
/// A rate is promised only up to here, unless the user names it. The usual formula fails above it.
const HIGHEST_JUDGED_RATE: f64 = 0.5;

impl Player<'_, '_> {
    pub(super) fn keep_to_the_promise(&mut self) -> Play {
        self.capacity = self.capacity.min(rated_load(self.size()));
        let most_keys = if self.session.hello.grows { usize::MAX } else { self.capacity };
        self.session.keep_to_distinct_keys(most_keys);
        self.is_keeping_the_promise = true;
        // An integer counts as already hashed, so only random ones are owed a rate.
        let is_owed_a_rate = self.keys.style.is_endless() && self.session.hello.takes_text();
        self.change_style(if is_owed_a_rate { self.keys.style } else { Style::Random })
    }

    /// A small filter strays too far from its design's average, unless the user has named its size or it grows.
    fn is_rated(&self) -> bool {
        let (size, load) = (self.size(), self.session.holdings().load());
        let is_usual = size.capacity().max(load) >= LEAST_CAPACITY
            && size.rate().is_none_or(|rate| rate <= HIGHEST_JUDGED_RATE);
        is_usual || self.session.size_is_named
    }

    pub(super) fn spot_check(&mut self) -> Play {
        if !self.is_rated() || !self.keys.style.is_endless() {
            return Ok(());
        }
        let keys = self.keys.take(SPOT_CHECK);
        if self.look_up(&keys)?.len() == SPOT_CHECK { self.sample_new_keys(false) } else { Ok(()) }
    }

    /// Only a sample that `is_shown` is in the report, and is long enough to tell a rate that is near the line.
    pub(super) fn sample_new_keys(&mut self, is_shown: bool) -> Play {
        let promised = self.size().rate().unwrap_or(0.01);
        let lookups = ((EXPECTED_POSITIVES / promised) as usize).clamp(LEAST_LOOKUPS, MOST_LOOKUPS);
        let keys = self.keys.take(
            if is_shown { lookups } else { 2 * LEAST_LOOKUPS }.min(self.ops_left() as usize / 2),
        );
        let mut rate = self.sample(&keys)?;
        for _ in 0..EXTENSIONS {
            let is_near = |rate: &Rate| {
                is_shown && !rate.is_low_enough() && rate.measured > rate.line() * 0.8
            };
            let Some(open) = rate
                .as_ref()
                .filter(|rate| rate.is_in_doubt() || is_near(rate) && !rate.is_too_high(false))
            else {
                break;
            };
            let more = self.keys.take(3 * open.lookups as usize);
            // It must be decided whatever the budget, or a rate over the line could pass.
            more.into_iter().try_for_each(|key| self.session.push(Op::Has(key).times(1)))?;
            rate = self.session.judge_promises()?;
        }
        self.show(rate.filter(|_| is_shown));
        Ok(())
    }

    pub(super) fn sample_removed_keys(&mut self) -> Play {
        // The last key is looked up just before a sample, and so can be no part of it.
        let (mut keys, last) = (std::mem::take(&mut self.left), self.pick(Source::Last));
        keys.retain(|key| *key != last);
        let rate = self.sample(&keys)?;
        self.show(rate);
        Ok(())
    }

    fn sample(&mut self, keys: &[Key]) -> Play<Option<Rate>> {
        if !self.is_rated() {
            return Ok(None);
        }
        // A key that has been asked about is no part of a sample, so this ends any earlier one.
        self.make(&Move::Has(Source::Last))?;
        self.each(Op::Has, keys, 1)?;
        self.session.judge_promises()
    }

    fn show(&mut self, rate: Option<Rate>) {
        let style: &str = self.keys.style.into();
        let of_type =
            self.session.played().0.setup.keys.map(|keys| format!(" {keys}")).unwrap_or_default();
        self.reach
            .rates
            .extend(rate.map(|rate| Rate { keys: format!("{style}{of_type}"), ..rate }));
    }

    pub(super) fn compare_with_a_twin(&mut self) -> Play {
        let new = (self.ops_left() as usize / 4).clamp(NEW_FOR_A_TWIN, MOST_NEW_FOR_A_TWIN);
        self.spent += new as u64;
        self.look_for_traces(new)
    }

    /// It costs nothing of the budget, so that it can end any program.
    pub(in crate::generate) fn look_for_traces(&mut self, new: usize) -> Play {
        let (laws, filter) = (self.session.played().0.setup.laws, self.session.holdings().filter());
        if laws.residue.is_empty() && laws.twin.is_empty()
            || filter.past.verbs.without(&[Verb::Add]).is_empty()
        {
            return Ok(());
        }
        let removed = self.removed.iter().rev().take(REMOVED_FOR_A_TWIN).cloned().collect();
        let keys = [removed, self.keys.take(new.max(NEW_FOR_A_TWIN))].concat();
        keys.into_iter().try_for_each(|key| self.session.push(Op::Has(key).times(1)))?;
        self.session.compare_with_a_twin()
    }
}
