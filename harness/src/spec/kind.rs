//! The kinds of finding, and the causes of a lost key.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What went wrong, from the most harmful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A held key is reported absent, though only held keys were removed.
    LostKey,
    /// Removing a key that the filter itself reports absent loses a held key.
    AbsentRemove,
    /// An error, a panic or an exit.
    Crash,
    /// No answer in time.
    Hang,
    /// Memory past the cap.
    Memory,
    /// It refuses bytes that were saved for it.
    LoadRefused,
    /// The false-positive rate is over the line.
    FalsePositives,
    /// Given distinct keys, it refuses one while it holds under half of its capacity.
    EarlyRefusal,
    /// A result or a counter differs from the oracle's, or from the other filter's.
    Divergence,
    /// The remove of a held key says absent, or an op changes an answer that it should leave alone.
    WrongAnswer,
    /// A clear or a remove leaves a trace that the filter's design does not explain.
    Residue,
    /// `len` or `count` contradicts the keys that are held.
    WrongCount,
}

/// Why a key was lost, or what another fault needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// A counter could not count all of its adds.
    Overflow,
    /// Removing one key took away another that the filter cannot tell from it.
    Collision,
    /// An add that the filter refused.
    RefusedAdd,
    /// An add that the filter accepted.
    Add,
    /// Serialising the filter and reading it back.
    Reload,
    /// A union with another filter.
    Merge,
    /// The filter's shrink or compaction.
    Compact,
    /// Not established.
    Unknown,
    /// The key was added after a clear.
    Clear,
    /// The key was in the list of a build that went through.
    Build,
    /// The key survives a save and load in one process, and not in two.
    Restart,
    /// One filter saved it, and another loaded it without complaint.
    Transfer,
    /// The same ops lose nothing on one thread.
    Race,
    /// Keeping only the keys that another filter holds too.
    Intersect,
    /// Copying a filter, or going on with the copy or the original.
    Copy,
    /// The bulk add. Plain adds of the same keys do no harm.
    AddMany,
    /// Making or using another filter.
    OtherFilter,
    /// Loading a file that was cut short or altered.
    DamagedFile,
}

/// As it is written in JSON, such as `lost-key`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// As it is written in JSON, such as `refused-add`.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl Kind {
    /// Each run of such a case costs a process, and a wait.
    pub(crate) fn is_costly(self) -> bool {
        matches!(self, Kind::Hang | Kind::Memory)
    }
}
