//! Where counters are visible, runs the oracle beside the subject under each policy that may be its own.

use crate::generate::Trial;
use crate::judge::Play;
use crate::spec::{Key, Op, Outcome, Verb};
use bloomcheck_oracle::{Oracle, Policy, contract};

pub(super) const ROUNDS: usize = 12;
const KEYS_IN_A_ROUND: usize = 6;
const OPS_IN_A_ROUND: usize = 30;

/// Those of the policies under which the oracle's counters match the subject's after every op.
/// `None` if the subject's probes are not known.
pub(super) fn matching_policies(
    trial: &mut Trial,
    round: usize,
    policies: Vec<Policy>,
) -> Play<Option<Vec<Policy>>> {
    let counters =
        |trial: &mut Trial| Ok(trial.held.read(&[Op::new(Verb::Counters, &[])])?.remove(0));
    let m = counters(trial)?.len();
    let Some(keys) = keys_with_probes(trial, m)? else { return Ok(None) };
    let past_the_top =
        policies.first().map(|policy| policy.top()).filter(|&top| top < 1 << 16 && round == 0);
    let mut oracles: Vec<_> =
        policies.into_iter().map(|policy| (policy, Oracle::new(m, policy))).collect();
    for turn in 0..OPS_IN_A_ROUND {
        let (key, probes) = &keys[trial.rng.usize(..keys.len())];
        let steps = match turn < 2 || trial.rng.bool() {
            true => vec![
                Op::Add(key.clone())
                    .times(past_the_top.filter(|_| turn == 0).map_or(1, |top| top + 2)),
            ],
            // Every other round removes only held keys, which some filters need to stay in order.
            false => {
                vec![Op::Has(key.clone()).times(round as u32 % 2), Op::Remove(key.clone()).times(1)]
            }
        };
        let (said, actual) = (trial.held.play(steps)?.to_vec(), counters(trial)?);
        oracles.retain_mut(|(_, oracle)| {
            let positions = oracle.positions(probes);
            said.iter().for_each(|said| match said {
                Outcome::Added => oracle.add(&positions),
                Outcome::Removed | Outcome::Absent | Outcome::Unsaid => {
                    _ = oracle.remove(&positions)
                }
                _ => {}
            });
            oracle.counters().iter().map(|&counter| counter as usize).eq(actual.iter().copied())
        });
    }
    Ok(Some(oracles.into_iter().map(|(policy, _)| policy).collect()))
}

type Probed = (Key, Vec<usize>);

/// Half of them are the keys that repeat the most probes, out of many.
fn keys_with_probes(trial: &mut Trial, m: usize) -> Play<Option<Vec<Probed>>> {
    let (keys, hello) = (trial.keys.take(100), trial.held.hello);
    let probes = match trial.held.played().0.setup.shape() {
        _ if hello.has(Verb::Positions) => {
            trial.held.read(&keys.iter().map(Op::positions).collect::<Vec<_>>())?
        }
        Some((m, k)) if !hello.takes_text() => {
            keys.iter().filter_map(Key::item).map(|item| contract::probes(item, m, k)).collect()
        }
        _ => return Ok(None),
    };
    let fit = probes.iter().flatten().all(|&probe| probe < m);
    let mut ranked: Vec<_> = keys.into_iter().zip(probes).collect();
    ranked.sort_by_cached_key(|(_, probes)| contract::positions(probes).len());
    ranked.drain(KEYS_IN_A_ROUND / 2..ranked.len() - KEYS_IN_A_ROUND / 2);
    Ok(fit.then_some(ranked))
}
