//! The line: the false-positive rate above which a filter has broken its promise.

use crate::spec::{Setup, Size};

/// The default line, as a multiple of the promise, for a filter of this many keys or more.
const USUAL_TOLERANCE: f64 = 1.5;
const USUAL_FROM_CAPACITY: usize = 1000;
/// The usual formulas hold less well in a smaller filter. This was the line at every size in formats 1 and 2.
const LOOSE_TOLERANCE: f64 = 3.0;
/// The line of a filter from which no rate is due. It only rules out saying yes to most keys.
const LINE_WITHOUT_A_PROMISE: f64 = 0.5;
/// A filter that is sized by shape is filled until the usual formula gives this rate. It is never
/// held to a lower one, since blocks and double hashing rightly exceed that formula at low rates.
const RATE_OF_A_FULL_SHAPE: f64 = 0.1;
/// With this many counters for each probe, one key gives a rate of at most 25%.
const COUNTERS_FOR_ONE_KEY: usize = 4;

/// The user's tolerance, or else the default for this size.
pub(crate) fn tolerance(chosen: Option<f64>, size: Size) -> f64 {
    let is_small = size.capacity() < USUAL_FROM_CAPACITY;
    chosen.unwrap_or(if is_small { LOOSE_TOLERANCE } else { USUAL_TOLERANCE })
}

/// The most keys at which the rate is judged.
pub(crate) fn rated_load(size: Size) -> usize {
    let Size::Shape { m, k } = size else { return size.capacity() };
    let set = RATE_OF_A_FULL_SHAPE.powf(1.0 / k as f64);
    let load = (-(1.0 - set).ln() * m as f64 / k as f64) as usize;
    load.max((m >= COUNTERS_FOR_ONE_KEY * k).into())
}

/// For a filter that holds this many keys. Saying yes to everything is over it, however little was promised.
pub(super) fn line(setup: Setup, held: u64) -> f64 {
    let (due, tolerance) = match (setup.size, setup.laws.tolerance) {
        (Size::Rate { rate, .. }, tolerance) => (rate, tolerance.unwrap_or(LOOSE_TOLERANCE)),
        (Size::Shape { m, k }, Some(tolerance)) => {
            let unset = (1.0 - 1.0 / m as f64).powf(k as f64 * held as f64);
            ((1.0 - unset).powi(k as i32).max(RATE_OF_A_FULL_SHAPE), tolerance)
        }
        _ => return LINE_WITHOUT_A_PROMISE,
    };
    (tolerance * due).min(due.midpoint(1.0))
}
