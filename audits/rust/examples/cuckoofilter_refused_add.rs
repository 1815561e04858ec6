use cuckoofilter::CuckooFilter;
use std::hash::DefaultHasher;

fn main() {
    let mut filter = CuckooFilter::<DefaultHasher>::with_capacity(10_000);
    let held: Vec<_> = (0..17_000).filter(|key| filter.add(key).is_ok()).collect();
    let lost = held.iter().filter(|key| !filter.contains(key)).count();
    assert!(lost <= 100, "over 100 accepted keys are lost in 17,000 adds: {lost}");
}
