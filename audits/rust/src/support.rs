//! What several adapters need.

use serde::{Serialize, de::DeserializeOwned};
use std::hash::{BuildHasher, DefaultHasher, Hash};

/// The standard library's hasher, with a seed that can be chosen.
#[derive(Clone, Copy)]
pub struct Seeded(pub u64, pub u64);

impl BuildHasher for Seeded {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        let mut hasher = DefaultHasher::new();
        (self.0, self.1).hash(&mut hasher);
        hasher
    }
}

/// A value written with serde, as CBOR.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("the filter could not be written");
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    ciborium::from_reader(bytes).ok()
}
