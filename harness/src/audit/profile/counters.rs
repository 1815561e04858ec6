//! Where counters are visible, runs the oracle beside the subject under each policy that may be its own.

use super::bench::{Bench, Trial, Void};
use crate::case::{Key, Op, Size};
use crate::subject::Extra;
use bloomcheck_oracle::{Oracle, Policy, contract};

const ROUNDS: usize = 12;
const KEYS_IN_A_ROUND: usize = 6;
const OPS_IN_A_ROUND: usize = 30;

impl Bench<'_> {
    /// Those of the policies under which the oracle's counters match the subject's after every op.
    pub fn matching_policies(
        &mut self,
        size: Size,
        mut policies: Vec<Policy>,
    ) -> Trial<Vec<Policy>> {
        let top = policies.iter().map(|policy| policy.top()).min().filter(|&top| top < 1 << 16);
        for round in 0..ROUNDS {
            self.open(size)?;
            let m = self.driver.counters()?.len();
            let keys = self.keys_with_probes(size, m)?;
            let mut oracles: Vec<_> =
                policies.iter().map(|&policy| (policy, Oracle::new(m, policy))).collect();
            let mut copies = [0; KEYS_IN_A_ROUND];
            // Every other round removes only held keys, which some filters need to stay in order.
            let absent_removes = self.hello.remove_absent && round % 2 == 1;
            for turn in 0..OPS_IN_A_ROUND {
                let (index, adds) = (self.rng.usize(..keys.len()), turn < 2 || self.rng.bool());
                let (key, probes) = &keys[index];
                let hot = top.filter(|_| self.hello.duplicates && round == 0 && turn == 0);
                let (op, times) = match adds {
                    true if copies[index] > 0 && !self.hello.duplicates => continue,
                    true => (Op::Add(key.clone()), hot.map_or(1, |top| top + 2)),
                    false if copies[index] == 0 && !absent_removes => continue,
                    false => (Op::Remove(key.clone()), 1),
                };
                copies[index] =
                    if adds { copies[index] + times } else { copies[index].saturating_sub(1) };
                self.run(&[op.times(times)])?;
                let counters = self.driver.counters()?;
                oracles.retain_mut(|(_, oracle)| {
                    let positions = oracle.positions(probes);
                    (0..times).for_each(|_| {
                        if adds { oracle.add(&positions) } else { _ = oracle.remove(&positions) }
                    });
                    oracle.counters() == counters
                });
            }
            policies = oracles.into_iter().map(|(policy, _)| policy).collect();
        }
        Ok(policies)
    }

    /// Half of them are the keys that repeat the most probes, out of many.
    fn keys_with_probes(&mut self, size: Size, m: usize) -> Trial<Vec<(Key, Vec<usize>)>> {
        let keys = self.keys.take(100);
        let probes = match size {
            _ if self.hello.has(Extra::Positions) => {
                self.driver.probes(&keys.iter().collect::<Vec<_>>())?
            }
            Size::Shape { m, k } if !self.hello.takes_text() => {
                keys.iter().filter_map(Key::item).map(|item| contract::probes(item, m, k)).collect()
            }
            _ => return Err(Void::Balked),
        };
        if probes.iter().flatten().any(|&probe| probe >= m) {
            return Err(Void::Balked);
        }
        let mut ranked: Vec<_> = keys.into_iter().zip(probes).collect();
        ranked.sort_by_cached_key(|(_, probes)| contract::positions(probes).len());
        ranked.drain(KEYS_IN_A_ROUND / 2..ranked.len() - KEYS_IN_A_ROUND / 2);
        Ok(ranked)
    }
}
