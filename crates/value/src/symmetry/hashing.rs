//! The hashes of a value's images, found without building them.
//!
//! A node's hash is a sum over its items, so its hash under a permutation follows from theirs. Here a value's *orbit*
//! is a row with the hash of its image under each permutation. Rows are cached by handle, and may be evicted at any
//! call.

use smallvec::SmallVec;

use super::{SINGLES_LOG, Symmetry};
use crate::heap::cache_index;
use crate::node::flags;
use crate::{Heap, Kind, Value, with_stack};

/// Once no more than one in this many permutations is left, a new value is hashed under just those.
const FEW: usize = 3;

/// A value with no more items than this is likely to recur, so its whole orbit is worth keeping.
const SMALL_NODE: usize = 4;

impl Symmetry {
    /// A fingerprint that two rows share exactly if a permutation maps one to the other.
    ///
    /// It is that of the image whose hashes are least, value by value. Each value leaves fewer permutations in the
    /// running, so those that are often new should come last.
    pub fn fingerprint(&mut self, heap: &Heap<'_>, row: impl IntoIterator<Item = Value>) -> u64 {
        let (mut candidates, mut is_whole_group) = (std::mem::take(&mut self.candidates), true);
        let mut sum = 0u64;
        for (position, value) in row.into_iter().enumerate() {
            let least = if heap.flags(value) & flags::MODEL_VALUES == 0 {
                heap.hash(value)
            } else if std::mem::take(&mut is_whole_group) {
                let orbit = self.orbit(heap, value);
                keep_least(&mut candidates, self.orbits[orbit..][..self.order].iter().copied().zip(0..))
            } else if let [only] = candidates[..] {
                self.image_hash(heap, value, only as usize)
            } else {
                let running = SmallVec::<[u32; 32]>::from_slice(&candidates);
                if running.len() * FEW <= self.order && !self.has_orbit(value) {
                    let hashes: SmallVec<[_; 16]> =
                        running.iter().map(|&each| (self.image_hash(heap, value, each as usize), each)).collect();
                    keep_least(&mut candidates, hashes.iter().copied())
                } else {
                    let orbit = self.orbit(heap, value);
                    keep_least(&mut candidates, running.iter().map(|&each| (self.orbits[orbit + each as usize], each)))
                }
            };
            sum = sum.wrapping_add(heap.hashed_term(position, least));
        }
        self.candidates = candidates;
        sum
    }

    #[inline]
    fn row_of(&self, value: Value) -> usize {
        cache_index(value, value, 16) & (self.owners.len() - 1)
    }

    #[inline]
    fn has_orbit(&self, value: Value) -> bool {
        self.owners[self.row_of(value)] == value
    }

    /// Adds a term for each image of the value to the scratch row at `sums`.
    #[inline]
    fn add_terms(&mut self, heap: &Heap<'_>, sums: usize, value: Value, term: impl Fn(u64) -> u64) {
        let orbit = self.orbit(heap, value);
        for (sum, &hash) in self.scratch[sums..][..self.order].iter_mut().zip(&self.orbits[orbit..]) {
            *sum = sum.wrapping_add(term(hash));
        }
    }

    /// Where in `orbits` the hashes of the value's images are, until the next call.
    #[inline(always)]
    fn orbit(&mut self, heap: &Heap<'_>, value: Value) -> usize {
        if !self.has_orbit(value) {
            self.add_orbit(heap, value);
        }
        self.row_of(value) * self.order
    }

    #[inline(never)]
    fn add_orbit(&mut self, heap: &Heap<'_>, value: Value) {
        let (start, row) = (self.scratch.len(), self.row_of(value));
        with_stack(|| self.push_orbit(heap, value));
        self.orbits[row * self.order..][..self.order].copy_from_slice(&self.scratch[start..]);
        self.scratch.truncate(start);
        self.owners[row] = value;
    }

