use bloomcheck::{Family, Filter, Params, Sizing};

pub struct Subject(overrun::Bloom);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;
    const FAMILY: Family = Family::InsertOnly;

    fn new(params: &Params) -> Option<Self> {
        Some(Subject(overrun::Bloom::new(params.capacity)))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.insert(key);
        true
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }
}
