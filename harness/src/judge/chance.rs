//! Exact binomial tails. A normal approximation raises false alarms when few hits are expected.

use super::beta;

/// On each side of a 95% interval.
const TAIL: f64 = 0.025;
/// A normal variable is this many standard deviations above its mean with that chance.
const NORMAL_BOUND: f64 = 1.959_963_984_540_054;

/// The chance of at least this many hits, if each try hits at this rate.
pub(super) fn at_least(hits: u64, tries: u64, rate: f64) -> f64 {
    match hits {
        0 => 1.0,
        _ if hits > tries => 0.0,
        _ => beta::below(hits as f64, (tries - hits + 1) as f64, rate),
    }
}

/// The 95% interval of Clopper and Pearson. The counts need not be whole.
pub(super) fn interval(hits: f64, tries: f64) -> (f64, f64) {
    let rate_with = |chance: f64, hits: f64| beta::quantile(hits, tries - hits + 1.0, chance);
    let low = if hits > 0.0 { rate_with(TAIL, hits) } else { 0.0 };
    (low, if hits < tries { rate_with(1.0 - TAIL, hits + 1.0) } else { 1.0 })
}

/// The mean of several filters' rates, and its 95% interval.
///
/// Filters differ, so their lookups tell less than as many of one filter would. As in Korn and
/// Graubard's method, the interval is that of the smaller sample which would vary as much.
pub(super) fn mean_and_interval(rates: &[f64], lookups: u64) -> (f64, (f64, f64)) {
    let (filters, mut tries) = (rates.len() as f64, lookups as f64);
    let mean = rates.iter().sum::<f64>() / filters;
    let squares: f64 = rates.iter().map(|rate| (rate - mean).powi(2)).sum();
    if squares > 0.0 {
        let widening = students_bound(filters - 1.0) / NORMAL_BOUND;
        let variance = squares / (filters - 1.0) / filters * widening.powi(2);
        tries = tries.min(mean * (1.0 - mean) / variance);
    }
    (mean, interval(mean * tries, tries))
}

/// Student's t with these degrees of freedom is above this with the chance `TAIL`.
fn students_bound(freedom: f64) -> f64 {
    let x = beta::quantile(freedom / 2.0, 0.5, 2.0 * TAIL);
    (freedom * (1.0 - x) / x).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_match_worked_examples() {
        // Newcombe (1998), Table II.
        let rounded = |(low, high): (f64, f64)| format!("{low:.4} {high:.4}");
        assert_eq!(rounded(interval(81.0, 263.0)), "0.2527 0.3676");
        assert_eq!(rounded(interval(0.0, 20.0)), "0.0000 0.1684");
        assert_eq!(rounded(interval(20.0, 20.0)), "0.8316 1.0000");
    }

    #[test]
    fn the_interval_of_a_mean_covers_it_though_filters_differ() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut covers = || {
            // Each filter's rate is anywhere from 0.5% to 1.5%, and is measured all but exactly.
            let rates: Vec<_> = (0..16).map(|_| 0.005 + rng.f64() / 100.0).collect();
            let (_, (low, high)) = mean_and_interval(&rates, 1 << 30);
            (low..high).contains(&0.01)
        };
        assert!((180..200).contains(&(0..200).filter(|_| covers()).count()));
    }

    #[test]
    fn students_bounds_match_the_tables() {
        let rounded = [1.0, 4.0, 30.0].map(|freedom| format!("{:.3}", students_bound(freedom)));
        assert_eq!(rounded, ["12.706", "2.776", "2.042"]);
    }

    #[test]
    fn filters_that_agree_count_as_one_sample() {
        assert_eq!(mean_and_interval(&[0.25; 4], 400), (0.25, interval(100.0, 400.0)));
    }

    #[test]
    fn a_tail_is_exact_where_few_hits_are_expected() {
        let one_or_more = 1.0 - (1.0 - 0.0003_f64).powi(100);
        assert!((at_least(1, 100, 0.0003) / one_or_more - 1.0).abs() < 1e-9);
        assert!((at_least(3, 3, 0.5) - 0.125).abs() < 1e-12);
        assert_eq!((at_least(0, 3, 0.5), at_least(4, 3, 0.5)), (1.0, 0.0));
    }
}
