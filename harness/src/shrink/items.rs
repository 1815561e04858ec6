//! The pass that makes each item as low as it will go.

use super::{Minimiser, Pass};
use crate::spec::Key;
use bloomcheck_oracle::contract;

const MAX_KEYS: usize = 32;

impl Minimiser<'_> {
    pub(super) fn lower_items(&mut self) -> Pass {
        let Some((m, k)) = self.case().setup.shape() else { return Ok(()) };
        for key in self.case().keys().into_iter().take(MAX_KEYS) {
            let Some(item) = key.item() else { continue };
            let case = self.case().clone();
            let with = |lower: u64| {
                case.map_keys(|other| {
                    Some(if *other == key { Key::Item(lower) } else { other.clone() })
                })
            };
            let ring = m as u64 * (m as u64 - 1);
            let powers = (3..64).map(|bits| 1 << bits);
            let probes = contract::probes(item, m, k.min(16)).into_iter().map(|probe| probe as u64);
            let twin = [item % ring];
            let guesses =
                (0..8).chain(twin).chain(probes).chain(powers).filter(|&lower| lower < item);
            if !self.attempt_any(guesses.map(with))? {
                self.bisect(0, item, |this, lower| this.attempt(with(lower)))?;
            }
        }
        Ok(())
    }
}
