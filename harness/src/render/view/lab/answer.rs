//! What the lab does with one request.

use super::record::Record;
use super::session::{Session, rules};
use super::{figures, flood, narrate, opening, words};
use crate::judge::{Judge, Lockstep};
use crate::render::view::running::Running;
use crate::render::view::trace::{Beside, Board, FEWEST_FRAMES, MOST_FRAMES, Trace};
use crate::spec::{Case, Holdings, Key, Op, Outcome, Role, Setup, Step};
use crate::subject::Subject;
use crate::text::counted;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    session: Session,
    action: Option<Action>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    /// An insert, a delete or a query, as in a case file.
    Op(Step),
    /// Puts this filter beside the oracle.
    Choose(String),
    /// Inserts more words with the same positions than a counter can count.
    Flood,
    /// Deletes as many of them as a counter has counted.
    Drain,
    /// Inserts enough ordinary words to raise the load factor by a quarter.
    Fill,
    Open(Record),
    /// Takes the ops of the record that is open.
    Explore,
}

/// The session after the action, and all that the page shows of it. The error is for the user.
pub(super) fn answer(Request { mut session, action }: Request) -> Result<Value, String> {
    session.check()?;
    let typed = if let Some(Action::Op(step)) = &action { Some(step.op.clone()) } else { None };
    let is_drain = matches!(action, Some(Action::Drain));
    let message = action.map(|action| act(&mut session, action)).transpose()?.flatten();
    session.check()?;

    let (case, pair) = (session.case(), session.pair()?);
    let (words, names) = (session.words(), session.names());
    let word = |item: &Key| words.get(item).unwrap_or(item).clone();
    let mut holdings = Holdings::default();
    let roles: Vec<_> = case.ops().map(|op| holdings.record(op, Outcome::Done)).collect();
    let oracle = figures::measure(&figures::oracle(), false, &case, &holdings)?;
    let saved = session.file(&pair);
    let subject = figures::measure(&pair.subject, pair.is_faulty, &saved.case, &holdings)?;
    let items = case.keys();
    let held = items.iter().filter(|item| holdings.copies(item) > 0).map(|item| {
        json!({
            "word": word(item).to_string(),
            "name": names.key(&word(item)),
            "copies": holdings.copies(item),
            "lost": ([&oracle, &subject].map(|side| side.as_ref().map(|f| f.lost.contains(item)))),
        })
    });
    let load = (holdings.load() * session.k) as f64 / session.m as f64;
    let sides = [("Oracle", &oracle), (pair.name.as_str(), &subject)];
    let message = match (typed.as_ref().and_then(Op::key), roles.last()) {
        (Some(key), Some(&role)) => {
            Some(narrate::op(role, &names.key(key), holdings.copies(&words::item(key)), sides))
        }
        _ if is_drain => message.map(|deleted| format!("{deleted} {}", narrate::losses(sides))),
        _ => message,
    };
    let describe = |op: &Op| names.op(&op.map_keys(|key| Some(word(key))).expect("it has a word"));
    let has_overflowed = oracle.as_ref().is_some_and(|figures| figures.overflows > 0);
    Ok(json!({
        "message": message,
        "held": held.collect::<Vec<_>>(),
        "load": load,
        "theory": (1.0 - (-load).exp()).powi(session.k as i32),
        // Deleting what was never inserted can cost any filter a key.
        "unheld_deletes": roles.iter().filter(|&&role| role == Role::AbsentRemove).count(),
        "can_drain": !flood::to_drain(&case).is_empty(),
        "shortfall": flood::shortfall(&case).filter(|_| !has_overflowed),
        "sides": [
            {"name": "Oracle", "rules": rules(case.setup.policy), "figures": oracle},
            {"name": pair.name, "rules": pair.about, "figures": subject},
        ],
        "trace": trace(&case, &pair.subject, &saved.case.setup, &describe),
        "record": session.record.as_ref().map(opening::show).transpose()?,
        "file": saved.to_text(),
        "replay_args": pair.subject.args.join(" "),
        "session": session,
    }))
}

/// Returns what to say of it, unless that depends on the filters' answers.
fn act(session: &mut Session, action: Action) -> Result<Option<String>, String> {
    Ok(Some(match action {
        Action::Op(step) => {
            session.ops.push(step);
            return Ok(None);
        }
        Action::Choose(filter) => session.choose(filter)?,
        Action::Flood => flood::insert(session),
        Action::Drain => flood::drain(session),
        Action::Fill => {
            let count = (session.m / session.k / 4).clamp(1, 1000);
            let words = words::unused(&session.items()).take(count).collect();
            format!("Inserted {}.", counted(session.insert(words), "word"))
        }
        Action::Open(record) => opening::open(record, session)?,
        Action::Explore => opening::explore(session)?,
    }))
}

/// The oracle's case beside the subject, which is built with this setup.
fn trace(
    case: &Case,
    subject: &Subject,
    setup: &Setup,
    describe: &dyn Fn(&Op) -> String,
) -> Option<Trace> {
    let trace = |parts_at, frames| {
        let board = Board { case, evidence: None, parts_at, describe, frames };
        board.trace(Beside::Live(Running::open(subject, setup)?))
    };
    // Between two frames, a board sees only each op's own counters. Another policy changes no
    // others, but a fault may.
    let parts_at = || match *setup == case.setup {
        true => Some(Lockstep::thorough(subject).judge(case).ok()?.find(|_| true)?.case.length()),
        false => trace(None, FEWEST_FRAMES)?.moment,
    };
    trace((case.length() > FEWEST_FRAMES).then(parts_at).flatten(), MOST_FRAMES)
}
