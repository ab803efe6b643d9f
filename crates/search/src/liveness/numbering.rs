//! Finds a state's node by its fingerprint. The seen set cannot: it keeps no numbers, to stay small.
//!
//! An open-addressed table, indexed by a fingerprint's high bits. It is used in bulk, so that slots can be fetched
//! ahead.

use prefetch_index::prefetch_index;

use super::graph::{Node, node_at};
use crate::chunk::PREFETCH_DISTANCE;
use crate::seen::{EMPTY, stored_form};

const FIRST_SLOTS: usize = 64;

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, packed(4))]
struct Slot {
    fingerprint: u64,
    node: Node,
}

pub(super) struct Numbering {
    slots: Vec<Slot>,
    len: usize,
}

impl Numbering {
    pub fn new() -> Self {
        Self { slots: bytemuck::zeroed_vec(FIRST_SLOTS), len: 0 }
    }

    pub fn len(&self) -> Node {
        node_at(self.len)
    }

    #[inline]
    fn home(&self, fingerprint: u64) -> usize {
        (fingerprint >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot that holds the fingerprint, or else the one that would.
    #[inline]
    fn find(&self, stored: u64) -> usize {
        let mut index = self.home(stored);
        while ![stored, EMPTY].contains(&{ self.slots[index].fingerprint }) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    #[inline]
    fn put(&mut self, slot: Slot) {
        let index = self.find(slot.fingerprint);
        self.slots[index] = slot;
    }

    /// Gives the next numbers to new fingerprints.
    pub fn extend(&mut self, fingerprints: impl Iterator<Item = u64> + Clone) {
        let mut ahead = fingerprints.clone().skip(PREFETCH_DISTANCE);
        for fingerprint in fingerprints {
            if let Some(later) = ahead.next() {
                prefetch_index(&self.slots, self.home(later));
            }
            self.put(Slot { fingerprint: stored_form(fingerprint), node: self.len() });
            self.len += 1;
            if 8 * self.len > 5 * self.slots.len() {
                self.grow();
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = bytemuck::zeroed_vec(2 * self.slots.len());
        let old = std::mem::replace(&mut self.slots, larger);
        old.into_iter().filter(|slot| slot.fingerprint != EMPTY).for_each(|slot| self.put(slot));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }

    /// The node of each fingerprint that has been added.
    #[inline]
    pub fn look_up(&self, fingerprints: &[u64]) -> impl Iterator<Item = Option<Node>> {
        let prefetch = |fingerprint: &u64| prefetch_index(&self.slots, self.home(*fingerprint));
        fingerprints.iter().take(PREFETCH_DISTANCE).for_each(prefetch);
        fingerprints.iter().enumerate().map(move |(index, &fingerprint)| {
            fingerprints.get(index + PREFETCH_DISTANCE).map(prefetch);
            let slot = self.slots[self.find(stored_form(fingerprint))];
            (slot.fingerprint != EMPTY).then_some(slot.node)
        })
    }

    /// By node, from this one on.
    pub fn fingerprints_from(&self, first: usize) -> Vec<u64> {
        let mut fingerprints = vec![EMPTY; self.len - first];
        for slot in self.slots.iter().filter(|slot| slot.fingerprint != EMPTY && slot.node as usize >= first) {
            fingerprints[slot.node as usize - first] = slot.fingerprint;
        }
        fingerprints
    }
}
