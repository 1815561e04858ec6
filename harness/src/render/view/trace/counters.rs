//! The oracle's counters after each op, with a subject's beside them.

use super::outline::{FEWEST_FRAMES, Trace, framed, listed};
use crate::judge::Evidence;
use crate::judge::Model;
use crate::render::view::running::Running;
use crate::spec::{Case, Key, Op, Outcome};
use crate::text::plain;
use bloomcheck_oracle::contract;
use foldhash::HashMap;
use serde::Serialize;
use std::collections::BTreeSet;

/// Up to here, every counter is shown.
const ALL_SHOWN: usize = 128;
/// Beyond it, this many stay in view throughout, so that the picture holds still.
const PINNED: usize = 16;
/// A frame adds at most this many of its op's positions, and as many counters that differ.
const PASSING: usize = 24;
/// Each frame compares all counters, so a large filter gets fewer frames.
const COUNTERS_COMPARED: u64 = 1 << 27;

/// What stands beside the oracle.
pub(in crate::render::view) enum Beside<'a> {
    Nobody,
    /// A subject that is not here. It agreed with the oracle up to this op, where the record ends.
    Recorded(&'a Evidence),
    Live(Running),
}

/// A case with a shape, of adds, removes and lookups.
pub(in crate::render::view) struct Board<'a> {
    pub case: &'a Case,
    /// Where an earlier run saw the subject go wrong.
    pub evidence: Option<&'a Evidence>,
    /// The op at which the two are known to part. Its neighbours get frames too.
    pub parts_at: Option<u64>,
    pub describe: &'a dyn Fn(&Op) -> String,
    pub frames: u64,
}

#[derive(Serialize)]
#[serde(tag = "picture", rename = "counters")]
struct Frames {
    m: usize,
    top: u32,
    frames: Vec<Frame>,
}

#[derive(Default, Serialize)]
struct Frame {
    op: u64,
    text: String,
    probes: Vec<usize>,
    /// The counters that are shown, unless all are.
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<Vec<usize>>,
    oracle: Row,
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Row>,
    /// How many counters differ, shown or not.
    differing: usize,
    wrong_result: bool,
}

#[derive(Default, Serialize)]
struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'static str>,
    /// `None` if they are hidden, or the filter has crashed.
    counters: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crash: Option<String>,
}

/// A subject after an op: its result and all of its counters, or its last words.
type State = Result<(Option<Outcome>, Option<Vec<u32>>), String>;

impl Board<'_> {
    /// `None` if the oracle cannot follow the case, or does not arrive at the evidence.
    pub fn trace(&self, mut beside: Beside) -> Option<Trace> {
        let (m, _) = self.case.setup.shape()?;
        let probes_of = self.hashing()?;
        let pinned = self.pinned(m, &probes_of);
        let steps = listed(self.case, self.describe);
        let affordable = (COUNTERS_COMPARED / m as u64).max(FEWEST_FRAMES).min(self.frames);
        let framed = framed(self.case.length(), self.parts_at, &steps, affordable);

        let mut model = Model::new(&self.case.setup);
        let start = beside.state(0, Ok(None), &model);
        let mut frames = vec![frame(&model, None, start, &[], &pinned)];
        let (mut number, mut moment, mut crash) = (0, None, None);
        for step in &self.case.steps {
            let probes = probes_of(step.op.key()?);
            let positions = model.oracle.positions(&probes);
            for _ in 0..step.times {
                number += 1;
                let expected = model.apply(&step.op, &positions);
                let (actual, agrees) = match (&mut beside, &crash) {
                    (_, Some(message)) => (Err(String::clone(message)), false),
                    (Beside::Live(filter), None) => {
                        let seen = filter.apply(&step.op, &positions);
                        crash = seen.as_ref().err().cloned();
                        let right = positions.iter().map(|&p| &model.oracle.counters()[p]);
                        let agrees = seen.as_ref().is_ok_and(|(actual, counters)| {
                            *actual == expected && right.eq(counters)
                        });
                        (seen.map(|(actual, _)| actual), agrees)
                    }
                    (Beside::Recorded(evidence), None) if evidence.op == number => {
                        fits(evidence, &probes, &model).then_some((Ok(evidence.actual), false))?
                    }
                    _ => (Ok(expected), true),
                };
                if framed.contains(&number) || !agrees && moment.is_none() {
                    let state = beside.state(number, actual.map(Some), &model);
                    let frame = frame(&model, Some(expected), state, &probes, &pinned);
                    moment = moment.or((!agrees || frame.differing > 0).then_some(number));
                    frames.push(Frame { op: number, text: (self.describe)(&step.op), ..frame });
                }
            }
        }
        let picture = serde_json::json!(Frames { m, top: self.case.setup.policy.top(), frames });
        Some(Trace { length: number, steps, moment, picture })
    }

    /// Each key's probes: the subject's own if they are on record, or else the contract's.
    fn hashing(&self) -> Option<impl Fn(&Key) -> Vec<usize>> {
        let (m, k) = self.case.setup.shape()?;
        let recorded = self.evidence.iter().flat_map(|evidence| &evidence.own_probes);
        let own: HashMap<_, _> = recorded.map(|(key, probes)| (key, probes)).collect();
        let has_probes = |key: &Key| match own.get(key) {
            Some(probes) => probes.iter().all(|&probe| probe < m),
            None => own.is_empty() && key.item().is_some(),
        };
        let followed = self.case.steps.iter().all(|step| step.op.key().is_some_and(has_probes));
        followed.then_some(move |key: &Key| match (own.get(key), key.item()) {
            (None, Some(item)) => contract::probes(item, m, k),
            (probes, _) => probes.map(|&probes| probes.clone()).unwrap_or_default(),
        })
    }

    /// The counters of the evidence, then those of the last ops. `None` if all are shown.
    fn pinned(&self, m: usize, probes_of: impl Fn(&Key) -> Vec<usize>) -> Option<BTreeSet<usize>> {
        let changes = self.evidence.iter().flat_map(|evidence| &evidence.counters);
        let keys = self.case.steps.iter().rev().filter_map(|step| step.op.key()).take(100);
        let mut candidates = changes.map(|change| change.index).chain(keys.flat_map(probes_of));
        let mut pinned = BTreeSet::new();
        while let Some(index) = candidates.next().filter(|_| pinned.len() < PINNED) {
            pinned.extend((index < m).then_some(index));
        }
        (m > ALL_SHOWN).then_some(pinned)
    }
}

