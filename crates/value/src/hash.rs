//! Content hashes.
//!
//! The hash of a set or a function is a sum with one well-mixed term for each element or entry. So it needs no order,
//! and a change to one element costs one term. Two values with one hash are taken to be equal: the same bet that the
//! search makes on the fingerprints of states, which are built from these hashes.

use crate::Kind;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A bijection in which each input bit affects every output bit.
#[inline]
const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 32).wrapping_mul(0xbea2_25f9_eb34_556d);
    bits = (bits ^ bits >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits ^ bits >> 32
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hasher {
    seed: u64,
}

impl Hasher {
    pub fn new(seed: u64) -> Self {
        Self { seed: mix(seed.wrapping_add(GOLDEN)) }
    }

    /// The hash of a node with no items.
    #[inline]
    pub fn empty(self, kind: Kind) -> u64 {
        GOLDEN.wrapping_mul(kind as u64 + 1).rotate_left(23) ^ self.seed
    }

    #[inline]
    pub fn element(self, element: u64) -> u64 {
        mix(element.wrapping_add(self.seed.rotate_left(32)))
    }

    #[inline]
    pub fn entry(self, key: u64, value: u64) -> u64 {
        mix(key.wrapping_mul(GOLDEN).wrapping_add(self.seed).wrapping_add(value))
    }
}
