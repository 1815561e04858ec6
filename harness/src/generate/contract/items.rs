//! Items that collide, wrap round, or sit at a boundary.

use crate::spec::item_at;
use fastrand::Rng;

/// A new item, often a relative of one of the `earlier` ones.
pub(super) fn draw(rng: &mut Rng, m: u64, k: u64, earlier: &[u64]) -> u64 {
    let any_stride = rng.u64(1..m);
    let plan = rng.u8(..if earlier.is_empty() { 8 } else { 14 });
    match plan {
        0 | 1 => rng.u64(..),
        2 | 3 => rng.u64(..m * (m - 1)),
        4 => boundary(rng, m),
        5 => item_at(rng.u64(..m), returning_stride(rng, m, k), m),
        6 => item_at([0, m - 1][rng.usize(..2)], [1, m - 1, any_stride][rng.usize(..3)], m),
        // A later probe lands on the last counter.
        7 => item_at(m - 1 - rng.u64(..k) * any_stride % m, any_stride, m),
        _ => {
            let relative = earlier[rng.usize(..earlier.len())];
            let (start, stride) = (relative % m, 1 + relative / m % (m - 1));
            let probe = |i: u64| (start + i * stride) % m;
            match plan {
                // A twin: another item with the same probes.
                8 => relative
                    .checked_add(m * (m - 1) * rng.u64(1..4))
                    .unwrap_or(relative % (m * (m - 1))),
                // The same positions, backwards.
                9 => item_at(probe(k - 1), m - stride, m),
                // Its first positions are the relative's last ones.
                10 => item_at(probe(rng.u64(..k)), stride, m),
                // It shares one position, at any place in its walk.
                11 => item_at(
                    (probe(rng.u64(..k)) + m - rng.u64(..k) * any_stride % m) % m,
                    any_stride,
                    m,
                ),
                12 => item_at(probe(rng.u64(..k)), any_stride, m),
                // Its counters are next to the relative's, in the same byte or word.
                _ => item_at((start + [1, m - 1][rng.usize(..2)]) % m, stride, m),
            }
        }
    }
}

fn boundary(rng: &mut Rng, m: u64) -> u64 {
    let edges = [0, m, m * (m - 1), 1 << 8, 1 << 16, 1 << 31, 1 << 32, 1 << 53, 1 << 63];
    edges[rng.usize(..edges.len())].wrapping_add_signed(rng.i64(-2..=2))
}

/// A stride that comes back to its start within `k` probes, if m has such a divisor.
fn returning_stride(rng: &mut Rng, m: u64, k: u64) -> u64 {
    let from = rng.u64(2..=k.max(2));
    let period = (2..=from).rev().chain(from..=k).find(|period| m.is_multiple_of(*period));
    period.map_or(m - 1, |period| m / period * rng.u64(1..period))
}