/// Whether the record is of this op in this state. A file may have been edited since.
fn fits(evidence: &Evidence, probes: &[usize], model: &Model) -> bool {
    let counters = model.oracle.counters();
    evidence.probes == probes
        && evidence.counters.iter().all(|c| counters.get(c.index) == Some(&c.expected))
}

impl Beside<'_> {
    fn state(
        &mut self,
        op: u64,
        result: Result<Option<Outcome>, String>,
        model: &Model,
    ) -> Option<State> {
        match self {
            Beside::Nobody => None,
            Beside::Live(filter) => {
                Some(result.and_then(|result| Ok((result, Some(filter.counters()?)))))
            }
            Beside::Recorded(evidence) if op > evidence.op => None,
            Beside::Recorded(evidence) => {
                let shown = evidence.counters.iter().all(|change| change.actual.is_some());
                let mut counters = shown.then(|| model.oracle.counters().to_vec());
                if let Some(counters) = counters.as_mut().filter(|_| op == evidence.op) {
                    evidence.wrong().for_each(|(change, actual)| counters[change.index] = actual);
                }
                Some(result.map(|result| (result, counters)))
            }
        }
    }
}

fn frame(
    model: &Model,
    expected: Option<Outcome>,
    subject: Option<State>,
    probes: &[usize],
    pinned: &Option<BTreeSet<usize>>,
) -> Frame {
    let right = model.oracle.counters();
    let (actual, counters) = match &subject {
        Some(Ok((actual, counters))) => (*actual, counters.as_deref().unwrap_or(right)),
        _ => (expected, right),
    };
    let mut differing = Vec::new();
    if counters != right {
        differing.extend((0..right.len()).filter(|&index| counters[index] != right[index]));
    }
    let columns = pinned.as_ref().map(|pinned| {
        let passing = probes.iter().take(PASSING).chain(differing.iter().take(PASSING));
        Vec::from_iter(pinned.iter().chain(passing).copied().collect::<BTreeSet<_>>())
    });
    let row = |result: Option<Outcome>, all: Option<&[u32]>| Row {
        result: result.map(Outcome::json),
        counters: all.map(|all| match &columns {
            Some(columns) => columns.iter().map(|&index| all[index]).collect(),
            None => all.to_vec(),
        }),
        crash: None,
    };
    Frame {
        probes: probes.to_vec(),
        oracle: row(expected, Some(right)),
        subject: subject.as_ref().map(|state| match state {
            Ok((actual, counters)) => row(*actual, counters.as_deref()),
            Err(message) => Row { crash: Some(plain(message)), ..Row::default() },
        }),
        differing: differing.len(),
        wrong_result: actual != expected && actual != Some(Outcome::Unsaid),
        columns,
        ..Frame::default()
    }
}
