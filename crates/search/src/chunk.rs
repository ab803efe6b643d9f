//! One thread's share of a batch: the successors that may matter, in search order, and which of them are new.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::checks::Fate;
use crate::coverage::Origin;
use crate::liveness::Rows;
use crate::review::Harvest;
use crate::seen::{Shard, shard_of};
use crate::{Coverage, Fault};

/// How many insertions ahead a bucket is fetched.
pub(crate) const PREFETCH_DISTANCE: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub fingerprint: u64,
    /// How many states the chunk had generated, this one included.
    pub generated: u64,
    /// How many states its parent had generated, this one included.
    pub ordinal: u64,
    /// An index into the chunk's parents.
    pub parent: u32,
    pub fate: Fate,
    pub origin: Origin,
}

/// A fault, and where in a chunk it was met.
pub(crate) struct Halt<E> {
    pub fault: Fault<E>,
    pub parent: u32,
    /// The index of the candidate that failed a check; `None` if it was the parent's expansion that failed.
    pub candidate: Option<usize>,
}

/// Where a chunk begins: in mid-expansion, if an earlier one was drained there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Start {
    pub parent: u32,
    /// How many of that parent's states went into earlier chunks.
    pub ordinal: u64,
}

/// Aligned so that threads on neighbouring chunks share no cache line.
#[repr(align(128))]
pub(crate) struct Chunk<W, E> {
    /// Which run of the batch's parents it comes from.
    pub run: usize,
    pub generated: u64,
    /// Of the generated states. The harvest has the distinct ones.
    pub coverage: Coverage,
    pub start: Start,
    pub candidates: Vec<Candidate>,
    /// The candidates' states, end to end.
    pub words: Vec<W>,
    /// What cut the expansion short.
    pub halt: Option<Halt<E>>,
    pub claims: Claims,
    pub harvest: Harvest<W, E>,
    pub rows: Rows,
}

impl<W, E> Default for Chunk<W, E> {
    fn default() -> Self {
        Self {
            run: 0,
            generated: 0,
            coverage: Coverage::default(),
            start: Start::default(),
            candidates: Vec::new(),
            words: Vec::new(),
            halt: None,
            claims: Claims::default(),
            harvest: Harvest::default(),
            rows: Rows::default(),
        }
    }
}

impl<W, E> Chunk<W, E> {
    /// Empties the chunk but keeps its memory.
    pub fn reset(&mut self, run: usize) {
        self.run = run;
        self.generated = 0;
        self.coverage.clear();
        self.start = Start::default();
        self.candidates.clear();
        self.words.clear();
        self.halt = None;
        self.claims.claims.clear();
        self.rows.clear();
    }

    #[inline]
    pub fn state(&self, candidate: usize, width: usize) -> &[W] {
        &self.words[candidate * width..][..width]
    }

    pub fn new_fingerprints(&self) -> impl Iterator<Item = u64> + Clone {
        self.candidates.iter().filter(|candidate| candidate.fate == Fate::New).map(|candidate| candidate.fingerprint)
    }

    /// About what it holds before its review.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.candidates) + size_of_val(&*self.words)
    }

    /// Takes what a review needs of this settled chunk, in no more memory than that needs.
    pub fn condensed(&mut self, width: usize, keeps_seen: bool) -> Self
    where
        W: Copy,
    {
        self.learn_fates();
        let kept =
            self.candidates.iter().enumerate().filter(|(_, candidate)| keeps_seen || candidate.fate != Fate::Seen);
        let count = kept.clone().count();
        let (mut candidates, mut words) = (Vec::with_capacity(count), Vec::with_capacity(count * width));
        for (index, &candidate) in kept {
            candidates.push(candidate);
            words.extend_from_slice(self.state(index, width));
        }
        let (coverage, halt) = (std::mem::take(&mut self.coverage), self.halt.take());
        let Self { run, generated, start, .. } = *self;
        Self { run, generated, coverage, start, candidates, words, halt, ..Self::default() }
    }

    /// Sorts the unsettled candidates by shard, keeping their order within each.
    pub fn stake_claims(&mut self, shards: usize) {
        let Claims { claims, bounds } = &mut self.claims;
        let unsettled = self.candidates.iter().enumerate().filter(|(_, candidate)| candidate.fate == Fate::Unsettled);
        bounds.clear();
        bounds.resize(shards + 1, 0);
        for (_, candidate) in unsettled.clone() {
            bounds[shard_of(candidate.fingerprint, shards)] += 1;
        }
        for shard in 0..shards {
            bounds[shard + 1] += bounds[shard];
        }
        claims.resize_with(bounds[shards], Claim::default);
        for (index, &Candidate { fingerprint, .. }) in unsettled.rev() {
            let bound = &mut bounds[shard_of(fingerprint, shards)];
            *bound -= 1;
            claims[*bound] = Claim { fingerprint, candidate: index as u32, is_new: AtomicBool::new(false) };
        }
    }

    /// Tells the candidates how their claims were settled.
    pub fn learn_fates(&mut self) {
        for claim in self.claims.claims.drain(..) {
            let fate = if claim.is_new.into_inner() { Fate::New } else { Fate::Seen };
            self.candidates[claim.candidate as usize].fate = fate;
        }
    }
}

/// A candidate's claim to be the first with its fingerprint.
#[derive(Default)]
struct Claim {
    fingerprint: u64,
    candidate: u32,
    is_new: AtomicBool,
}

#[derive(Default)]
pub(crate) struct Claims {
    claims: Vec<Claim>,
    /// Where each shard's claims start, and then where the last one's end.
    bounds: Vec<usize>,
}

/// Inserts one shard's claims from all chunks of a batch, which must be in search order.
pub(crate) fn settle(batch: &[&Claims], index: usize, shard: &mut Shard) {
    let claims = batch.iter().flat_map(|chunk| &chunk.claims[chunk.bounds[index]..chunk.bounds[index + 1]]);
    let mut ahead = claims.clone().skip(PREFETCH_DISTANCE);
    claims.for_each(|claim| {
        if let Some(later) = ahead.next() {
            shard.home(later.fingerprint).prefetch();
        }
        if shard.insert(claim.fingerprint) {
            claim.is_new.store(true, Relaxed);
        }
    });
}
