//! The one rule by which a rate or an early refusal becomes a finding, whichever job suspects it.
//!
//! Both are promises about a filter's average. One filter can be unlucky, and a guided search picks
//! its keys for their answers. So a suspicion counts only if filters with fresh keys and seeds bear it out.

use super::{Class, Detail, Failure};
use crate::error::Result;

/// So many of the first so many fresh filters must fail, if they hold at least so many keys.
struct Majority {
    least_keys: usize,
    failing: u64,
    of: u64,
}

/// The smaller filters are, the more they differ by chance.
const MAJORITIES: [Majority; 3] = [
    Majority { least_keys: 100_000, failing: 1, of: 1 },
    Majority { least_keys: 500, failing: 3, of: 4 },
    Majority { least_keys: 0, failing: 6, of: 8 },
];
/// A fault of some seeds only is sought in up to this many filters, which hold up to this many keys in all.
pub(crate) const MOST_FRESH_FILTERS: u64 = 256;
const MOST_FRESH_KEYS: usize = 2_000_000;
/// That search is given up if the first number of filters show nothing, or the second too little.
const CLEAN_FILTERS: u64 = 16;
const FILTERS_TO_GET_AHEAD: u64 = 64;
/// It is a bet on each filter that its rate is over the line, at each of these stakes. If the mean
/// rate is at the line or under it, the bets win these odds at most once in so many times (Ville's inequality).
const STAKES: [f64; 3] = [0.1, 0.3, 0.9];
const ODDS: f64 = 1e5;
/// The line for refusals: this share of filters may refuse early by bad luck.
const UNLUCKY_SHARE: f64 = 0.01;

/// A fresh filter's failure, if the suspicion of this class is borne out.
///
/// `fresh` plays the same moves on a new filter, with the keys and the seed that a number from 1 picks.
pub(crate) fn confirm_on_fresh_keys(
    class: &Class,
    keys_held: usize,
    mut fresh: impl FnMut(u64) -> Result<Vec<Failure>>,
) -> Result<Option<Failure>> {
    let majority = MAJORITIES.iter().find(|majority| keys_held >= majority.least_keys);
    let Majority { failing, of, .. } = *majority.expect("the last one suits any filter");
    let most = ((MOST_FRESH_KEYS / keys_held.max(1)) as u64).clamp(of, MOST_FRESH_FILTERS);
    let (mut first, mut failed, mut winnings) = (None, 0, [1.0; STAKES.len()]);
    for number in 1..=most {
        let failure = fresh(number)?.into_iter().find(|failure| failure.class == *class);
        let times_the_line = failure.as_ref().map_or(0.0, times_the_line);
        for (won, stake) in winnings.iter_mut().zip(STAKES) {
            *won *= 1.0 - stake + stake * times_the_line;
        }
        failed += u64::from(failure.is_some());
        first = first.or(failure);
        let odds = winnings.iter().sum::<f64>() / STAKES.len() as f64;
        if number <= of && failed >= failing || odds >= ODDS {
            return Ok(first);
        } else if failed == 0 && number >= CLEAN_FILTERS
            || odds < 1.0 && number >= FILTERS_TO_GET_AHEAD
        {
            break;
        }
    }
    Ok(None)
}

fn times_the_line(failure: &Failure) -> f64 {
    match &failure.detail {
        Detail::Rate(rate) => rate.measured / rate.line(),
        _ => UNLUCKY_SHARE.recip(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Rate;
    use crate::spec::{Case, Setup, Size};

    /// Filters that promise 1%, of which those that `fails` picks have this rate. Returns whether
    /// that is confirmed, and how many filters it took.
    fn confirmed(capacity: usize, rate: f64, fails: fn(u64) -> bool) -> (bool, u64) {
        let setup = Setup::black_box(Size::Rate { capacity, rate: 0.01 }, 0);
        let failure = Failure {
            case: Case::new(setup, []),
            refused: Vec::new(),
            class: Class::FalsePositives,
            detail: Detail::Rate(Rate::unmeasured(setup, 0).counted((rate * 1e4) as u64, 10_000)),
        };
        let mut filters = 0;
        let found = confirm_on_fresh_keys(&Class::FalsePositives, capacity, |number| {
            filters = number;
            Ok(Vec::from_iter(fails(number).then(|| failure.clone())))
        });
        (found.unwrap().is_some(), filters)
    }

    #[test]
    fn the_smaller_the_filter_the_more_must_agree() {
        let taken = [1_000_000, 1000, 10].map(|capacity| confirmed(capacity, 0.05, |_| true));
        assert_eq!(taken, [(true, 1), (true, 3), (true, 6)]);
    }

    #[test]
    fn a_fault_of_some_seeds_counts_only_if_it_takes_the_mean_over_the_line() {
        assert!(confirmed(1000, 1.0, |number| number % 4 == 0).0);
        assert!(confirmed(1000, 0.3, |number| number % 4 == 0).0);
        assert_eq!(confirmed(1000, 0.05, |number| number % 4 == 0), (false, FILTERS_TO_GET_AHEAD));
    }

    #[test]
    fn keys_that_were_picked_for_their_answers_confirm_nothing() {
        assert_eq!(confirmed(1000, 1.0, |_| false), (false, CLEAN_FILTERS));
    }
}
