//! What can be done to a filter. Any move can follow any other, in any state.
//!
//! A move proposes ops, and the session leaves out those that would be misuse. A new move is a
//! variant here and its line in [`Player::make`]. Every search then draws it.

mod histories;
mod loads;
mod optional;
mod rates;
mod threads;

pub(super) use optional::DAMAGES_IN_TURN;

use super::{Player, Style, one_of, spread};
use crate::judge::Play;
use crate::spec::{Key, Op, Step, Verb};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, VariantArray};

/// A repeat plays its few moves up to this many times.
const MOST_REPEATS: u64 = 600;

/// Where a move gets its key. A new one stands in where a source has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Source {
    /// The key of the last op, and the one before that.
    Last,
    Previous,
    /// One of a few that the program keeps coming back to.
    Hot,
    #[default]
    New,
    Held,
    Removed,
    /// Empty, huge, or at the edge of an integer type.
    Edge,
    Awkward,
    /// All but the same as the last.
    Similar,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, EnumIter)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Move {
    // The single moves, of one op or very few. They are drawn by their ops and their sources.
    #[strum(disabled)]
    Add(Source),
    #[strum(disabled)]
    Remove(Source),
    #[strum(disabled)]
    Has(Source),
    /// Removes a key if the filter reports it absent.
    #[strum(disabled)]
    RemoveAbsent(Source),
    #[strum(disabled)]
    Optional(Verb),

    // These are never drawn among other moves.
    #[strum(disabled)]
    Exactly(Step),
    /// Starts the choices, and the keys, again from this number.
    #[strum(disabled)]
    Reseed(u64),
    #[strum(disabled)]
    Style(Style),
    /// From here on, keeps to what a rate is promised for: distinct keys, within the load.
    #[strum(disabled)]
    KeepToThePromise,
    /// Fills it to this many times its capacity, with or without loads on the way.
    #[strum(disabled)]
    Grow(usize, bool),
    #[strum(disabled)]
    Threads,
    #[strum(disabled)]
    ThreadsUntilTheyOverlap,
    #[strum(disabled)]
    EveryLength,
    /// Plays each single move once, so that every op meets a state that is costly to reach.
    #[strum(disabled)]
    EverySingle,
    /// Runs each optional op on a half-full filter, which shows that each goes through.
    #[strum(disabled)]
    EveryOptionalOp,
    /// Does the damage with this number. Those in a row do each harm to each byte near an end of the file.
    #[strum(disabled)]
    DamageInTurn(usize),
    /// Measures the rate on new keys, or on those that have just left.
    #[strum(disabled)]
    Sample,
    #[strum(disabled)]
    SampleRemoved,
    /// It stands for the whole of its program, and has too many keys for a session to list.
    #[strum(disabled)]
    LargeSample,

    // Each of the rest is drawn as often as any other.
    /// Adds new keys, up to between these many quarters of the capacity.
    Fill(usize, usize),
    /// Adds a list of the full load, in which so many keys come again. A static filter is built from it.
    List(usize),
    AddAFew,
    /// Adds more copies of held keys.
    AddCopies,
    /// Adds keys past a refusal, then swaps a few while no slot is free.
    Overfill,
    FillWithOneKey,
    /// Removes a few keys, half of them, or all.
    Drain,
    Empty,
    Sweep,
    /// Takes a key up past a power of two. The next two take it down: by a few copies, or to one and then none.
    RaiseOneKey,
    RemoveAFewCopies,
    LowerOneKey,
    /// Many keys each go up and down a little, which is enough for one whose probes coincide.
    RaiseManyKeys,
    /// Finds false positives and adds them. The next removes either them or the other keys.
    AddCollisions,
    RemoveCollisions,
    /// The oldest keys leave as new ones arrive, up to this many capacities over.
    Churn(usize),
    /// Adds this many new keys, and removes each at once.
    Visit(usize),
    RemoveManyAbsent,
    /// Any optional op that changes the filter.
    AnyOptional,
    /// Each op that saves the filter and loads it.
    EveryLoad,
    /// Looks the same keys up before and after an op that should change no answer.
    AskTwice,
    CompareWithATwin,
    /// Takes a sample only if a few lookups give grounds for one.
    SpotCheck,
    AnyStyle,
    /// Plays the last few single moves over and over.
    Repeat,
}

impl Move {
    /// The single moves that these verbs allow, in groups by what the filter is asked.
    pub(super) fn singles(verbs: impl Iterator<Item = Verb>) -> Vec<Vec<Move>> {
        let keyed = [Move::Add, Move::Remove, Move::Has, Move::RemoveAbsent];
        let keyed = keyed.map(|on| Source::VARIANTS.iter().copied().map(on).collect());
        let optional = verbs.filter(|verb| verb.fits_anywhere() || verb.takes_a_filter());
        keyed.into_iter().chain(optional.map(|verb| vec![Move::Optional(verb)])).collect()
    }

    /// Each of the longer moves that are drawn, with amounts of its own.
    pub(super) fn longer(rng: &mut Rng) -> impl Iterator<Item = Move> {
        Move::iter().map(|longer| match longer {
            Move::Fill(..) => one_of(rng, &[Move::Fill(0, 4), Move::Fill(4, 4), Move::Fill(4, 16)]),
            Move::List(_) => Move::List(rng.usize(..3)),
            Move::Churn(_) => Move::Churn(spread(rng, 1, 8) as usize),
            Move::Visit(_) => Move::Visit(spread(rng, 1, 200) as usize),
            other => other,
        })
    }

