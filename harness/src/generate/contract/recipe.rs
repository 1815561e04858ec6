//! What one case will be like: its shape, its length, and its own mix of moves.

use super::spread;
use crate::error::{Error, Result};
use crate::spec::{MAX_OPS, Size};
use bloomcheck_oracle::Policy;
use fastrand::Rng;
use proptest::prelude::{Strategy, any};

/// Wider counters take too many adds to fill in a default run.
const MAX_FILLED_BITS: u32 = 16;

/// The space that cases are drawn from. The pairs are inclusive ranges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub m: (usize, usize),
    pub k: (usize, usize),
    /// `None` is enough to fill a counter and drain it again.
    pub max_ops: Option<u64>,
    pub policy: Policy,
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds { m: (2, 1 << 20), k: (1, 256), max_ops: None, policy: Policy::CONTRACT }
    }
}

impl Bounds {
    pub fn max_ops(&self) -> u64 {
        let fillable = self.policy.bits <= MAX_FILLED_BITS;
        self.max_ops.unwrap_or(if fillable {
            2000.max(5 * u64::from(self.policy.top()))
        } else {
            2000
        })
    }

    pub fn validate(&self) -> Result<()> {
        Size::Shape { m: self.m.1, k: self.k.1 }.checked().map_err(Error::Usage)?;
        let wrong = match (self.policy.bits, self.max_ops) {
            (bits @ (0 | 33..), _) => format!("bits is {bits}, but must be from 1 to 32"),
            (_, Some(ops)) if !(1..=MAX_OPS).contains(&ops) => {
                format!("max-ops is {ops}, but must be from 1 to {MAX_OPS}")
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(wrong))
    }
}

pub(super) const MOVES: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Recipe {
    pub m: usize,
    pub k: usize,
    pub length: u64,
    /// How many items the case keeps coming back to.
    pub hot_items: usize,
    /// How likely each move is. Some are zero, since a move that is left out cannot undo another.
    pub weights: [u8; MOVES],
    /// Decides everything else.
    pub entropy: u64,
}

impl Recipe {
    pub fn strategy(bounds: Bounds) -> impl Strategy<Value = Recipe> {
        let scales = (0..1000_u32, 0..1000_u32, 0..1000_u64);
        (scales, 1..=8_usize, any::<u64>(), any::<u64>()).prop_map(
            move |((m_scale, k_scale, length_scale), hot_items, swarm, entropy)| {
                let rng = &mut Rng::with_seed(entropy);
                Recipe {
                    m: size(rng, bounds.m, counters_range(m_scale)),
                    k: size(rng, bounds.k, probes_range(k_scale)),
                    length: length(rng, bounds, length_scale),
                    hot_items,
                    weights: swarm
                        .to_le_bytes()
                        .map(|byte| [0, 0, 0, 1, 1, 2, 4, 8][usize::from(byte % 8)]),
                    entropy: rng.u64(..),
                }
            },
        )
    }
}

/// Mostly small, where items collide and an op is cheap.
fn counters_range(scale: u32) -> (usize, usize) {
    match scale {
        0..400 => (2, 8),
        400..850 => (8, 128),
        850..978 => (128, 4096),
        978..988 => (4096, 65_535),
        988..998 => (65_536, 1 << 17),
        _ => (1 << 17, usize::MAX),
    }
}

fn probes_range(scale: u32) -> (usize, usize) {
    match scale {
        0..650 => (1, 4),
        650..930 => (4, 15),
        930..985 => (16, 40),
        _ => (40, usize::MAX),
    }
}

/// A value of the range that is `allowed`, often one next to a power of two or at the limit.
fn size(rng: &mut Rng, allowed: (usize, usize), (low, high): (usize, usize)) -> usize {
    let (low, high) = if low > allowed.1 { allowed } else { (low, high.min(allowed.1)) };
    let value = spread(rng, low as u64, high as u64) as usize;
    let value = match rng.u8(..16) {
        0 => high,
        // Filters that take only round sizes must get their share too.
        1..=3 => value.next_power_of_two(),
        4 => value.next_multiple_of(16),
        5 => value.next_power_of_two() - 1,
        6 => value.next_power_of_two() + 1,
        _ => value,
    };
    value.clamp(allowed.0, allowed.1)
}

/// Long cases are rare enough to take about as long in all as the short ones.
/// Where every filter is large, a short case saves little time, so there are more long ones.
fn length(rng: &mut Rng, bounds: Bounds, scale: u64) -> u64 {
    let max_ops = bounds.max_ops();
    let for_the_size = (bounds.m.0 as u64 / max_ops).min(500);
    let long_share = (1_000_000 / max_ops).clamp(2, 80).max(for_the_size);
    if scale < long_share {
        rng.u64(max_ops.div_ceil(2)..=max_ops)
    } else {
        // Every op is judged, so a case tests all of its shorter beginnings too.
        max_ops.min(120)
    }
}
