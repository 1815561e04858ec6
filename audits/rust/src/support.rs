//! What several adapters need.

use serde::{Serialize, de::DeserializeOwned};
use siphasher::sip::SipHasher13;
use std::hash::BuildHasher;

/// The algorithm of `RandomState`, with keys that can be chosen.
pub struct Seeded(pub u64, pub u64);

impl BuildHasher for Seeded {
    type Hasher = SipHasher13;

    fn build_hasher(&self) -> SipHasher13 {
        SipHasher13::new_with_keys(self.0, self.1)
    }
}

/// A value written with serde and read back.
pub fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("the filter could not be written");
    ciborium::from_reader(bytes.as_slice()).expect("the filter could not be read back")
}
