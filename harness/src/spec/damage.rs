//! What can happen to a saved file. It is given by place, so a case suits any format and any hash.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Damage {
    pub harm: Harm,
    /// The offset of a byte. Below zero it counts from the end, and past either end it stops there.
    pub at: i32,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Harm {
    /// The file ends before that byte.
    Cut,
    /// Each of its bits is flipped.
    Invert,
    Zero,
}

impl Damage {
    pub fn applied_to(self, saved: &[u8]) -> Vec<u8> {
        let (mut bytes, distance) = (saved.to_vec(), self.at.unsigned_abs() as usize);
        let offset = if self.at < 0 { bytes.len().saturating_sub(distance) } else { distance };
        let offset = offset.min(bytes.len().saturating_sub(1));
        match (self.harm, bytes.get_mut(offset)) {
            (Harm::Invert, Some(byte)) => *byte = !*byte,
            (Harm::Zero, Some(byte)) => *byte = 0,
            _ => bytes.truncate(offset),
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_counts_from_either_end_and_stays_inside_the_file() {
        let damaged = |harm, at| Damage { harm, at }.applied_to(&[1, 2, 3]);
        assert_eq!([0, 1, -1, 9, -9].map(|at| damaged(Harm::Cut, at).len()), [0, 1, 2, 2, 0]);
        assert_eq!([damaged(Harm::Invert, 0), damaged(Harm::Zero, -1)], [[254, 2, 3], [1, 2, 0]]);
        assert!(Damage { harm: Harm::Zero, at: 0 }.applied_to(&[]).is_empty());
    }
}
