//! The checks that one build of a filter has, and another lacks.

use serde::{Deserialize, Serialize};

/// A check that a build may lack. Without it the same ops may pass, with the fault still there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BuildCheck {
    /// The address sanitizer.
    Sanitizer,
    DebugAssertions,
}

impl BuildCheck {
    /// Those of this program. Cargo builds a Rust filter and this library with the same.
    pub fn of_this_build() -> Vec<BuildCheck> {
        let sanitizer = cfg!(sanitized).then_some(BuildCheck::Sanitizer);
        let assertions = cfg!(debug_assertions).then_some(BuildCheck::DebugAssertions);
        sanitizer.into_iter().chain(assertions).collect()
    }

    /// What follows "a build with" in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            BuildCheck::Sanitizer => "the address sanitizer",
            BuildCheck::DebugAssertions => "debug assertions",
        }
    }
}
