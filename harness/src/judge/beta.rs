//! The distribution function of the beta distribution, behind both binomial tails and Student's t.
//!
//! statrs has it too, but would add seven crates to every user's build.

use libm::lgamma;

/// Each halving gains a bit, and the bounds of a rate near 1e-12 need this many.
const HALVINGS: usize = 60;
/// The fraction is slowest at the mean, where it takes about the square root of `a` or `b` terms.
const MOST_TERMS: u32 = 1_000_000;
const PRECISION: f64 = 1e-15;
/// It stands in for a divisor of zero.
const TINY: f64 = 1e-300;

/// The regularised incomplete beta function: the chance of a value below `x`.
pub(super) fn below(a: f64, b: f64, x: f64) -> f64 {
    let ln_beta = lgamma(a) + lgamma(b) - lgamma(a + b);
    let scale = (a * x.ln() + b * (-x).ln_1p() - ln_beta).exp();
    // The fraction converges only up to about the mean. The other side is its mirror image.
    match x < (a + 1.0) / (a + b + 2.0) {
        true => scale / (a * continued_fraction(a, b, x)),
        false => 1.0 - scale / (b * continued_fraction(b, a, 1.0 - x)),
    }
}

/// The `x` at which [`below`] gives this chance.
pub(super) fn quantile(a: f64, b: f64, chance: f64) -> f64 {
    let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
        middle if below(a, b, middle) < chance => (middle, high),
        middle => (low, middle),
    };
    (0..HALVINGS).fold((0.0, 1.0), halve).0
}

/// The function's usual fraction 1 + d1 / (1 + d2 / (1 + ...)), by Lentz's method.
fn continued_fraction(a: f64, b: f64, x: f64) -> f64 {
    let nonzero = |value: f64| if value.abs() < TINY { TINY } else { value };
    let (mut value, mut upper, mut lower) = (1.0, 1.0, 0.0);
    for m in (0..MOST_TERMS).map(f64::from) {
        let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        let even = (m + 1.0) * (b - m - 1.0) * x / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
        let before = value;
        for term in [odd, even] {
            upper = nonzero(1.0 + term / upper);
            lower = nonzero(1.0 + term * lower).recip();
            value *= upper * lower;
        }
        if (value / before - 1.0).abs() < PRECISION {
            break;
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_close(ours: f64, exact: f64) {
        assert!((ours - exact).abs() <= 1e-4 * exact + TINY, "{ours}, and not {exact}");
    }

    /// The chance of at least this many hits, added up term by term.
    fn binomial_tail(least: u32, tries: f64, rate: f64) -> f64 {
        let (mut ln_term, mut tail) = (tries * (-rate).ln_1p(), 0.0);
        for hits in (0..4 * least + 200).take_while(|&hits| f64::from(hits) <= tries) {
            tail += if hits >= least { ln_term.exp() } else { 0.0 };
            let hits = f64::from(hits);
            ln_term += ((tries - hits) / (hits + 1.0) * rate / (1.0 - rate)).ln();
        }
        tail
    }

    #[test]
    fn it_gives_binomial_tails_on_both_sides_of_the_mean() {
        for hits in [1, 2, 40, 3000] {
            for tries in [1e4, 1e7, 1e9] {
                for share in [0.0, 0.01, 0.5, 0.9, 1.0, 1.1, 2.0] {
                    let (a, rate) = (f64::from(hits), share * f64::from(hits) / tries);
                    assert_close(below(a, tries - a + 1.0, rate), binomial_tail(hits, tries, rate));
                }
            }
        }
    }

    #[test]
    fn it_matches_closed_forms_where_the_counts_are_not_whole() {
        for x in [0.0, 1e-9, 0.2, 0.5, 0.97, 1.0_f64] {
            assert_close(below(2.3, 1.0, x), x.powf(2.3));
            assert_close(below(0.5, 0.5, x), x.sqrt().asin() / std::f64::consts::FRAC_PI_2);
        }
    }

    #[test]
    fn a_symmetric_distribution_has_half_below_its_middle_however_narrow_it_is() {
        for a in [0.5, 7.0, 1e4, 1e8] {
            assert!((below(a, a, 0.5) - 0.5).abs() < 1e-5, "{a}");
        }
    }
}
