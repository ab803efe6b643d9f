//! Collects successors into a chunk, dropping those known to be seen.
//!
//! A look-up in the seen set is a cache miss. So a successor's bucket is only prefetched when it arrives, and the
//! look-ups are made a few dozen at a time, while the states are still in the nearest cache.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::chunk::{Candidate, Chunk, Fate, Halt};
use crate::queue::Parents;
use crate::seen::{Recent, Seen};
use crate::trail::StateId;
use crate::{Fault, Sink, Stage, Successor, Worker};

const LOOKUPS_AT_ONCE: usize = 64;

/// What differs between expanding alone and beside other threads.
pub(crate) trait Host<W, E> {
    fn seen(&self) -> &Seen;

    fn look_up(&mut self, fingerprint: u64) -> Fate;

    fn before_expanding(&mut self, _parent: StateId) {}

    /// One expansion has generated [`Rules::burst`] more states. The host takes what the chunk holds, or breaks.
    fn drain(&mut self, chunk: &mut Chunk<W, E>) -> ControlFlow<()>;
}

/// Shares the seen set with other threads, and so can only read it.
impl<W, E> Host<W, E> for &Seen {
    #[inline]
    fn seen(&self) -> &Seen {
        self
    }

    #[inline]
    fn look_up(&mut self, fingerprint: u64) -> Fate {
        if self.shard(fingerprint).contains(fingerprint) { Fate::Seen } else { Fate::Unsettled }
    }

    fn drain(&mut self, _chunk: &mut Chunk<W, E>) -> ControlFlow<()> {
        Break(())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub width: usize,
    pub check_deadlock: bool,
    /// Whether steps to seen states are checked too.
    pub keeps_seen: bool,
    /// How many states one expansion may generate before they are checked.
    pub burst: u64,
}

pub(crate) struct Collector<'a, W, E, H> {
    rules: Rules,
    host: H,
    recent: &'a mut Recent,
    chunk: &'a mut Chunk<W, E>,
    /// The candidates before this index have been looked up.
    sifted: usize,
    parent: u32,
    ordinal: u64,
    drain_at: u64,
    is_abandoned: bool,
}

impl<'a, W: Copy, E, H: Host<W, E>> Collector<'a, W, E, H> {
    /// The chunk must be empty.
    pub fn new(rules: Rules, host: H, recent: &'a mut Recent, chunk: &'a mut Chunk<W, E>) -> Self {
        Self { rules, host, recent, chunk, sifted: 0, parent: 0, ordinal: 0, drain_at: 0, is_abandoned: false }
    }

    /// Expands the parents up to the first fault, which is left in the chunk. Breaks only if the host does.
    pub fn expand(mut self, worker: &mut impl Worker<Word = W, Error = E>, parents: Parents<W>) -> ControlFlow<()> {
        for parent in 0..parents.count {
            (self.parent, self.ordinal, self.drain_at) = (parent, 0, self.rules.burst);
            self.host.before_expanding(parents.id(parent));
            let (stage, result) = if parents.is_root() {
                (Stage::InitialStates, worker.initial_states(&mut self))
            } else {
                (Stage::Successors, worker.successors(parents.state(parent), &mut self))
            };
            let fault = match result {
                _ if self.is_abandoned => return Break(()),
                Err(error) => Fault::Error { stage, error },
                Ok(()) if self.ordinal == 0 && self.rules.check_deadlock && !parents.is_root() => Fault::Deadlock,
                Ok(()) => continue,
            };
            self.chunk.halt = Some(Halt { fault, parent, candidate: None });
            break;
        }
        self.sift();
        Continue(())
    }

    #[inline]
    fn push(&mut self, successor: Successor<W>, fate: Fate) {
        let Self { parent, ordinal, .. } = *self;
        let Successor { fingerprint, state, .. } = successor;
        self.host.seen().shard(fingerprint).prefetch(fingerprint);
        self.chunk.candidates.push(Candidate { fingerprint, generated: self.chunk.generated, ordinal, parent, fate });
        self.chunk.words.extend_from_slice(state);
        if self.chunk.candidates.len() - self.sifted == LOOKUPS_AT_ONCE {
            self.sift();
        }
    }

    /// Looks up the latest candidates, and closes the gaps that seen ones leave.
    #[inline(never)]
    fn sift(&mut self) {
        let Chunk { candidates, words, .. } = &mut *self.chunk;
        let Rules { width, keeps_seen, .. } = self.rules;
        let mut kept = self.sifted;
        for index in self.sifted..candidates.len() {
            let mut candidate = candidates[index];
            if candidate.fate == Fate::Unsettled {
                candidate.fate = self.host.look_up(candidate.fingerprint);
            }
            if candidate.fate != Fate::Seen || keeps_seen {
                candidates[kept] = candidate;
                words.copy_within(index * width..(index + 1) * width, kept * width);
                kept += 1;
            }
        }
        candidates.truncate(kept);
        words.truncate(kept * width);
        self.sifted = kept;
    }

    #[inline]
    fn count(&mut self, count: u64) {
        self.ordinal = self.ordinal.saturating_add(count);
        self.chunk.generated = self.chunk.generated.saturating_add(count);
    }

    #[inline]
    fn drain_if_due(&mut self) -> ControlFlow<()> {
        if self.ordinal >= self.drain_at { self.drain() } else { Continue(()) }
    }

    /// Once the host has broken, a drain stays due, so that the sink breaks at every successor from then on.
    #[cold]
    fn drain(&mut self) -> ControlFlow<()> {
        if !self.is_abandoned {
            self.sift();
            self.is_abandoned = self.host.drain(self.chunk).is_break();
            self.sifted = self.chunk.candidates.len();
        }
        if self.is_abandoned {
            return Break(());
        }
        self.drain_at = self.ordinal.saturating_add(self.rules.burst);
        Continue(())
    }
}

impl<W: Copy, E, H: Host<W, E>> Sink<W> for Collector<'_, W, E, H> {
    #[inline]
    fn accept(&mut self, successor: Successor<'_, W>) -> ControlFlow<()> {
        self.count(1);
        let fate = if !successor.is_admitted {
            Fate::Refused
        } else if self.recent.repeats(successor.fingerprint) {
            Fate::Seen
        } else {
            Fate::Unsettled
        };
        if fate != Fate::Seen || self.rules.keeps_seen {
            self.push(successor, fate);
        }
        self.drain_if_due()
    }

    #[inline]
    fn repeat(&mut self, count: u64) {
        self.count(count);
        // A break reaches the worker with its next successor.
        let _ = self.drain_if_due();
    }
}
