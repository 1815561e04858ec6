//! What a black box's case is judged by, besides the keys that it must hold.
//!
//! A case carries its laws, so it means the same in every later run.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Laws {
    /// The line for rates, as a multiple of the promise. A case that gives none has the line of formats 1 and 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
}

impl Laws {
    pub fn checked(self) -> Result<Laws, String> {
        match self.tolerance {
            Some(tolerance) if !(tolerance >= 1.0 && tolerance.is_finite()) => {
                Err(format!("the tolerance is {tolerance}, but must be at least 1"))
            }
            _ => Ok(self),
        }
    }
}
