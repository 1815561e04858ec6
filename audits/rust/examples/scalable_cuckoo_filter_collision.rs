use rand::{SeedableRng, rngs::StdRng};
use scalable_cuckoo_filter::ScalableCuckooFilterBuilder;

fn main() {
    let builder = ScalableCuckooFilterBuilder::new().rng(StdRng::seed_from_u64(0));
    let mut filter =
        builder.initial_capacity(1000).false_positive_probability(0.01).finish::<i32>();
    (0..10_000).for_each(|key| filter.insert(&key));
    (5000..10_000).for_each(|key| _ = filter.remove(&key));
    let lost = (0..5000).filter(|key| !filter.contains(key)).count();
    assert!(lost == 0, "removing 5,000 keys loses {lost} of the other 5,000");
}
