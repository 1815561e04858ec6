//! A safe filter with a fault planted in it.

use crate::ledger::{Event, Ledger};
use crate::trigger::Before;
use crate::{Damage, Fault};
use bloomcheck_oracle::{Filter, Key, Params, Sizing};
use std::sync::RwLock;

static PLANTED: RwLock<Option<Fault>> = RwLock::new(None);

/// Every filter that is built from now on has this fault, or none.
pub fn plant(fault: Option<Fault>) {
    *PLANTED.write().expect("nothing panics with the lock") = fault;
}

pub(crate) struct Planted<F> {
    filter: F,
    params: Params,
    fault: Option<Fault>,
    ledger: Ledger,
    skips_an_add: bool,
    says_yes: bool,
}

fn lend<K: Key + ?Sized>(key: &str) -> &K {
    K::from_text(key).expect("each base takes text")
}

impl<F: Filter> Planted<F> {
    /// Records what the ledger makes of an op that the filter has run, and strikes if that is the trigger.
    fn after(&mut self, key: Option<&str>, op: impl FnOnce(&mut Ledger) -> Event) {
        let (load, is_new) = (self.ledger.load(), self.ledger.arrivals == 0);
        let event = op(&mut self.ledger);
        self.ledger.record(event, key);
        let before = Before { capacity: self.params.capacity, load, is_new };
        let Some(fault) = self.fault.as_ref().filter(|f| f.trigger.is_met(before, &self.ledger))
        else {
            return;
        };
        let own = key.filter(|key| self.ledger.copies(key) > 0);
        let [oldest, newest] = [self.ledger.keys().next(), self.ledger.keys().next_back()];
        match (fault.damage, oldest, own.or(newest.map(String::as_str))) {
            (Damage::Panics, ..) => panic!("the planted fault"),
            (Damage::SaysYesToAll, ..) => self.says_yes = true,
            (Damage::DropsACopy, _, Some(key)) => _ = self.filter.remove(lend(key)),
            (Damage::DropsABystander, Some(key), _) => {
                (0..self.ledger.copies(key)).for_each(|_| _ = self.filter.remove(lend(key)));
            }
            (Damage::ForgetsAll, Some(_), _) => {
                self.filter = F::new(&self.params).expect("it was built")
            }
            // With nothing held, the next add stands in for the key that would have gone.
            _ => self.skips_an_add = true,
        }
    }

    /// The same keys, after an op that only a filter which takes `self` by reference is given.
    fn copied(&self, event: Event) -> Option<Self> {
        let filter = F::load_bytes(&self.params, &self.filter.save_bytes()?)?;
        let (fault, ledger) = (self.fault.clone(), self.ledger.clone());
        let mut copy = Planted { filter, fault, ledger, ..*self };
        copy.after(None, |_| event);
        Some(copy)
    }
}

thread_local! {
    /// A saved filter's past is no part of its bytes, so it waits here for the load that follows.
    static SAVED: std::cell::RefCell<Option<Box<dyn std::any::Any>>> = const { std::cell::RefCell::new(None) };
}

impl<F: Filter + 'static> Filter for Planted<F> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn new(params: &Params) -> Option<Self> {
        let fault = PLANTED.read().expect("nothing panics with the lock").clone();
        let (filter, (ledger, skips_an_add, says_yes)) = (F::new(params)?, Default::default());
        Some(Planted { filter, params: *params, fault, ledger, skips_an_add, says_yes })
    }

    fn add(&mut self, key: &str) -> bool {
        let added = std::mem::take(&mut self.skips_an_add) || self.filter.add(lend(key));
        self.after(Some(key), |ledger| if added { ledger.add(key) } else { Event::Refusal });
        added
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        let removed = self.filter.remove(lend(key));
        self.after(Some(key), |ledger| ledger.remove(key));
        removed
    }

    fn has(&mut self, key: &str) -> bool {
        let present = self.says_yes || self.filter.has(lend(key));
        self.after(Some(key), |ledger| ledger.look_up(key));
        present
    }

    fn reload(&self) -> Option<Self> {
        self.copied(Event::Reload)
    }

    fn compact(&mut self) -> Option<()> {
        self.filter.compact();
        self.after(None, |_| Event::Compact);
        Some(())
    }

    fn merge(&mut self, other: Self) -> Option<bool> {
        let merged = self.filter.merge(other.filter)?;
        self.after(
            None,
            |ledger| if merged { ledger.merge(&other.ledger) } else { Event::Refusal },
        );
        Some(merged)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.filter.clear_keys()?;
        self.after(None, Ledger::clear);
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        let bytes = self.filter.save_bytes()?;
        SAVED.set(Some(Box::new((bytes.clone(), self.copied(Event::Save)?))));
        Some(bytes)
    }

    /// Bytes from a file hold no past, so the fault starts afresh on them.
    fn load_bytes(params: &Params, bytes: &[u8]) -> Option<Self> {
        let (filter, saved) = (F::load_bytes(params, bytes), SAVED.take());
        match saved.and_then(|saved| saved.downcast::<(Vec<u8>, Self)>().ok()) {
            Some(saved) if saved.0 == bytes && saved.1.params == *params => Some(saved.1),
            _ => Some(Planted { filter: filter?, ..Self::new(params)? }),
        }
    }
}
