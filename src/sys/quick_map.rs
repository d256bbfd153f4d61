//! A hash map for the lookups that are made once for each ride, or for each step of one.
//!
//! The standard hasher resists keys that were chosen to collide, which a rider's own files are not.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<QuickHasher>>;

pub fn with_capacity<K, V>(capacity: usize) -> QuickMap<K, V> {
    QuickMap::with_capacity_and_hasher(capacity, BuildHasherDefault::default())
}

#[derive(Default)]
pub struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    /// The rows and columns of a grid need no more than a multiplication.
    fn write_u32(&mut self, number: u32) {
        self.0 = (self.0 ^ u64::from(number)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    /// Our only keys of this size are hashes already.
    fn write_u128(&mut self, hash: u128) {
        self.0 ^= hash as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
