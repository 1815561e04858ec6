//! The passes that leave in a key only what the failure needs of it.

use super::{Minimiser, Pass};
use crate::spec::Key;

/// A case with more keys than this hardly depends on the form of one.
const MOST_KEYS: usize = 4;
/// A longer key is only cut, and not changed character by character.
const MOST_CHARACTERS: usize = 64;
const FILLER: char = 'a';

impl Minimiser<'_> {
    /// A case names another type only if the fault needs it. Every type has the plain keys.
    pub(super) fn use_the_first_type_of_key(&mut self) -> Pass {
        let mut case = self.case().clone();
        if case.setup.keys.take().is_some() && case.keys().iter().all(|key| key.item().is_some()) {
            self.attempt(case)?;
        }
        Ok(())
    }

    pub(super) fn simplify_text(&mut self) -> Pass {
        let case = self.case().clone();
        let keys = case.keys();
        for key in keys.iter().filter(|_| keys.len() <= MOST_KEYS) {
            let Key::Text(text) = key else { continue };
            let with = |text: String| case.renamed([(key, Key::from(text.as_str()))]);
            let characters: Vec<char> = text.chars().collect();
            let filler = |length: usize| FILLER.to_string().repeat(length);
            if !text.is_empty() && self.attempt(with(filler(text.len())))?
                || **text == filler(text.len())
            {
                return self.bisect(1, text.len() as u64, |this, length| {
                    this.attempt(with(filler(length as usize)))
                });
            }
            let (start, end) = characters.split_at(characters.len() / 2);
            let places = 0..if characters.len() <= MOST_CHARACTERS { characters.len() } else { 0 };
            let replaced =
                |at: usize, by: &[char]| [&characters[..at], by, &characters[at + 1..]].concat();
            let simpler = [start.to_vec(), end.to_vec()]
                .into_iter()
                .chain(places.clone().map(|at| replaced(at, &[])))
                .chain(places.map(|at| replaced(at, &[FILLER])))
                .filter(|characters| !characters.is_empty());
            if self.attempt_any(simpler.map(String::from_iter).map(with))? {
                break;
            }
        }
        Ok(())
    }
}
