//! A thread's latest successors, and the quick tests that show most of them to be seen.

use crate::checks::Fate;
use crate::chunk::Candidate;
use crate::seen::{EMPTY, Home, Seen, stored_form};

/// Few enough to stay in the nearest cache, and to be numbered by a byte.
const CAPACITY: usize = 256;
const RECENT_SLOTS: usize = 1 << 13;

pub(crate) struct Tray<W> {
    candidates: Vec<Candidate>,
    words: Vec<W>,
    /// The first `doubt_count` are the indexes of the candidates that the last sift left.
    doubts: [u8; CAPACITY],
    doubt_count: usize,
    /// Fingerprints that this thread produced lately. Neighbours in the queue share many successors, and these are
    /// caught without a trip to memory. That is exact because a thread meets states in search order.
    recent: Box<[u64; RECENT_SLOTS]>,
}

impl<W: Copy> Tray<W> {
    pub fn new() -> Self {
        let recent = bytemuck::zeroed_box();
        Self { candidates: Vec::new(), words: Vec::new(), doubts: [0; CAPACITY], doubt_count: 0, recent }
    }

    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() == CAPACITY
    }

    #[inline]
    pub fn push(&mut self, candidate: Candidate, state: &[W]) {
        self.candidates.push(candidate);
        self.words.extend_from_slice(state);
    }

    #[inline]
    pub fn get(&self, index: usize, width: usize) -> (&Candidate, &[W]) {
        (&self.candidates[index], &self.words[index * width..][..width])
    }

    pub fn clear(&mut self) {
        self.candidates.clear();
        self.words.clear();
    }

    pub fn forget_recent(&mut self) {
        self.recent.fill(EMPTY);
    }

    /// The indexes, ascending, of the candidates that are refused or may be new. All the others are seen.
    pub fn doubts(&self) -> &[u8] {
        &self.doubts[..self.doubt_count]
    }

    /// Each pass writes every index and advances past those that it keeps, so as not to branch.
    pub fn sift(&mut self, seen: &Seen) {
        let Self { candidates, doubts, recent, .. } = self;
        let mut unfamiliar = 0;
        for (index, candidate) in candidates.iter().enumerate() {
            let stored = stored_form(candidate.fingerprint);
            let is_refused = candidate.fate == Fate::Refused;
            let slot = &mut recent[candidate.fingerprint as usize % RECENT_SLOTS];
            doubts[unfamiliar] = index as u8;
            unfamiliar += usize::from(is_refused | (*slot != stored));
            *slot = if is_refused { EMPTY } else { stored };
        }

        let mut homes = [Home::VACANT; CAPACITY];
        for (home, &index) in homes.iter_mut().zip(&doubts[..unfamiliar]) {
            let fingerprint = candidates[usize::from(index)].fingerprint;
            *home = seen.shard(fingerprint).home(fingerprint);
            home.prefetch();
        }

        let mut kept = 0;
        for position in 0..unfamiliar {
            let (index, home) = (doubts[position], homes[position]);
            let candidate = &candidates[usize::from(index)];
            (doubts[kept], homes[kept]) = (index, home);
            kept += usize::from((candidate.fate == Fate::Refused) | !home.holds(candidate.fingerprint));
        }
        homes[..kept].iter().for_each(|home| home.prefetch_overflow());
        self.doubt_count = kept;
    }
}
