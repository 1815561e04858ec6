//! The contract: `m` counters of 4 bits that start at zero, and `k` probes for each item.

/// A counter that reaches this value is saturated, and keeps it for good.
pub const TOP: u32 = 15;

/// The `k` counters that an item probes, repeats included. Needs `m >= 2`.
pub fn probes(item: u64, m: usize, k: usize) -> Vec<usize> {
    let m = m as u64;
    let h1 = item % m;
    let h2 = 1 + (item / m) % (m - 1);
    (0..k as u64).map(|i| ((h1 + i * h2) % m) as usize).collect()
}

/// An item's positions: its probes with repeats dropped, in the order they first appear.
pub fn positions(probes: &[usize]) -> Vec<usize> {
    let mut positions = Vec::with_capacity(probes.len());
    for probe in probes {
        if !positions.contains(probe) {
            positions.push(*probe);
        }
    }
    positions
}

/// Each position goes up by one, and stops at the top.
pub fn add(counters: &mut [u32], positions: &[usize]) {
    for &p in positions {
        counters[p] = (counters[p] + 1).min(TOP);
    }
}

/// If some position is zero, nothing changes and the answer is false.
/// Otherwise each position below the top goes down by one.
pub fn remove(counters: &mut [u32], positions: &[usize]) -> bool {
    if !has(counters, positions) {
        return false;
    }
    for &p in positions {
        if counters[p] < TOP {
            counters[p] -= 1;
        }
    }
    true
}

/// Whether every position is above zero.
pub fn has(counters: &[u32], positions: &[usize]) -> bool {
    positions.iter().all(|&p| counters[p] > 0)
}

/// How many copies of the item there may be: the least of its positions.
pub fn count(counters: &[u32], positions: &[usize]) -> u32 {
    positions.iter().map(|&p| counters[p]).min().unwrap_or(0)
}

/// Each counter goes up by the other filter's, and stops at the top.
pub fn union(counters: &mut [u32], other: &[u32]) {
    for (ours, theirs) in counters.iter_mut().zip(other) {
        *ours = (*ours + theirs).min(TOP);
    }
}

/// Each counter becomes the lower of itself and the other filter's.
pub fn intersect(counters: &mut [u32], other: &[u32]) {
    for (ours, theirs) in counters.iter_mut().zip(other) {
        *ours = (*ours).min(*theirs);
    }
}

/// Every counter goes back to zero, even a saturated one.
pub fn clear(counters: &mut [u32]) {
    counters.fill(0);
}
