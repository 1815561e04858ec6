//! What an audit measured, as text.

use super::{counted, thousands};
use crate::record::{Profile, Rate, Report, WhenFull};
use std::fmt::{self, Display, Formatter};

/// `0.97%`, to about three digits.
pub(crate) fn percent(share: f64) -> String {
    let decimals = if share > 0.0 { (-share.log10()).ceil().max(0.0) as usize } else { 0 };
    let text = format!("{:.decimals$}", share * 100.0);
    format!(
        "{}%",
        if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text }
    )
}

/// The summary of a finding of too many false positives.
pub(crate) fn excess(rate: &Rate) -> String {
    let asked = rate
        .promised
        .map_or(String::new(), |rate| format!(", where {} was asked for", percent(rate)));
    format!(
        "with {} held, {} of {} others are reported present ({}){asked}",
        counted(rate.held, "key"),
        thousands(rate.positives),
        thousands(rate.lookups),
        percent(rate.measured)
    )
}

impl Display for Profile {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let parts = [
            self.bits.map(|bits| format!("{bits}-bit counters")),
            self.overflow.map(|rule| format!("overflow {rule:?}").to_lowercase()),
            self.repeats.map(|rule| format!("repeats {rule:?}").to_lowercase()),
            self.removal.map(|rule| format!("removal {rule:?}").to_lowercase()),
            self.when_full.map(|full| match full {
                WhenFull::Refuses => "refuses when full".into(),
                WhenFull::Degrades => "degrades when full".into(),
                WhenFull::Grows => "grows when full".into(),
            }),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        f.write_str(&if parts.is_empty() { "not established".into() } else { parts.join(", ") })?;
        f.write_str(if self.confirmed { " (its counters match the oracle's)" } else { "" })
    }
}

impl Display for Rate {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} ({} to {})", percent(self.measured), percent(self.low), percent(self.high))?;
        if let Some(rate) = self.promised {
            write!(f, " for a promised {}", percent(rate))?;
        }
        let when = if self.churned { "after churn" } else { "fresh" };
        write!(f, ", with {} {} keys, {when}", thousands(self.held), self.keys)
    }
}

pub(super) fn measurements(f: &mut Formatter, report: &Report) -> fmt::Result {
    if let Some(profile) = &report.profile {
        writeln!(f, "profile: {profile}")?;
    }
    if !report.rates.is_empty() {
        writeln!(f, "false positives (95% interval):")?;
        report.rates.iter().try_for_each(|rate| writeln!(f, "  {rate}"))?;
    }
    if !report.tried.is_empty() {
        let each =
            report.tried.iter().map(|tried| format!("{} {}", tried.scenario, thousands(tried.ops)));
        writeln!(f, "{}", super::wrap("ops by scenario: ", &each.collect::<Vec<_>>().join(", ")))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::percent;

    #[test]
    fn percentages_keep_about_three_digits() {
        assert_eq!(
            [0.0, 1.0, 0.1, 0.01, 0.009_73, 0.000_01, 0.256].map(percent),
            ["0%", "100%", "10%", "1%", "0.973%", "0.001%", "25.6%"]
        );
    }
}
