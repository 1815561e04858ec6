use bloomfilter::Bloom;

fn main() {
    let seed = std::array::from_fn(|index| index as u8);
    let mut filter = Bloom::new_for_fp_rate_with_seed(100, 1e-6, &seed).unwrap();
    (0..100).for_each(|key| filter.set(&key));
    let wrong = (100..1_000_100).filter(|key| filter.check(key)).count();
    assert!(wrong <= 10, "{wrong} false positives where 1 is expected");
}
