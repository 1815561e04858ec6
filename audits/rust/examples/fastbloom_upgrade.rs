fn main() {
    let mut old = fastbloom_0_14::BloomFilter::with_false_pos(0.01).seed(&1).expected_items(1000);
    old.insert_all(0..1000);
    let new =
        fastbloom::BloomFilter::from_vec(old.iter().collect()).seed(&1).hashes(old.num_hashes());
    let lost = (0..1000).filter(|key| !new.contains(key)).count();
    assert!(lost == 0, "{lost} of 1,000 keys are lost");
}
