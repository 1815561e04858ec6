//! Filters with their own hashing and no visible counters: safe ones, and one for each finding.
//!
//! A faulty one has no optional op beyond the one that is at fault, so its cause is never in doubt.

mod bloom;
mod bloom_variants;
mod cuckoo;
mod cuckoo_variants;
pub(crate) mod shared;
#[cfg(test)]
mod tests;

use crate::Visitor;

pub(crate) fn catalogue(visitor: &mut impl Visitor) {
    cuckoo::<cuckoo_variants::Safe>(visitor);
    bloom::<bloom_variants::Safe>(visitor);
    bloom::<bloom_variants::Strict>(visitor);

    bloom::<bloom_variants::Overflow>(visitor);
    cuckoo::<cuckoo_variants::DroppedTwin>(visitor);
    cuckoo::<cuckoo_variants::DroppedVictim>(visitor);
    cuckoo::<cuckoo_variants::WrongBucket>(visitor);
    cuckoo::<cuckoo_variants::LossyReload>(visitor);
    bloom::<bloom_variants::MaxMerge>(visitor);
    cuckoo::<cuckoo_variants::LossyCompact>(visitor);
    cuckoo::<cuckoo_variants::Housekeeping>(visitor);
    bloom::<bloom_variants::BlindRemove>(visitor);
    bloom::<bloom_variants::WeakHash>(visitor);
    cuckoo::<cuckoo_variants::FullPanic>(visitor);
    cuckoo::<cuckoo_variants::FullHang>(visitor);
    bloom::<bloom_variants::RunawayGrowth>(visitor);
}

fn bloom<V: bloom::Variant>(visitor: &mut impl Visitor) {
    visitor.black_box::<bloom::Bloom<V>>(V::ENTRY);
}

fn cuckoo<V: cuckoo::Variant>(visitor: &mut impl Visitor) {
    visitor.black_box::<cuckoo::Cuckoo<V>>(V::ENTRY);
}

/// Whether a filter of this size makes sense, and fits in memory.
pub(crate) fn can_build(capacity: usize, rate: f64) -> bool {
    (1..=1 << 28).contains(&capacity) && (1e-8..1.0).contains(&rate)
}

/// One of a family of independent hashes of `value`, reduced to `0..bound`.
pub(crate) fn pick(value: u64, family: usize, bound: usize) -> usize {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&value.to_le_bytes(), family as u64);
    ((u128::from(hash) * bound as u128) >> 64) as usize
}
