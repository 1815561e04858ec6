//! The state of one filter in play.

use crate::judge::Failure;
use crate::spec::{Case, Holdings, Key, Outcome, Role, Rules, Setup, Step};

/// What is known about the filter that is open.
pub(super) struct Current {
    pub rules: Rules,
    pub holdings: Holdings,
    /// The ops that have been admitted. Misuse never gets here.
    pub played: Case,
    /// Admitted, and not sent yet.
    pub queue: Vec<Step>,
    pub outcomes: Vec<Outcome>,
    pub refused: Vec<u64>,
    pub left_out: u64,
    pub least_ordinary: Role,
    /// The number of the first lookup that missed a held key, and the least ordinary op before it.
    pub loss: Option<(u64, Role)>,
    /// The first held key that a thread missed, and whether that had added it itself.
    pub glimpse: Option<(Key, bool)>,
    /// A static filter is not made until the length of its list is known.
    pub is_made: bool,
    /// Any other failure.
    pub failures: Vec<Failure>,
}

impl Current {
    pub fn new(setup: Setup, rules: Rules) -> Current {
        let (holdings, queue, outcomes, refused, left_out, least_ordinary, loss, failures) =
            Default::default();
        let played = Case::new(setup, []);
        Current {
            rules,
            holdings,
            played,
            queue,
            outcomes,
            refused,
            left_out,
            least_ordinary,
            loss,
            glimpse: None,
            is_made: false,
            failures,
        }
    }
}