    fn push_orbit(&mut self, heap: &Heap<'_>, value: Value) {
        let (start, hasher) = (self.scratch.len(), heap.hasher);
        let Some(node) = heap.node(value).filter(|node| node.has(flags::MODEL_VALUES)) else {
            match self.members.iter().position(|&member| member == value) {
                Some(member) => self.scratch.extend(self.images[member].iter().map(|&image| heap.hash(image))),
                None => self.scratch.resize(start + self.order, heap.hash(value)),
            }
            return;
        };
        self.scratch.resize(start + self.order, hasher.empty(node.kind()));
        for (index, &item) in node.items.iter().enumerate() {
            match node.kind() {
                Kind::Set => self.add_terms(heap, start, item, |hash| hasher.element(hash)),
                Kind::Tuple => self.add_terms(heap, start, item, |hash| hasher.entry(index as u64, hash)),
                _ => self.add_entries(heap, start, heap.key(node, index), item),
            }
        }
    }

    fn add_entries(&mut self, heap: &Heap<'_>, sums: usize, key: Value, item: Value) {
        if heap.flags(key) & flags::MODEL_VALUES == 0 {
            let key = heap.hash(key);
            return self.add_terms(heap, sums, item, |hash| heap.hasher.entry(key, hash));
        }
        let (keys, orbit) = (self.scratch.len(), self.orbit(heap, key));
        self.scratch.extend_from_slice(&self.orbits[orbit..][..self.order]);
        let orbit = self.orbit(heap, item);
        let (below, key_hashes) = self.scratch.split_at_mut(keys);
        for ((sum, &key), &item) in below[sums..].iter_mut().zip(&*key_hashes).zip(&self.orbits[orbit..]) {
            *sum = sum.wrapping_add(heap.hasher.entry(key, item));
        }
        self.scratch.truncate(keys);
    }

    /// Whether every permutation leaves the value as it is.
    pub fn is_fixed(&mut self, heap: &Heap<'_>, value: Value) -> bool {
        heap.flags(value) & flags::MODEL_VALUES == 0 || {
            let orbit = self.orbit(heap, value);
            self.orbits[orbit..][..self.order].iter().all(|&hash| hash == heap.hash(value))
        }
    }

    /// The hash of a value's image.
    #[inline]
    pub fn image_hash(&mut self, heap: &Heap<'_>, value: Value, permutation: usize) -> u64 {
        let Some(node) = heap.node(value).filter(|node| node.items.len() > SMALL_NODE && node.has(flags::MODEL_VALUES))
        else {
            return self.item_hash(heap, value, permutation);
        };
        let (key, slot) =
            ([value, Value::count(permutation)], cache_index(value, Value::count(permutation), SINGLES_LOG));
        if self.singles[slot].0 != key {
            let hasher = heap.hasher;
            let terms = node.items.iter().enumerate().map(|(index, &item)| {
                match (node.kind(), self.item_hash(heap, item, permutation)) {
                    (Kind::Set, hash) => hasher.element(hash),
                    (Kind::Tuple, hash) => hasher.entry(index as u64, hash),
                    (_, hash) => hasher.entry(self.item_hash(heap, heap.key(node, index), permutation), hash),
                }
            });
            self.singles[slot] = (key, terms.fold(hasher.empty(node.kind()), u64::wrapping_add));
        }
        self.singles[slot].1
    }

    /// Likewise, for a value that is likely to be met under other permutations too.
    #[inline(always)]
    fn item_hash(&mut self, heap: &Heap<'_>, value: Value, permutation: usize) -> u64 {
        if !self.has_orbit(value) && heap.flags(value) & flags::MODEL_VALUES == 0 {
            return heap.hash(value);
        }
        let orbit = self.orbit(heap, value);
        self.orbits[orbit + permutation]
    }
}

/// Gives the least hash, and leaves the permutations that give it.
#[inline(always)]
fn keep_least(candidates: &mut Vec<u32>, hashes: impl Iterator<Item = (u64, u32)> + Clone) -> u64 {
    let least = hashes.clone().fold(u64::MAX, |least, (hash, _)| least.min(hash));
    candidates.resize(hashes.size_hint().0, 0);
    let mut kept = 0;
    for (hash, permutation) in hashes {
        candidates[kept] = permutation;
        kept += usize::from(hash == least);
    }
    candidates.truncate(kept);
    least
}
