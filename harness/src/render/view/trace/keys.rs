//! The keys that a black box holds after each op, and the moment when it loses one.

use super::outline::{Trace, framed, listed};
use crate::render::view::names::Names;
use crate::spec::{Case, Effect, Holdings, Key, Kind, Op, Outcome, Role, Verb};
use crate::store::Seen;
use foldhash::HashSet;
use serde::Serialize;

/// Up to here, every key gets a line of its own. Among more, only a few do.
const ALL_SHOWN: usize = 8;
const FEW: usize = 3;

#[derive(Serialize)]
#[serde(tag = "picture", rename = "keys")]
struct Frames {
    /// The keys that get a line of their own. A lost key is the first.
    lanes: Vec<String>,
    /// How many different keys the case has.
    keys: usize,
    /// An older record of another kind than a lost key does not say which adds were refused.
    refusals_known: bool,
    frames: Vec<Frame>,
}

#[derive(Default, Serialize)]
struct Frame {
    op: u64,
    text: String,
    /// The lanes of the op's keys.
    touched: Vec<usize>,
    /// The number of the filter in use, if the case has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<u8>,
    /// How many different keys it holds.
    held: usize,
    /// How many copies of each lane's key are held.
    copies: Vec<u32>,
    /// The first lane's key is held, and the filter says that it is absent.
    lost: bool,
    refused: bool,
    /// What stands for the op in the lanes that it touches.
    sign: &'static str,
    /// The op acts on the whole filter, as a reload or a clear does.
    #[serde(skip_serializing_if = "Option::is_none")]
    seam: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<String>,
}

/// Without a record of what was seen, every add counts as accepted.
pub(in crate::render::view) fn timeline(
    case: &Case,
    seen: Option<&Seen>,
    names: &Names,
    frames: u64,
) -> Trace {
    let length = case.length();
    let kind = seen.map(|seen| seen.kind);
    let loses = matches!(kind, Some(Kind::LostKey | Kind::AbsentRemove));
    let lost = case.last_op().and_then(Op::key).filter(|_| loses);
    let lost_at = seen.and_then(|seen| seen.lost_at).filter(|op| (1..=length).contains(op));
    let fails_at_the_end = length > 0 && kind.is_some_and(|kind| kind != Kind::FalsePositives);
    let moment = lost_at.or(fails_at_the_end.then_some(length));
    let steps = listed(case, |op| names.op(op));
    let framed = framed(length, moment, &steps, frames);
    let keys = case.keys();
    let lanes = lanes(case, lost, moment, &keys);

    let last_use = case.ops().rev().find_map(|op| match op {
        Op::Numbered(Verb::Use, number) => Some(*number),
        _ => None,
    });

    let mut held = Holdings::default();
    let mut frames = vec![Frame { copies: vec![0; lanes.len()], ..Frame::default() }];
    for ((op, outcome), number) in case.ops_with(seen.map_or(&[], |seen| &seen.refused)).zip(1..) {
        let refused = outcome == Outcome::Refused;
        let is_unheld = held.record(op, outcome) == Role::AbsentRemove;
        let remark = match (refused, op.verb()) {
            (true, verb) if verb.loads() => Some("The filter refuses the saved bytes."),
            (true, Verb::Damage) => Some("The filter refuses the damaged file."),
            (true, _) => Some("The filter refuses it."),
            _ if is_unheld => Some("This key is not held."),
            (_, verb) => meaning(verb),
        };
        if !framed.contains(&number) {
            continue;
        }
        let event = match (lost.map(|key| names.key(key)), seen) {
            (Some(key), _) if number == length => {
                Some(format!("It answers false, yet key {key} is held."))
            }
            (Some(key), _) if moment == Some(number) => {
                Some(format!("After this op, key {key} is lost."))
            }
            (None, Some(seen)) if moment == Some(number) => ending(seen).map(String::from),
            _ => None,
        };
        let effect = op.verb().row().effect;
        frames.push(Frame {
            op: number,
            text: names.op(op),
            touched: (0..lanes.len()).filter(|&lane| op.keys().contains(lanes[lane])).collect(),
            filter: last_use.map(|_| held.number()),
            held: held.load(),
            copies: lanes.iter().map(|key| held.copies(key)).collect(),
            lost: lost.is_some()
                && moment.is_some_and(|moment| number >= moment)
                && held.number() == last_use.unwrap_or(0),
            refused,
            sign: match effect {
                _ if refused => "×",
                Effect::Adds => "+",
                Effect::Removes => "−",
                _ => "?",
            },
            seam: matches!(effect, Effect::Keeps | Effect::Clears | Effect::Replaces)
                .then(|| op.verb().name()),
            remark: remark
                .map(String::from)
                .into_iter()
                .chain(event)
                .reduce(|first, second| first + " " + &second),
        });
    }
    let lanes = lanes.into_iter().map(|key| names.key(key)).collect();
    Trace {
        length,
        steps,
        moment,
        picture: serde_json::json!(Frames {
            lanes,
            keys: keys.len(),
            refusals_known: loses
                || seen.is_some_and(|seen| !seen.refused.is_empty()
                    || seen.kind > Kind::Divergence
                    || seen.evidence.is_some()),
            frames,
        }),
    }
}

/// For the ops whose names do not say where the filter goes.
fn meaning(verb: Verb) -> Option<&'static str> {
    Some(match verb {
        Verb::Save => "It is saved, and loaded in the same process.",
        Verb::Restart => "It is saved, and loaded in a new process.",
        Verb::Transfer => "The first filter saves it, and the second loads it.",
        Verb::Load => "It begins from bytes that were saved earlier, with these keys.",
        Verb::Use => "The ops from here on go to this filter.",
        Verb::New => "The filter in use is now an empty one.",
        Verb::Copy => "The filter in use is replaced by that copy.",
        Verb::Union => "It takes in the other filter’s keys.",
        Verb::Intersect => "It keeps only the keys that both hold.",
        Verb::Damage => "It is loaded from a damaged file, and promises no key from here on.",
        _ => return None,
    })
}

fn ending(seen: &Seen) -> Option<&'static str> {
    Some(match seen.kind {
        Kind::LoadRefused => return None,
        Kind::Divergence if seen.evidence.is_some() => "Here it parts from the oracle.",
        Kind::WrongAnswer => "This answer is wrong, though no key is lost.",
        Kind::Residue => "It finds a trace of a key that is gone. No key is lost.",
        Kind::WrongCount => "This count is wrong, though no key is lost.",
        Kind::Divergence => "Its answer is not the other side’s.",
        Kind::Crash => "The filter crashes.",
        Kind::Hang => "The filter hangs.",
        Kind::Memory => "The filter passes the memory cap.",
        Kind::EarlyRefusal => "That is under half of its capacity.",
        _ => "The filter goes wrong here.",
    })
}

/// The lost key, the key of the op that lost it, then the others in their order.
fn lanes<'a>(
    case: &'a Case,
    lost: Option<&'a Key>,
    moment: Option<u64>,
    keys: &'a [Key],
) -> Vec<&'a Key> {
    let culprit = moment.and_then(|moment| case.ops().nth(moment as usize - 1)?.key());
    let mut taken = HashSet::default();
    lost.into_iter()
        .chain(culprit)
        .chain(keys)
        .filter(|key| taken.insert(*key))
        .take(if keys.len() <= ALL_SHOWN { ALL_SHOWN } else { FEW })
        .collect()
}
