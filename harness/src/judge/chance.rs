//! Exact binomial tails. A normal approximation raises false alarms when few hits are expected.

use statrs::function::beta::beta_reg;

/// Each halving gains a bit, and the bounds of a rate near 1e-12 need this many.
const HALVINGS: usize = 60;
/// On each side of a 95% interval.
const TAIL: f64 = 0.025;

/// The chance of at least this many hits, if each try hits at this rate.
pub(super) fn at_least(hits: u64, tries: u64, rate: f64) -> f64 {
    match hits {
        0 => 1.0,
        _ if hits > tries => 0.0,
        _ => beta_reg(hits as f64, (tries - hits + 1) as f64, rate),
    }
}

/// The 95% interval of Clopper and Pearson.
pub(super) fn interval(hits: u64, tries: u64) -> (f64, f64) {
    let rate_with = |chance: f64, hits: u64| {
        let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if at_least(hits, tries, middle) < chance => (middle, high),
            middle => (low, middle),
        };
        (0..HALVINGS).fold((0.0, 1.0), halve).0
    };
    (rate_with(TAIL, hits), rate_with(1.0 - TAIL, hits + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_match_worked_examples() {
        // Newcombe (1998), Table II.
        let rounded = |(low, high): (f64, f64)| format!("{low:.4} {high:.4}");
        assert_eq!(rounded(interval(81, 263)), "0.2527 0.3676");
        assert_eq!(rounded(interval(0, 20)), "0.0000 0.1684");
        assert_eq!(rounded(interval(20, 20)), "0.8316 1.0000");
    }

    #[test]
    fn a_tail_is_exact_where_few_hits_are_expected() {
        let one_or_more = 1.0 - (1.0 - 0.0003_f64).powi(100);
        assert!((at_least(1, 100, 0.0003) / one_or_more - 1.0).abs() < 1e-9);
        assert!((at_least(3, 3, 0.5) - 0.125).abs() < 1e-12);
        assert_eq!((at_least(0, 3, 0.5), at_least(4, 3, 0.5)), (1.0, 0.0));
    }
}
