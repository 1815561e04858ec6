//! The lab. It keeps nothing: the page sends its whole session with each request.

mod figures;
mod server;
mod session;
mod words;

pub(crate) use server::Server;

use super::running::{self, Running};
use super::trace::{Beside, Board, MOST_FRAMES};
use crate::render::show::{self};
use crate::spec::{Holdings, Key, Op, Outcome, Role, Setup, Step};
use crate::text::counted;
use bloomcheck_oracle::Policy;
use figures::Figures;
use serde::Deserialize;
use serde_json::{Value, json};
use session::{MAX_K, MAX_M, Session};

const WIDTHS: [u32; 3] = [2, 4, 8];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    session: Session,
    action: Option<Action>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    /// An insert, a delete or a query, as in a case file.
    Op(Step),
    /// Inserts eight words that share their positions.
    Flood,
    /// Inserts enough ordinary words to raise the load factor by a quarter.
    Fill,
    /// The text of a case file, which takes the session's place.
    Open(String),
}

fn page() -> String {
    let builtins = running::steppable().map(|builtin| {
        let subject = builtin.local();
        let setup = |bits| Setup::of_shape(2, 1, Policy::CONTRACT.with_bits(bits));
        let widths = WIDTHS.into_iter().filter(|&w| Running::open(&subject, &setup(w)).is_some());
        let entry = builtin.entry;
        json!({
            "name": entry.name,
            "about": entry.about,
            "faulty": entry.fault.is_some(),
            "widths": widths.collect::<Vec<_>>(),
        })
    });
    super::html::lab(&json!({
        "builtins": builtins.collect::<Vec<_>>(),
        "widths": WIDTHS,
        "limits": {"m": MAX_M, "k": MAX_K, "bytes": server::MAX_BODY_BYTES},
    }))
}

/// The session after the action, and all that the page shows of it. The error is for the user.
fn answer(Request { mut session, action }: Request) -> Result<Value, String> {
    session.check()?;
    let mut typed = None;
    let message = match action {
        None => None,
        Some(Action::Op(step)) => {
            typed = Some(step.op.clone());
            session.ops.push(step);
            None
        }
        Some(Action::Flood) => Some(flood(&mut session)),
        Some(Action::Fill) => {
            let count = (session.m / session.k / 4).clamp(1, 1000);
            let words = words::unused(&session.items()).take(count).collect();
            Some(format!("Inserted {}.", counted(session.insert(words), "word")))
        }
        Some(Action::Open(text)) => {
            session = Session::open(&text)?;
            Some(format!("Opened a case of {}.", counted(session.case().length(), "op")))
        }
    };
    session.check()?;

    let (case, words, pair) = (session.case(), session.words(), session.pair()?);
    let mut holdings = Holdings::default();
    // Deleting what was never inserted can cost any filter a key.
    let unheld =
        case.ops().filter(|op| holdings.record(op, Outcome::Done) == Role::AbsentRemove).count();
    let oracle = figures::measure(&figures::oracle(), &case, &holdings)?;
    let saved = session.file(&pair);
    let subject = figures::measure(&pair.subject, &saved.case, &holdings)?;
    let running = Running::open(&pair.subject, &saved.case.setup).expect("it was measured");
    let board = Board { case: &case, evidence: None, words: &words, frames: MOST_FRAMES };
    let items = case.keys();
    let held = items.iter().filter(|item| holdings.copies(item) > 0).map(|item| {
        let lost_by = [&oracle, &subject].map(|side| side.as_ref().map(|f| f.lost.contains(item)));
        let word = words.get(item).unwrap_or(item).to_string();
        json!({"word": word, "copies": holdings.copies(item), "lost": lost_by})
    });
    let load = (holdings.load() * session.k) as f64 / session.m as f64;
    let sides = [("Oracle", &oracle), (pair.name.as_str(), &subject)];
    Ok(json!({
        "message": message.or_else(|| narrate(&typed?, &holdings, sides)),
        "held": held.collect::<Vec<_>>(),
        "load": load,
        "theory": (1.0 - (-load).exp()).powi(session.k as i32),
        "unheld_deletes": unheld,
        "sides": [
            {"name": "Oracle", "rules": rules(case.setup.policy), "figures": oracle},
            {"name": pair.name, "rules": pair.about, "figures": subject},
        ],
        "trace": board.trace(Beside::Live(running)),
        "file": saved.to_text(),
        "session": session,
    }))
}

/// What came of the op that was typed.
fn narrate(op: &Op, holdings: &Holdings, sides: [(&str, &Option<Figures>); 2]) -> Option<String> {
    let word = op.key()?;
    let item = words::item(word);
    let held = holdings.copies(&item) > 0;
    let answers = sides.map(|(name, figures)| {
        let answer = match figures.as_ref().and_then(|figures| figures.last_outcome) {
            None => "crashed",
            Some(Outcome::Yes) if held => "present",
            Some(Outcome::Yes) => "present, a false positive",
            Some(Outcome::No) if held => "absent, a false negative",
            Some(Outcome::No) => "absent",
            Some(other) => other.json().trim_matches('"'),
        };
        format!("{name}: {answer}.")
    });
    let state = if held { "is held" } else { "is not held" };
    Some(format!("{} {state}. {}", Key::brief(word), answers.join(" ")))
}

fn flood(session: &mut Session) -> String {
    let twins = words::twins(session.m as u64, &session.items());
    let noun = if twins[0].item().is_some() { "numbers" } else { "words" };
    let item = words::item(&twins[0]).item().expect("a word stands for an item");
    let probes = bloomcheck_oracle::contract::probes(item, session.m, session.k);
    let count = session.insert(twins);
    format!(
        "Inserted {count} {noun}. Each {}. Now delete them one by one.",
        show::positions(&probes)
    )
}

/// A policy, in words.
fn rules(policy: Policy) -> String {
    match policy.with_bits(4) {
        Policy::CONTRACT => "the contract: a full counter stays full".into(),
        Policy::TEXTBOOK => "a delete lowers even a full counter".into(),
        _ => show::policy(policy),
    }
}
