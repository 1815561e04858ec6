use growable_bloom_filter::GrowableBloom;

fn main() {
    let mut filter = GrowableBloom::new(1e-6, 100);
    (0..100).for_each(|key| _ = filter.insert(key));
    let wrong = (100..1_000_100).filter(|key| filter.contains(key)).count();
    assert!(wrong <= 10, "{wrong} false positives where 1 is expected");
}
