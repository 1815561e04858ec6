//! Saves and loads a filter of any size, by way of a file.

use super::Remote;
use crate::spec::{Op, Outcome, Verb};
use crate::subject::adapter::spool::Spool;
use crate::subject::wire::Answer;
use crate::subject::{Reloaded, Stop};
use std::io::Cursor;
use std::time::Instant;

/// An answer to `save` is a flood once it is this many times the cap on the adapter's memory.
const CAPS_TO_A_FLOOD: u64 = 2;

impl Remote {
    /// It stays out of the history, since a second process that is given the same keys needs no load.
    pub(super) fn reload_by_file(&mut self, verb: Verb) -> Result<Reloaded, Stop> {
        let (spool, bytes) = self.save_to_file()?;
        if verb == Verb::Restart {
            (self.spare, self.wants_new_process) = (self.process.take(), true);
        }
        let renewal = self.renewal()?;
        let mut answers = self.send_one(renewal, Verb::New, self.limit_for_new())?;
        self.must_be_renewed(answers.remove(answers.len() - 1))?;

        let (load, start) = (spool.into_load().map_err(Spool::error)?, Instant::now());
        let limit = self.limit_for(&Op::new(Verb::Save, &[]));
        self.exchange_line(load, 0, limit).map_err(|trouble| self.give_up(trouble))?;
        let is_refused = match self.parse(1)?.remove(0) {
            Answer::Outcome(Outcome::Done) => false,
            Answer::Outcome(Outcome::Refused) | Answer::Refusal(_) => true,
            other => return Err(self.unexpected(other, "load")),
        };
        Ok(Reloaded { is_refused, bytes, load_time: start.elapsed() })
    }

    /// With the length of the saved filter.
    fn save_to_file(&mut self) -> Result<(Spool, u64), Stop> {
        let (mut batch, save) = (self.batch(), Op::new(Verb::Save, &[]));
        batch.op(&save, 0);
        let most_bytes = self.memory_mib().saturating_mul(CAPS_TO_A_FLOOD << 20);
        self.process()?.spool = Some(Spool::new().map_err(Spool::error)?);
        let request = Box::new(Cursor::new(batch.into_line()));
        self.exchange_line(
            request,
            most_bytes.try_into().unwrap_or(usize::MAX),
            self.limit_for(&save),
        )
        .map_err(|trouble| self.give_up(trouble))?;
        let mut spool = self.process()?.spool.take().expect("it has just been set");
        // A short answer is still whole, and may be an error.
        if spool.length == 0 {
            let answer = self.parse(1)?.remove(0);
            self.saved_bytes(answer)?;
        }
        spool.append(&self.line).map_err(Spool::error)?;
        match spool.saved_bytes() {
            Some(bytes) => Ok((spool, bytes)),
            None => Err(self.broken("the answer to `save` is not one string")),
        }
    }
}
