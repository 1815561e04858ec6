use growable_bloom_filter::GrowableBloom;

fn main() {
    let mut filter = GrowableBloom::new(0.01, 100);
    (0..100_000).for_each(|key| _ = filter.insert(key));
    let wrong = (100_000..200_000).filter(|key| filter.contains(key)).count();
    assert!(wrong <= 3000, "{wrong} false positives where 1,000 are expected");
}
