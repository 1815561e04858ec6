//! Finds the shards of a run whose results were not given.

use super::run::Run;
use crate::store::Report;
use crate::text::thousands;
use indexmap::IndexMap;
use std::collections::BTreeSet;

/// Any further ones are only counted.
const MOST_NAMED: usize = 10;

/// What the shards of one run have in common.
#[derive(PartialEq, Eq, Hash)]
struct Whole<'a> {
    command: &'a str,
    subject: &'a str,
    seed: u64,
    policy: Option<bloomcheck_oracle::Policy>,
    shards: u64,
}

/// For each run that lacks a shard, a result with no verdict that stands for what is missing.
pub(super) fn missing(runs: &[Run]) -> Vec<Report> {
    let mut wholes = IndexMap::<Whole, (&Report, BTreeSet<u64>)>::new();
    for report in runs.iter().filter_map(|run| run.report.as_ref()) {
        let Some((number, shards)) = number_and_count(report) else { continue };
        let Report { command, subject, seed, policy, .. } = report;
        let whole = Whole { command, subject, seed: *seed, policy: *policy, shards };
        wholes.entry(whole).or_insert((report, BTreeSet::new())).1.insert(number);
    }
    let lacking = wholes.iter().filter(|(whole, (_, given))| (given.len() as u64) < whole.shards);
    let stand_in = |(whole, (first, given)): (&Whole, &(&Report, BTreeSet<u64>))| {
        let sentence = sentence(whole, given);
        Report {
            format: first.format,
            command: first.command.clone(),
            subject: first.subject.clone(),
            seed: first.seed,
            lacking: vec![sentence.clone()],
            notes: vec![sentence],
            ..Report::default()
        }
    };
    lacking.map(stand_in).collect()
}

/// A result counts its shard from 1.
fn number_and_count(report: &Report) -> Option<(u64, u64)> {
    let (number, count) = report.shard.as_ref()?.split_once('/')?;
    let (number, count) = (number.parse().ok()?, count.parse().ok()?);
    (1..=count).contains(&number).then_some((number, count))
}

fn sentence(whole: &Whole, given: &BTreeSet<u64>) -> String {
    let Whole { command, subject, seed, shards, .. } = whole;
    let absent = (1..=*shards).filter(|number| !given.contains(number)).take(MOST_NAMED);
    let named: Vec<_> = absent.map(|number| format!("{number}/{shards}")).collect();
    let count = shards - given.len() as u64;
    let more = match count - named.len() as u64 {
        0 => String::new(),
        more => format!(" and {} more", thousands(more)),
    };
    let (noun, verb) = if count == 1 { ("Shard", "is") } else { ("Shards", "are") };
    let named = named.join(", ");
    format!("{noun} {named}{more} {verb} missing from the {command} of {subject} with seed {seed}.")
}
