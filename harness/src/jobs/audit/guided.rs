//! The guided search: it keeps the programs that reach something new, and mutates those.
//!
//! What is new is a state of the model, or a place in the library if the subject has `coverage`.

use super::Prepared;
use super::coverage::{self, Places};
use super::summary::Summary;
use crate::error::Result;
use crate::generate::features::{Feature, features};
use crate::generate::{Dictionary, Mutator, Program, spread};
use crate::judge::{Ruling, Session};
use crate::spec::{Case, Step};
use crate::store::Report;
use fastrand::Rng;
use foldhash::HashSet;

/// The search begins with this many of the audit's programs, and later draws one in so many.
const SEEDS: u64 = 96;
const ONE_DRAWN_IN: u8 = 16;
/// They are cut to this many ops, since recording coverage is slow.
const MOST_OPS_OF_A_SEED: u64 = 1500;
/// A case that reaches a new place is kept op by op, if at most so many steps of it are needed.
const MOST_EXACT_STEPS: usize = 64;
/// No more programs are kept for the model's states.
const MOST_FOR_FEATURES: usize = 4096;

/// What has been reached, and by which programs.
#[derive(Default)]
pub(super) struct Corpus {
    places: Places,
    features: HashSet<Feature>,
    /// The latest last.
    for_places: Vec<Program>,
    for_features: Vec<Program>,
    /// The library's constants and lines. They are asked for once.
    code: Option<(Dictionary, Vec<String>)>,
    pub played: u64,
}

/// One thread's part of the search. It adds to the corpus only when its piece is over.
pub(super) struct Guided<'a> {
    pub prepared: &'a Prepared,
    pub corpus: &'a Corpus,
    pub additions: &'a mut Corpus,
    pub summary: &'a mut Summary,
}

impl Corpus {
    pub fn extend(&mut self, additions: Corpus) {
        // Two threads may have reached the same things.
        if !additions.places.is_subset(&self.places) {
            self.for_places.extend(additions.for_places);
        }
        self.for_features.extend(additions.for_features);
        self.for_features.truncate(MOST_FOR_FEATURES);
        self.places.extend(additions.places);
        self.features.extend(additions.features);
        self.code = self.code.take().or(additions.code);
        self.played += additions.played;
    }

    pub fn describe(&self, report: &mut Report) {
        if let Some((_, lines)) = &self.code {
            coverage::describe(lines, &self.places, "the guided cases", report);
        }
    }

    /// One that has reached a new place of late is the likeliest to lead further.
    fn pick(&self, rng: &mut Rng) -> Option<&Program> {
        let latest = self.for_places.len() as u64;
        match rng.u8(..4) {
            _ if latest == 0 => rng.choice(&self.for_features),
            0 => rng.choice(&self.for_features),
            1 => rng.choice(&self.for_places),
            _ => self.for_places.get((latest - spread(rng, 1, latest)) as usize),
        }
    }
}

impl Guided<'_> {
    /// Plays the guided case with this number.
    pub fn play(
        &mut self,
        number: u64,
        seed: u64,
        session: &mut Session,
    ) -> Result<(Program, Ruling)> {
        if self.corpus.code.is_none() && self.additions.code.is_none() {
            self.additions.code =
                Some((coverage::constants(session)?, coverage::all_lines(session)?));
        }
        let program = self.program(number, seed, session);
        let (referee, summary) = (self.prepared.referee(), &mut *self.summary);
        let (ruling, places) =
            coverage::record(session, |session| referee.rule_on(&program, session, summary))?;
        // Its keys are picked for what they reach, so its rates are no measurement.
        self.summary.reach.rates.clear();
        self.additions.played += 1;
        let is_new = |place: &String| {
            !self.corpus.places.contains(place) && !self.additions.places.contains(place)
        };
        let new_places: Places = places.into_iter().filter(is_new).collect();
        if matches!(ruling, Ruling::Pass) {
            self.keep_if_new(&program, &new_places, session)?;
        }
        self.additions.places.extend(new_places);
        Ok((program, ruling))
    }

    fn program(&self, number: u64, seed: u64, session: &Session) -> Program {
        let Prepared { sizes, sequence, .. } = self.prepared;
        let mut rng =
            Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), !seed));
        let parents = [self.corpus.pick(&mut rng), self.corpus.pick(&mut rng)];
        match (parents, &self.corpus.code) {
            ([Some(parent), Some(other)], Some((dictionary, _)))
                if number >= SEEDS && rng.u8(..ONE_DRAWN_IN) > 0 =>
            {
                Mutator { hello: session.hello, sizes, dictionary, operands: None, rng }
                    .mutate(parent, other)
            }
            _ => {
                let place = if number < SEEDS { number } else { rng.u64(..sequence.round()) };
                sequence
                    .draw(place, rng.u64(..), session.hello, sizes)
                    .program
                    .alone_within(MOST_OPS_OF_A_SEED)
            }
        }
    }

    fn keep_if_new(
        &mut self,
        program: &Program,
        new_places: &Places,
        session: &mut Session,
    ) -> Result<()> {
        let case = session.played().0.clone();
        let mut reached = features(&case, session.refused());
        reached.retain(|feature| {
            !self.corpus.features.contains(feature) && self.additions.features.insert(*feature)
        });
        self.additions.for_features.extend((!reached.is_empty()).then(|| program.clone()));
        if !new_places.is_empty() {
            let exact = shortest_way(&case, new_places, session)?
                .and_then(|case| Program::of_case(&case).ok());
            self.additions.for_places.push(exact.unwrap_or_else(|| program.clone()));
        }
        Ok(())
    }
}

/// The part of the case that ends where the last of these places is reached. A further op then goes on from there.
fn shortest_way(case: &Case, places: &Places, session: &mut Session) -> Result<Option<Case>> {
    let mut reaches = |steps: &[Step]| {
        let play = |session: &mut Session| {
            let played =
                session.open(case.setup).and_then(|()| session.play(steps.to_vec()).map(drop));
            session.finish(played).map(|ruling| matches!(ruling, Ruling::Pass))
        };
        coverage::record(session, play)
            .map(|(passes, reached)| passes && places.is_subset(&reached))
    };
    let ops = Vec::from_iter(case.ops().map(|op| op.clone().times(1)));
    let (mut too_few, mut end) = (0, ops.len());
    while too_few < end {
        let middle = too_few.midpoint(end);
        if reaches(&ops[..middle])? { end = middle } else { too_few = middle + 1 }
    }
    let starts = (0..).map(|doublings| end.saturating_sub(4 << doublings));
    for start in starts.take(MOST_EXACT_STEPS.ilog2() as usize - 1) {
        if reaches(&ops[start..end])? {
            return Ok(Some(case.with_steps(ops[start..end].iter().cloned())));
        }
    }
    Ok(None)
}
