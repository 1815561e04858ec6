//! What may be done to a filter: what it allows, less whatever a search is steering round.

use super::{Case, Effect, Hello, Holdings, Key, Oddities, Role, Verb, Verbs};
use foldhash::HashSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub verbs: Verbs,
    /// The subject takes only integers, which count as already hashed.
    pub items_are_hashed: bool,
    pub absent_removes: bool,
    /// No key may have one of these.
    pub barred_oddities: Oddities,
    /// Adds of a key that has been removed.
    pub returns: bool,
    pub most_copies: u32,
    pub most_keys: usize,
}

/// Something that a case may do, and that a case can be kept from doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Feature {
    Uses(Verb),
    AbsentRemove,
    OddKey(Oddities),
    /// It holds this many copies of one key, which is at least two.
    Copies(u32),
    /// It holds more keys than its capacity.
    Overload,
    /// It holds more than half of its capacity.
    Crowding,
    Return,
}

impl Rules {
    pub fn of(hello: &Hello) -> Rules {
        Rules {
            verbs: hello.verbs(),
            items_are_hashed: !hello.takes_text(),
            absent_removes: hello.remove_absent && hello.has(Verb::Remove),
            barred_oddities: Oddities::NONE,
            returns: true,
            most_copies: if hello.duplicates { u32::MAX } else { 1 },
            most_keys: usize::MAX,
        }
    }

    /// The same rules, but with these features forbidden in a filter of this capacity.
    pub fn without(mut self, features: &[Feature], capacity: usize) -> Rules {
        for feature in features {
            match *feature {
                // A merge is a union with a new filter, and a restart is a save.
                Feature::Uses(Verb::Merge | Verb::Union) => {
                    self.verbs = self.verbs.without(&[Verb::Merge, Verb::Union])
                }
                Feature::Uses(Verb::Save) => {
                    self.verbs = self.verbs.without(&[Verb::Save, Verb::Restart, Verb::Damage])
                }
                Feature::Uses(Verb::Use | Verb::New) => {
                    self.verbs = self.verbs.iter().filter(|verb| !verb.takes_a_filter()).collect();
                }
                Feature::Uses(verb) => self.verbs.set(verb, false),
                Feature::AbsentRemove => self.absent_removes = false,
                Feature::OddKey(more) => self.barred_oddities = self.barred_oddities.with(more),
                Feature::Copies(copies) => self.most_copies = self.most_copies.min(copies - 1),
                Feature::Overload => self.most_keys = self.most_keys.min(capacity),
                Feature::Crowding => self.most_keys = self.most_keys.min(capacity.div_ceil(2)),
                Feature::Return => self.returns = false,
            }
        }
        self
    }

    pub fn allows_any_key(&self) -> bool {
        self.barred_oddities == Oddities::NONE
    }

    pub(super) fn allows(&self, key: &Key) -> bool {
        self.allows_any_key() || !key.oddities().meets(self.barred_oddities)
    }

    pub(super) fn allows_any_add(&self) -> bool {
        self.allows_any_key()
            && self.returns
            && (self.most_copies, self.most_keys) == (u32::MAX, usize::MAX)
    }
}

impl Feature {
    /// What the case does, the least ordinary first.
    pub fn all_in(case: &Case, refused: &[u64]) -> Vec<Feature> {
        let (mut holdings, mut removed) = (Holdings::default(), HashSet::default());
        let (mut absent_remove, mut returns) = (false, false);
        for (op, outcome) in case.ops_with(refused) {
            absent_remove |= holdings.record(op, outcome) == Role::AbsentRemove;
            match op.verb().row().effect {
                Effect::Removes => removed.extend(op.keys()),
                Effect::Adds => returns |= op.keys().iter().any(|key| removed.contains(key)),
                _ => {}
            }
        }
        // A refused add shows that the filter was as full as it gets.
        let load = if refused.is_empty() { holdings.most_keys } else { usize::MAX };
        let capacity = case.setup.size.capacity();
        let optional = Verb::ALL.iter().rev().filter(|verb| {
            verb.fits_anywhere()
                || verb.row().effect == Effect::Replaces
                || **verb == Verb::Parallel
        });
        let features = optional.map(|&verb| (case.uses(verb), Feature::Uses(verb))).chain([
            (absent_remove, Feature::AbsentRemove),
            (case.oddities() != Oddities::NONE, Feature::OddKey(case.oddities())),
            (holdings.most_copies > 1, Feature::Copies(holdings.most_copies)),
            (load > capacity, Feature::Overload),
            (load > capacity.div_ceil(2), Feature::Crowding),
            (returns, Feature::Return),
        ]);
        features.filter(|(present, _)| *present).map(|(_, feature)| feature).collect()
    }
}
