//! The cases of a suite that are not picked from the audit's.

use super::super::suite::Suite;
use crate::error::Result;
use crate::generate::{Move, Player, Program, Sizes, Style};
use crate::jobs::audit::Passed;
use crate::judge::{Judge, LEAST_SAMPLE, Lockstep, Ruling, Session};
use crate::spec::{Case, Key, Op, OracleRules, Setup, Verb};
use crate::store::{CaseFile, Profile};
use crate::subject::Subject;
use bloomcheck_oracle::{Sizing, contract};
use fastrand::Rng;
use strum::VariantArray;

const MOST_BYTES_SAVED: usize = 32_000;
const KEYS_IN_A_SNAPSHOT: usize = 20;
const KEYS_IN_A_LARGE_SNAPSHOT: usize = 1000;

/// The suite with the oracle's answers, less what the subject cannot run. It is empty unless the
/// subject has the contract's probes, and follows the policy of its profile in every case.
pub(super) fn with_the_oracles_answers(
    subject: &Subject,
    profile: Profile,
    seed: u64,
) -> Result<Vec<(String, CaseFile)>> {
    let (Profile { bits, overflow, repeats, removal, .. }, hello) = (profile, &subject.hello);
    if hello.sizing != Sizing::Shape || bits.is_none() {
        return Ok(Vec::new());
    }
    let policy =
        OracleRules { bits, overflow, repeats, removal, ..OracleRules::default() }.policy();
    let (mut judge, mut cases) = (Lockstep::thorough(subject), Vec::new());
    for (name, file) in Suite::new(policy, seed).cases {
        if hello.objection(&file.case).is_some() || hello.allowed_part(&file.case).is_some() {
            continue;
        }
        match judge.judge(&file.case)? {
            Ruling::Pass if has_the_contracts_probes(&file.case, &mut judge, subject) => {
                cases.push((name, file))
            }
            Ruling::Declined => {}
            _ => return Ok(Vec::new()),
        }
    }
    Ok(cases)
}

/// The judge follows a subject's own probes, but a file's answers are for the contract's. Its filter must still be open.
fn has_the_contracts_probes(case: &Case, judge: &mut Lockstep, subject: &Subject) -> bool {
    let ((m, k), keys) =
        (case.setup.shape().expect("the oracle's cases have a shape"), case.keys());
    let expected =
        Vec::from_iter(keys.iter().filter_map(Key::item).map(|item| contract::probes(item, m, k)));
    !subject.hello.has(Verb::Positions)
        || judge
            .driver()
            .read(&Vec::from_iter(keys.iter().map(Op::positions)))
            .is_ok_and(|probes| probes == expected)
}

/// A case that judges the rate on removed keys. The audit's own is too long for a suite.
pub(super) fn removal(subject: &Subject, sizes: &Sizes) -> Result<Option<Passed>> {
    let empty = Case::new(Setup::black_box(sizes.like(500, 0.01), 0), []);
    let keys = || (0..2 * LEAST_SAMPLE as u64).map(Key::hashed);
    let visits = keys().flat_map(|key| [Op::Add(key.clone()), Op::Remove(key)]);
    let case = empty.with_ops(visits.chain(keys().map(Op::Has)));
    let passes = subject.hello.has(Verb::Remove)
        && matches!(Session::new(subject).judge(&case)?, Ruling::Pass);
    Ok(passes.then_some(Passed {
        scenario: "false positives",
        program: None,
        case,
        outcomes: Vec::new(),
        refused: Vec::new(),
        is_evidence: true,
    }))
}

/// Cases that begin from saved bytes: a small filter for each shape of key, and one that is larger.
pub(super) fn snapshots(subject: &Subject, sizes: &Sizes, seed: u64) -> Result<Vec<Passed>> {
    let (mut session, mut rng, mut all) = (Session::new(subject), Rng::with_seed(seed), Vec::new());
    let styles = Style::VARIANTS.iter().filter(|style| style.suits(subject.hello.keys));
    for (style, keys) in styles
        .map(|&style| (style, KEYS_IN_A_SNAPSHOT))
        .chain([(Style::Sequential, KEYS_IN_A_LARGE_SNAPSHOT)])
    {
        let (setup, mut load) = (Setup::black_box(sizes.like(keys, 0.001), rng.u32(..)), None);
        let program = Program { most_load: keys, ..Program::new(setup, u64::MAX, Vec::new()) };
        let played = session.open(setup).and_then(|()| {
            let mut player = Player::new(&mut session, &program);
            [Move::Style(style), Move::Fill(4, 4)].iter().try_for_each(|next| player.make(next))?;
            session.snapshot().map(|op| load = Some(op))
        });
        let (Ruling::Pass, Some(Op::Load(saved))) = (session.finish(played)?, load) else {
            continue;
        };
        let case = session.played().0.with_ops([Op::Load(saved.clone())]);
        // The audit has reported it if they do not load in another process.
        session.driver().change_process();
        if saved.bytes.len() <= MOST_BYTES_SAVED && matches!(session.judge(&case)?, Ruling::Pass) {
            all.push(Passed {
                scenario: "snapshot",
                program: None,
                case,
                outcomes: Vec::new(),
                refused: Vec::new(),
                is_evidence: true,
            });
        }
    }
    Ok(all)
}