    /// Whether its key may be one that no other move would give.
    pub(super) fn has_an_odd_key(&self) -> bool {
        let (Move::Add(source) | Move::Has(source) | Move::RemoveAbsent(source)) = self else {
            return false;
        };
        matches!(source, Source::Edge | Source::Awkward | Source::Similar)
    }
}

impl Player<'_, '_> {
    pub fn make(&mut self, chosen: &Move) -> Play {
        if let Move::Add(_)
        | Move::Remove(_)
        | Move::Has(_)
        | Move::RemoveAbsent(_)
        | Move::Optional(_) = chosen
        {
            self.last_singles.drain(..self.last_singles.len().saturating_sub(2));
            self.last_singles.push(chosen.clone());
        }
        match *chosen {
            Move::Add(source) => self.single(Op::Add, source),
            Move::Has(source) => self.single(Op::Has, source),
            Move::Remove(source) => self.remove_a_held_key(source),
            Move::RemoveAbsent(source) => {
                self.single(Op::Has, source).and_then(|()| self.single(Op::Remove, Source::Last))
            }
            Move::Optional(verb) => self.optional(verb),
            Move::Exactly(ref step) => self.exactly(step),
            Move::Reseed(number) => {
                (self.rng, self.keys.next) =
                    (Rng::with_seed(number), self.first_key.wrapping_add(number));
                Ok(())
            }
            Move::Style(style) => self.change_style(style),
            Move::AnyStyle => {
                let style = self.one_of(Style::VARIANTS);
                self.change_style(style)
            }
            Move::KeepToThePromise => self.keep_to_the_promise(),
            Move::Grow(times, with_loads) => self.grow(times, with_loads),
            Move::Threads => self.race(),
            Move::ThreadsUntilTheyOverlap => self.overlap(),
            Move::EveryLength => self.add_every_length(),
            Move::EverySingle => self.play_every_single_move(),
            Move::EveryOptionalOp => self.run_every_optional_op(),
            Move::DamageInTurn(turn) => self.damage_in_turn(turn),
            Move::Sample => self.sample_new_keys(true),
            Move::SampleRemoved => self.sample_removed_keys(),
            Move::LargeSample => Ok(()),
            Move::Fill(least, most) => self.fill_quarters(least, most),
            Move::List(repeats) => self.add_a_list(repeats),
            Move::AddAFew => self.add_a_few(),
            Move::AddCopies => self.add_copies(),
            Move::Overfill => self.overfill(),
            Move::FillWithOneKey => self.fill_with_one_key(),
            Move::Drain => self.drain(),
            Move::Empty => self.empty(),
            Move::Sweep => self.sweep(),
            Move::RaiseOneKey => self.raise_one_key(),
            Move::RemoveAFewCopies => self.remove_a_few_copies(),
            Move::LowerOneKey => self.lower_one_key(),
            Move::Churn(_) | Move::Visit(_) | Move::RaiseManyKeys if !self.may(Verb::Remove) => {
                Ok(())
            }
            Move::RaiseManyKeys => self.raise_many_keys(),
            Move::AddCollisions => self.add_collisions(),
            Move::RemoveCollisions => self.remove_collisions(),
            Move::Churn(turnovers) => self.churn(turnovers),
            Move::Visit(keys) => self.visit(keys),
            Move::RemoveManyAbsent => self.remove_many_absent(),
            Move::AnyOptional => self.any_optional(),
            Move::EveryLoad => self.run_every_load(),
            Move::AskTwice => self.ask_twice(),
            Move::CompareWithATwin => self.compare_with_a_twin(),
            Move::SpotCheck => self.spot_check(),
            Move::Repeat => {
                let moves =
                    self.last_singles[self.rng.usize(..self.last_singles.len().max(1))..].to_vec();
                let times = spread(&mut self.rng, 2, MOST_REPEATS);
                (0..times).try_for_each(|_| moves.iter().try_for_each(|again| self.make(again)))
            }
        }
    }

    fn change_style(&mut self, style: Style) -> Play {
        self.keys.style = style;
        Ok(())
    }

    fn single(&mut self, op: fn(Key) -> Op, source: Source) -> Play {
        let key = self.pick(source);
        self.push(op(key), 1)
    }

    fn remove_a_held_key(&mut self, source: Source) -> Play {
        let key =
            Some(self.pick(source)).filter(|key| self.session.holdings().most_copies_of(key) > 0);
        let key = key.unwrap_or_else(|| self.pick(Source::Held));
        self.push(Op::Remove(key), 1)
    }

    /// It is left out if the filter cannot take its keys, or it is no op on one thread from empty.
    fn exactly(&mut self, Step { op, times }: &Step) -> Play {
        let is_playable =
            op.verb().is_spelt_in_keys() || op.verb().takes_a_filter() || op.verb() == Verb::Damage;
        if !is_playable || !op.keys().iter().all(|key| self.keys.of_type().takes(key)) {
            return Ok(());
        }
        let times =
            if op.keys().len() > 1 { 1 } else { self.ops_left().min((*times).into()) as u32 };
        self.push(op.clone(), times)
    }
}
