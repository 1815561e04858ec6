fn main() {
    for hot in 1000..1100 {
        let mut filter = qfilter_0_1::Filter::new(400, 0.01);
        (0..450).for_each(|_| filter.insert_duplicated(hot).unwrap());
        (0..16).for_each(|key| filter.insert_duplicated(key).unwrap());
        (0..2).for_each(|_| _ = filter.remove(hot));
        let kept = (0..16).chain([hot]).all(|key| filter.contains(key));
        assert!(kept, "a key is lost beside 450 copies of another");
    }
}
