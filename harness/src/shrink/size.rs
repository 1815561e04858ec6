//! The passes that move a black box's case to a simpler size.

use super::reroll::{MOST_KEYS, redraw, resize};
use super::{Minimiser, Pass};
use crate::spec::{Key, Kind, Size, USUAL_RATES};
use fastrand::Rng;

/// Other keys are drawn so many times at each of so many of the simplest sizes.
const DRAWS_FOR_A_SIZE: usize = 40;
const SIZES_WITH_DRAWS: usize = 150;
/// Those sizes are no larger than the case's own, or than this.
const SMALL_CAPACITY: usize = 128;
/// Rates that are easy to read, the nearest to the usual ones first.
const ROUND_RATES: [f64; 11] = [0.5, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 0.9];
/// A case of up to so many ops is tried at each capacity up to this one, since a fault may need one size in many.
const SHORT_CASE: u64 = 16;
const EACH_CAPACITY_TO: usize = 1024;

impl Minimiser<'_> {
    /// Runaway growth is seldom about which keys, and a large filter gets to the cap in fewer ops.
    pub(super) fn hasten_growth(&mut self) -> Pass {
        if self.best.class.kind() == Kind::Memory {
            self.attempt(self.case().map_keys(|_| Some(Key::Item(0))))?;
            if let Some(&largest) = self.sizes.iter().max_by_key(|size| size.rank()) {
                self.attempt_shorter(resize(self.case(), largest))?;
            }
        }
        Ok(())
    }

    pub(super) fn try_round_sizes(&mut self) -> Pass {
        let (case, mut rng) = (self.case().clone(), Rng::with_seed(self.improvements));
        let order = |size: &Size| (size.oddness(), size.rank());
        let simpler = self.sizes.iter().filter(|size| order(size) < order(&case.setup.size));
        let resized = Vec::from_iter(simpler.map(|size| resize(&case, *size)));
        // A fault of size needs no luck, and must not wait for the draws at every smaller one.
        let is_short = case.length() <= SHORT_CASE;
        if is_short && (self.attempt_any(resized.clone())? || !self.needs_luck()?) {
            return Ok(());
        }
        let draws = if case.keys().len() <= MOST_KEYS { DRAWS_FOR_A_SIZE } else { 0 };
        // Keys meet less often in a larger filter.
        let largest = case.setup.size.capacity().max(SMALL_CAPACITY);
        let hopeful = resized.into_iter().filter(|case| case.setup.size.capacity() <= largest);
        for resized in hopeful.take(SIZES_WITH_DRAWS) {
            if self.attempt(resized.clone())?
                || self.attempt_any((0..draws).map(|_| redraw(&resized, &mut rng)))?
            {
                break;
            }
        }
        Ok(())
    }

    /// Between the round sizes. It does nothing where the user has named the size.
    pub(super) fn lower_the_rate_and_capacity(&mut self) -> Pass {
        let (case, size) = (self.case().clone(), self.case().setup.size);
        let capacities = self
            .sizes
            .iter()
            .filter(|round| round.oddness() <= size.oddness())
            .map(|round| round.capacity());
        let Some(least) =
            capacities.min().filter(|_| self.sizes.len() > 1 && case.setup.shape().is_none())
        else {
            return Ok(());
        };
        if let Size::Rate { capacity, .. } = size {
            let rates = USUAL_RATES.into_iter().chain(ROUND_RATES);
            if self.attempt_any(rates.map(|rate| resize(&case, Size::Rate { capacity, rate })))? {
                return Ok(());
            }
        }
        let at = |capacity: usize| resize(&case, size.with_capacity(capacity));
        let is_cheap = case.length() <= SHORT_CASE && !self.best.class.kind().is_costly();
        if is_cheap && self.attempt_any((least..size.capacity().min(EACH_CAPACITY_TO)).map(at))? {
            return Ok(());
        }
        self.bisect(least as u64, size.capacity() as u64, |this, capacity| {
            this.attempt(at(capacity as usize))
        })
    }
}
