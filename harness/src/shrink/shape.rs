//! Passes that shrink m and k, and move the items along so that they still meet.

use super::{Minimiser, Pass};
use crate::spec::{Case, Key, Setup, Size, item_at};

/// Shapes are tried one by one up to this `m + k`.
const SMALL_RANK: usize = 12;
/// The same, for a guess that seldom pays.
const TINY_RANK: usize = 7;
/// The most ways to fill in the items that are tried for one shape.
const MAX_ASSIGNMENTS: u64 = 1500;

/// The same steps in another shape, with each item passed through `moved`.
fn reshape(case: &Case, m: usize, k: usize, moved: impl Fn(u64) -> u64) -> Case {
    let mut case = case.map_keys(|key| {
        Some(key.item().map_or_else(|| key.clone(), |item| Key::Item(moved(item))))
    });
    case.setup = Setup { size: Size::Shape { m, k }, ..case.setup };
    case
}

/// Every shape up to this `m + k`, the simplest first.
fn shapes(rank: usize) -> impl Iterator<Item = (usize, usize)> {
    (3..=rank).flat_map(|rank| (2..rank).map(move |m| (m, rank - m)))
}

impl Minimiser<'_> {
    /// Every run of a large filter is dear, so the other passes could use up the effort on it.
    pub(super) fn leave_large_shape(&mut self) -> Pass {
        let Some((m, k)) = self.case().setup.shape() else { return Ok(()) };
        self.attempt_sizes([64, 4096].into_iter().filter(|small| small * 16 <= m), k)
    }

    pub(super) fn shrink_shape(&mut self) -> Pass {
        let Some((m, k)) = self.case().setup.shape() else { return Ok(()) };
        self.bisect(1, k as u64, |this, k| this.attempt_shape(m, k as usize))?;
        let Some((m, k)) = self.case().setup.shape() else { return Ok(()) };
        // A subject may take only round sizes.
        self.attempt_sizes((1..m.ilog2() + 1).map(|bits| 1 << bits).filter(|&round| round < m), k)?;
        let Some((m, k)) = self.case().setup.shape() else { return Ok(()) };
        self.bisect(2, m as u64, |this, m| this.attempt_shape(m as usize, k))
    }

    /// Stops at the first `m` that is kept.
    fn attempt_sizes(&mut self, sizes: impl Iterator<Item = usize>, k: usize) -> Pass {
        for m in sizes {
            if self.attempt_shape(m, k)? {
                break;
            }
        }
        Ok(())
    }

    /// Tries the ways to carry the items over.
    fn attempt_shape(&mut self, m: usize, k: usize) -> Pass<bool> {
        let case = self.case().clone();
        let Some((old_m, old_k)) = case.setup.shape() else { return Ok(false) };
        let (old, new, dropped) = (old_m as u64, m as u64, old_k.saturating_sub(k) as u64);
        if self.attempt(reshape(&case, m, k, |item| item))? {
            return Ok(true);
        } else if self.declined {
            return Ok(false);
        }
        let walk = |item: u64| (item % old, 1 + item / old % (old - 1));
        let fit = |start: u64, stride: u64| item_at(start % new, 1 + (stride - 1) % (new - 1), new);
        let moves: [&dyn Fn((u64, u64)) -> u64; 4] = [
            // The same start and stride; with fewer probes, the last ones.
            &|(start, stride)| fit((start + dropped * stride) % old, stride),
            // As far from the end as before.
            &|(start, stride)| fit(new - 1 - (old - 1 - start) % new, stride),
            // To scale, so that a stride of half the ring stays one.
            &|(start, stride)| fit(start * new / old, (stride * new / old).max(1)),
            &|_| new - 1,
        ];
        self.attempt_any(
            moves.into_iter().map(|moved| reshape(&case, m, k, |item| moved(walk(item)))),
        )
    }

    /// Keeps the verbs, and tries every item in every place, in each of the smallest shapes.
    pub(super) fn try_small_shapes(&mut self) -> Pass {
        let case = self.case().clone();
        self.try_every_item(&case, SMALL_RANK.min(case.setup.size.rank().0))
    }

    /// In a slightly larger shape, one item may do the work of two. Only two ops are few enough to try
    /// every way.
    pub(super) fn try_one_op_fewer(&mut self) -> Pass {
        let case = self.case().clone();
        if case.length() != 3 {
            return Ok(());
        }
        for gone in 0..2 {
            let ops = case.ops().enumerate().filter(|(place, _)| *place != gone);
            self.try_every_item(
                &case.with_steps(ops.map(|(_, op)| op.clone().times(1))),
                TINY_RANK,
            )?;
        }
        Ok(())
    }

    fn try_every_item(&mut self, case: &Case, rank: usize) -> Pass {
        let (keys, ops) = (case.keys(), case.length());
        for (m, k) in shapes(rank) {
            if self.attempt(reshape(case, m, k, |item| item))? {
                return Ok(());
            } else if self.declined {
                continue;
            }
            let items = if k == 1 { m } else { m * (m - 1) } as u64;
            let ways = |places: u64| {
                items.checked_pow(places as u32).filter(|&ways| ways <= MAX_ASSIGNMENTS)
            };
            let setup = Setup { size: Size::Shape { m, k }, ..case.setup };
            // The item in one of several places, in the `way`th assignment.
            let pick = |way: u64, place: usize, places: u64| {
                Some(Key::Item(way / items.pow(places as u32 - 1 - place as u32) % items))
            };
            let found = if let Some(ways) = ways(ops) {
                self.attempt_any((0..ways).map(|way| {
                    let ops = case
                        .ops()
                        .enumerate()
                        .filter_map(|(place, op)| op.map_keys(|_| pick(way, place, ops)));
                    Case::new(setup, ops.map(|op| op.times(1)))
                }))?
            } else {
                let places = keys.len() as u64;
                self.attempt_any((0..ways(places).unwrap_or(0)).map(|way| {
                    let renamed = case.map_keys(|key| {
                        pick(way, keys.iter().position(|other| other == key)?, places)
                    });
                    Case { setup, ..renamed }
                }))?
            };
            if found {
                return Ok(());
            }
        }
        Ok(())
    }
}
