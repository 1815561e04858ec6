//! Makes faults from seeds: a trigger crossed with a damage, planted in a safe filter.
//!
//! It shares no code with the search that it measures.

mod bases;
mod ledger;
mod planted;
mod trigger;

pub use bases::{Base, Visitor};
pub use planted::plant;

use fastrand::Rng;
use trigger::Trigger;

/// One fault.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The filter that it is planted in.
    pub base: Base,
    trigger: Trigger,
    damage: Damage,
}

/// What happens after each op that meets the trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    /// One copy goes: of the op's key if that is held, or else of the newest key.
    DropsACopy,
    /// Every copy of the oldest key goes.
    DropsABystander,
    SkipsTheNextAdd,
    ForgetsAll,
    SaysYesToAll,
    Panics,
}

impl Fault {
    /// The same seed always gives the same fault.
    pub fn new(seed: u64) -> Fault {
        use Damage::*;
        let rng = &mut Rng::with_seed(seed);
        let base = Base::ALL[rng.usize(..Base::ALL.len())];
        let trigger = Trigger::draw(base, rng);
        let damages = [
            DropsACopy,
            DropsACopy,
            DropsABystander,
            SkipsTheNextAdd,
            ForgetsAll,
            Panics,
            SaysYesToAll,
        ];
        // No rate is promised to a filter that is overloaded or holds copies, so only a history gets the last.
        let choices = damages.len() - usize::from(!trigger.keeps_the_promised_rate());
        Fault { base, trigger, damage: damages[rng.usize(..choices)] }
    }

    /// The kind of its trigger: `history`, `state`, `count`, `key` or `load`.
    pub fn kind(&self) -> &'static str {
        self.trigger.kind()
    }
}
