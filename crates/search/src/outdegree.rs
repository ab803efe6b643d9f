//! How many new states each expanded state led to.

/// TLC counts any higher outdegree as this one.
const HIGHEST: usize = 31;

/// Statistics of the number of successors not seen before, over all expanded states, rounded as TLC rounds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outdegree {
    pub mean: u32,
    pub minimum: u32,
    pub maximum: u32,
    pub percentile_95: u32,
}

/// A cumulative histogram, so that a parent's children can be counted before it is known how many there will be.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tally {
    /// Entry `k` counts the parents with more than `k` children.
    more_than: [u64; HIGHEST],
}

impl Tally {
    #[inline]
    pub fn add_child(&mut self, elder_siblings: usize) {
        if let Some(parents) = self.more_than.get_mut(elder_siblings) {
            *parents += 1;
        }
    }

    /// Moves all of `other` here.
    pub fn absorb(&mut self, other: &mut Self) {
        for (ours, theirs) in self.more_than.iter_mut().zip(&mut other.more_than) {
            *ours += std::mem::take(theirs);
        }
    }

    pub fn statistics(&self, expanded: u64) -> Option<Outdegree> {
        let last = expanded.checked_sub(1)?;
        let sorted_sample = |index: u64| self.more_than.iter().filter(|&&more| expanded - more <= index).count() as u32;
        Some(Outdegree {
            mean: (self.more_than.iter().sum::<u64>() as f64 / expanded as f64).round() as u32,
            minimum: sorted_sample(0),
            maximum: sorted_sample(last),
            percentile_95: sorted_sample((expanded as f64 * 0.95) as u64),
        })
    }
}
