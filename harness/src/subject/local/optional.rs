//! The call behind each optional op of a Rust filter.

use super::{Local, OPENED, lend, lend_all};
use crate::spec::{MAX_M, Op, Outcome, Verb};
use bloomcheck_oracle::{Filter, Sizing};

impl<F: Filter> Local<F> {
    /// The op's result. What else it gives is left in `numbers`. `None` if the type lacks the op.
    pub(super) fn optional(&mut self, op: &Op) -> Option<Outcome> {
        self.numbers.clear();
        if let Op::Numbered(verb, number) = *op {
            return self.with_another(verb, number).map(Outcome::of_optional);
        }
        let Local { filter, params, numbers, counters, key_text: scratch, .. } = self;
        let (filter, mut went_through) = (filter.as_mut().expect(OPENED), true);
        let texts = &mut vec![String::new(); op.keys().len()];
        match op.verb() {
            Verb::Reload => *filter = filter.reload()?,
            Verb::Compact => filter.compact()?,
            Verb::Merge => {
                let mut other = F::new(params).expect("`new` declined a size that it took before");
                went_through = op.keys().iter().all(|key| other.add(lend(key, scratch)))
                    && filter.union(&other).or_else(|| filter.merge(other))?;
            }
            Verb::Len => numbers.push(filter.count()? as usize),
            Verb::Count => numbers.push(filter.copies(lend(&op.keys()[0], scratch))? as usize),
            Verb::Counters => {
                filter.counter(0)?;
                let counted =
                    || (0..MAX_M).take_while(|&index| filter.counter(index).is_some()).count();
                counters.resize(if F::SIZING == Sizing::Shape { params.m } else { counted() }, 0);
                filter.copy_counters(counters);
                numbers.extend(counters.iter().map(|&counter| counter as usize));
            }
            Verb::Positions => *numbers = filter.probes(lend(&op.keys()[0], scratch))?,
            Verb::Clear => filter.clear_keys()?,
            Verb::Build => went_through = filter.build_from(&lend_all(op.keys(), texts)),
            Verb::AddMany => went_through = filter.add_many(&lend_all(op.keys(), texts))?,
            Verb::Bytes => numbers.push(filter.memory_bytes()? as usize),
            Verb::Save | Verb::Load | Verb::Damage => {
                let loaded = match op {
                    Op::Load(saved) => F::load_bytes(params, &saved.bytes),
                    Op::Damage(damage) => {
                        F::load_bytes(params, &damage.applied_to(&filter.save_bytes()?))
                    }
                    _ => F::load_bytes(params, &filter.save_bytes()?),
                };
                went_through = loaded.map(|loaded| *filter = loaded).is_some();
            }
            Verb::Parallel => _ = filter.as_shared()?,
            _ => return None,
        }
        Some(Outcome::of_optional(went_through))
    }

    /// For an op that takes a number. False means refused.
    fn with_another(&mut self, verb: Verb, number: u8) -> Option<bool> {
        match verb {
            Verb::New => return Some(self.make(self.setup.scaled(number).params())),
            Verb::Use => {
                self.others
                    .extend(self.filter.take().map(|filter| (self.number, (filter, self.params))));
                if let Some((filter, params)) = self.others.remove(&number) {
                    (self.filter, self.params) = (Some(filter), params);
                }
                self.number = number;
                return Some(true);
            }
            _ => {}
        }
        let filter = self.filter.as_mut().expect(OPENED);
        // Rust lets no filter be both sides of one call, so a copy stands in for it.
        let itself = (number == self.number).then(|| filter.copy().or_else(|| filter.reload()));
        let other = match &itself {
            Some(Some(copy)) => copy,
            Some(None) => return Some(false),
            None => &self.others.get(&number).expect(OPENED).0,
        };
        match verb {
            Verb::Copy => other.copy().map(|copy| *filter = copy).map(|()| true),
            Verb::Union => filter.union(other),
            _ => filter.intersect(other),
        }
    }
}
