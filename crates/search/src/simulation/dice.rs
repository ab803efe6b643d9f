//! Chance, in forms that do not depend on which disabled actions and repeats a worker skips.

use fastrand::Rng;

use crate::ActionId;

/// A well-mixed function of both numbers.
#[inline]
pub(super) fn mix(seed: u64, number: u64) -> u64 {
    Rng::with_seed(seed ^ Rng::with_seed(number).u64(..)).u64(..)
}

/// Orders the actions by a random start and a random stride.
pub(super) struct Shuffler {
    count: u32,
    /// Those that reach every action before they come round.
    strides: Vec<u32>,
}

impl Shuffler {
    pub fn new(count: usize) -> Self {
        let count = count.max(1) as u32;
        Self { count, strides: (1..=count).filter(|&stride| num_integer::gcd(count, stride) == 1).collect() }
    }

    #[inline]
    pub fn shuffle(&self, rng: &mut Rng) -> impl Iterator<Item = ActionId> + use<> {
        let (count, stride) = (self.count, self.strides[rng.u32(..self.strides.len() as u32) as usize]);
        let mut action = rng.u32(..count);
        (0..count).map(move |_| {
            action += stride;
            action = action.min(action.wrapping_sub(count));
            ActionId(action)
        })
    }
}
