//! A case as frames to step through. However long the case, the frames are few.

mod counters;
mod keys;
mod outline;

pub(super) use counters::{Beside, Board};
pub(super) use keys::timeline;
pub(super) use outline::{FEWEST_FRAMES, MOST_FRAMES, Trace};
