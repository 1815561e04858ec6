//! What `len` and `count` mean, learnt from plain use.

use super::Profiler;
use crate::error::Result;
use crate::generate::Player;
use crate::judge::Play;
use crate::spec::{Key, LenMeaning, Op, Verb};

/// So many keys go in, one at a time, and so many of them again.
const KEYS: usize = 100;
const COPIES: usize = 10;
/// An estimate may be right by chance, so a union's count must be right this many times.
const UNIONS: usize = 4;
/// `count` is read at these heights, for each of so many keys. They lie round the tops of narrow counters.
const HEIGHTS: [u32; 10] = [1, 2, 3, 4, 7, 8, 15, 16, 255, 256];
const COUNTED_KEYS: usize = 4;

impl Profiler<'_, '_> {
    /// A `len` that fits no exact meaning is held loosely, as an estimate.
    pub(super) fn len(&mut self) -> Result<()> {
        if !self.hello.has(Verb::Len) {
            return Ok(());
        }
        let mut meaning = self.on(self.sizes.like(KEYS, 0.1), meaning_of_len)?;
        for _ in 0..UNIONS {
            if meaning == Some(LenMeaning::Copies)
                && self.on(self.sizes.like(4 * KEYS, 0.1), a_union_is_counted)? != Some(true)
            {
                meaning = Some(LenMeaning::Adds);
            }
        }
        self.design.laws.len = meaning.or(Some(LenMeaning::Estimate));
        Ok(())
    }

    /// Whatever its counters, a held key's count is at least 1.
    pub(super) fn count(&mut self) -> Result<()> {
        if !self.hello.has(Verb::Count) {
            return Ok(());
        }
        let mut top = u32::MAX;
        for _ in 0..COUNTED_KEYS {
            top = top.min(self.on(self.sizes.like(KEYS, 0.01), highest_count)?.unwrap_or(1));
        }
        self.design.laws.count = Some(top);
        Ok(())
    }
}

fn read(player: &mut Player, verb: Verb, keys: &[Key]) -> Play<usize> {
    Ok(player.session.read(&[Op::new(verb, keys)])?[0][0])
}

fn meaning_of_len(player: &mut Player) -> Play<Option<LenMeaning>> {
    if !player.may(Verb::Add) {
        return Ok(None);
    }
    let mut keys = player.keys.take(KEYS.min(player.capacity.div_ceil(2)));
    keys.extend_from_within(
        ..if player.session.hello.duplicates { COPIES.min(keys.len()) } else { 0 },
    );
    let (mut new_keys, mut counts_copies, mut counts_distinct_keys) = (0, true, true);
    for key in keys.chunks(1) {
        let was_absent = player.look_up(key)?.is_empty();
        if !player.add(key, 1)? {
            break;
        }
        new_keys += usize::from(was_absent);
        let (said, filter) = (read(player, Verb::Len, &[])?, player.session.holdings().filter());
        counts_copies &= said as u64 == filter.total;
        counts_distinct_keys &= (new_keys..=filter.load).contains(&said);
    }
    let has_added_a_present_key = (new_keys as u64) < player.session.holdings().filter().total;
    Ok(match counts_copies && has_added_a_present_key {
        true => Some(LenMeaning::Copies),
        false => counts_distinct_keys.then_some(LenMeaning::Distinct),
    })
}

/// Whether `len` counts every copy after a union, those of keys that both sides held included.
fn a_union_is_counted(player: &mut Player) -> Play<Option<bool>> {
    player.fill(player.capacity.min(4 * KEYS) / 4, 1)?;
    let keys = [player.some_held(COPIES), player.keys.take(player.load())].concat();
    player.push(Op::new(Verb::Merge, &keys), 1)?;
    let said = read(player, Verb::Len, &[])?;
    Ok(Some(said as u64 == player.session.holdings().filter().total))
}

/// The most copies of one key that `count` keeps up with.
fn highest_count(player: &mut Player) -> Play<Option<u32>> {
    let (key, mut highest) = (player.keys.take(1), None);
    for height in HEIGHTS.into_iter().filter(|_| player.may(Verb::Add)).collect::<Vec<_>>() {
        player.add(&key, height - highest.unwrap_or(0))?;
        if player.session.holdings().copies(&key[0]) < height
            || read(player, Verb::Count, &key)? < height as usize
        {
            break;
        }
        highest = Some(height);
    }
    Ok(highest)
}
