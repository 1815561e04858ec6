//! Says how far an audit got, and what was out of its reach.

use super::search::{Harvest, Reach};
use super::sizes::Sizes;
use crate::record::Report;
use crate::show::{counted, thousands};
use crate::subject::{Extra, Hello};

#[derive(Default)]
pub(super) struct Coverage {
    reach: Reach,
    too_slow: Vec<String>,
}

impl Coverage {
    /// Counts a series into the report, and returns its failures.
    pub fn record(&mut self, harvest: Harvest, report: &mut Report) -> Vec<crate::judge::Failure> {
        let Harvest { tried, declined, too_slow, reach, failures } = harvest;
        report.cases += tried.cases;
        report.skipped += declined;
        report.ops_checked += tried.ops;
        self.reach.extend(reach);
        // Later rounds measure the same things again.
        self.reach.rates.truncate(20);
        if too_slow && !self.too_slow.contains(&tried.scenario) {
            self.too_slow.push(tried.scenario.clone());
        }
        match report.tried.iter_mut().find(|earlier| earlier.scenario == tried.scenario) {
            Some(earlier) => {
                earlier.cases += tried.cases;
                earlier.ops += tried.ops;
            }
            None => report.tried.push(tried),
        }
        failures
    }

    pub fn close(self, hello: &Hello, sizes: &Sizes, report: &mut Report) {
        let Reach { capacities, keys, copies, turnovers, collided, rates } = self.reach;
        if keys < 2 && report.ops_checked > 0 && report.findings.is_empty() {
            report.doubt(format!(
                "The subject never held more than {} at once, so it has not been tested.",
                counted(keys as u64, "key")
            ));
        }
        if rates.is_empty()
            && report.ops_checked > 0
            && report.findings.is_empty()
            && report.tried.iter().any(|tried| tried.cases == 0)
        {
            report.doubt("The run was too short to measure false positives, and a filter that always says yes loses no key.");
        }
        let [least, most] =
            [capacities.first(), capacities.last()].map(|keys| keys.map_or(0, |&keys| keys as u64));
        let sizes = match sizes.all() {
            [only] => only.to_string(),
            _ => format!("capacities from {} to {}", thousands(least), thousands(most)),
        };
        let reached = [
            (keys as u64, "keys held at once"),
            (copies.into(), "copies of one key"),
            (turnovers, "capacities through a sliding window"),
        ];
        let reached = reached
            .iter()
            .filter(|(most, _)| *most > 0)
            .map(|(most, what)| format!("; up to {} {what}", thousands(*most)));
        report.notes.push(format!("Reached: {sizes}{}.", reached.collect::<String>()));

        let lacking: Vec<_> = Extra::IN_CASES
            .iter()
            .filter(|(op, _)| !hello.has(*op))
            .map(|(_, verb)| verb.name())
            .collect();
        let unplayed: Vec<_> = report
            .tried
            .iter()
            .filter(|tried| tried.cases == 0)
            .map(|tried| tried.scenario.as_str())
            .collect();
        let gaps = [
            (!hello.duplicates, "duplicates, which the subject forbids".into()),
            (!hello.remove_absent, "absent removes, which the subject forbids".into()),
            (
                !lacking.is_empty(),
                format!("the ops that it does not offer ({})", lacking.join(", ")),
            ),
            (!collided, "colliding keys, since none were found".into()),
            (rates.is_empty(), "the false-positive rate".into()),
            (
                !unplayed.is_empty(),
                format!("the scenarios that the run ended before ({})", unplayed.join(", ")),
            ),
            (
                !self.too_slow.is_empty(),
                format!(
                    "the rest of the scenarios in which it slowed to a crawl ({})",
                    self.too_slow.join(", ")
                ),
            ),
        ];
        let gaps: Vec<String> =
            gaps.into_iter().filter(|(applies, _)| *applies).map(|(_, gap)| gap).collect();
        if !gaps.is_empty() {
            report.notes.push(format!("Out of reach: {}.", gaps.join("; ")));
        }
        report.rates = rates;
    }
}
