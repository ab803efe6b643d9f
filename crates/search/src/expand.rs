//! Collects successors into a chunk, dropping those known to be seen.
//!
//! A look-up in the seen set is a cache miss, and whether a successor is new cannot be predicted. So successors are
//! only put on a tray as they arrive. A full tray is sifted in tight loops without branches, in which the misses
//! overlap, and only the few successors that are left are looked up in earnest and copied to the chunk.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use crate::checks::Fate;
use crate::chunk::{Candidate, Chunk, Halt, Start};
use crate::coverage::Origin;
use crate::liveness::{Plan, Recorder};
use crate::queue::Parents;
use crate::seen::Seen;
use crate::trail::StateId;
use crate::tray::Tray;
use crate::{Fault, Sink, Stage, Successor, Upcoming, Worker};

/// What differs between expanding alone and beside other threads.
pub(crate) trait Host<W, E> {
    fn seen(&self) -> &Seen;

    fn look_up(&mut self, fingerprint: u64) -> Fate;

    fn before_expanding(&mut self, _parent: StateId) {}

    /// One expansion has generated [`Rules::burst`] more states, or the chunk is full.
    /// The host takes what the chunk holds, or breaks.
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
    pub counts_by_action: bool,
    /// Whether steps to seen states are checked or shown too.
    pub keeps_seen: bool,
    /// How many states one expansion may generate before they are checked.
    pub burst: u64,
    /// How many candidates a chunk may hold before they are.
    pub most_candidates: usize,
    /// Of the parents.
    pub level: u32,
}

pub(crate) struct Collector<'a, W, E, H> {
    rules: Rules,
    host: H,
    tray: &'a mut Tray<W>,
    chunk: &'a mut Chunk<W, E>,
    parent: u32,
    /// How many states that parent has generated.
    ordinal: u64,
    /// The ordinal at which the host must take the chunk.
    drain_at: u64,
    is_initial: bool,
    /// Of the last state, which its repeats share.
    origin: Origin,
    has_successor: bool,
    /// The host has broken.
    is_abandoned: bool,
}

impl<'a, W: Copy + Eq, E, H: Host<W, E>> Collector<'a, W, E, H> {
    /// The chunk must be empty.
    pub fn new(rules: Rules, host: H, tray: &'a mut Tray<W>, chunk: &'a mut Chunk<W, E>) -> Self {
        // An abandoned expansion may have left successors behind.
        tray.clear();
        Self {
            rules,
            host,
            tray,
            chunk,
            parent: 0,
            ordinal: 0,
            drain_at: 0,
            is_initial: false,
            origin: Origin::INITIAL,
            has_successor: false,
            is_abandoned: false,
        }
    }

    /// Expands the parents up to the first fault, which is left in the chunk. Breaks only if the host does.
    /// Given a plan, it records their edges.
    pub fn expand(
        mut self,
        worker: &mut impl Worker<Word = W, Error = E>,
        parents: Parents<W>,
        recorder: &mut Recorder<W>,
        plan: Option<&Plan>,
    ) -> ControlFlow<()> {
        let plan = plan.filter(|_| !parents.is_root());
        self.is_initial = parents.is_root();
        for parent in 0..parents.count {
            (self.parent, self.ordinal, self.drain_at) = (parent, 0, self.rules.burst);
            self.host.before_expanding(parents.id(parent));
            worker.stand_at(self.rules.level, 0);
            (self.has_successor, self.origin) = (false, Origin::first(self.is_initial));
            if parent + 1 < parents.count {
                worker.anticipate(parents.state(parent + 1), Upcoming::Successors);
            }
            let (stage, result) = if parents.is_root() {
                (Stage::InitialStates, worker.initial_states(&mut self))
            } else if plan.is_some() {
                (Stage::Successors, worker.successors(parents.state(parent), &mut recorder.tap(&mut self)))
            } else {
                (Stage::Successors, worker.successors(parents.state(parent), &mut self))
            };
            let fault = match result {
                _ if self.is_abandoned => return Break(()),
                Err(error) => Fault::Error { stage, error },
                Ok(()) if !self.has_successor && self.rules.check_deadlock && !parents.is_root() => Fault::Deadlock,
                Ok(()) => {
                    let Some(plan) = plan else { continue };
                    let (id, state, chunk) = (parents.id(parent), parents.state(parent), &mut *self.chunk);
                    let recorded = recorder.finish(plan, worker, id, state, chunk.generated, &mut chunk.rows);
                    let Err(error) = recorded else { continue };
                    Fault::Error { stage: Stage::Label, error }
                }
            };
            self.chunk.halt = Some(Halt { fault, parent, candidate: None });
            break;
        }
        self.sift();
        Continue(())
    }

    /// Empties the tray, moving the candidates that still matter to the chunk.
    #[inline(never)]
    fn sift(&mut self) {
        self.tray.sift(self.host.seen());
        let mut next = 0;
        for doubt in 0..self.tray.doubts().len() {
            let index = usize::from(self.tray.doubts()[doubt]);
            self.pass_over(next..index);
            let fate = match *self.tray.get(index, self.rules.width).0 {
                Candidate { fate: Fate::Unsettled, fingerprint, .. } => self.host.look_up(fingerprint),
                Candidate { fate, .. } => fate,
            };
            self.keep(index, fate);
            next = index + 1;
        }
        self.pass_over(next..self.tray.len());
        if self.chunk.candidates.len() > self.rules.most_candidates {
            self.drain_at = 0;
        }
        self.tray.clear();
    }

    #[inline(always)]
    fn pass_over(&mut self, seen: Range<usize>) {
        if self.rules.keeps_seen {
            seen.for_each(|index| self.keep(index, Fate::Seen));
        }
    }

    #[inline(always)]
    fn keep(&mut self, index: usize, fate: Fate) {
        if fate != Fate::Seen || self.rules.keeps_seen {
            let (candidate, state) = self.tray.get(index, self.rules.width);
            self.chunk.candidates.push(Candidate { fate, ..*candidate });
            self.chunk.words.extend_from_slice(state);
        }
    }

    #[inline]
    fn count(&mut self, count: u64) {
        self.ordinal = self.ordinal.saturating_add(count);
        self.chunk.generated = self.chunk.generated.saturating_add(count);
        if self.rules.counts_by_action {
            self.chunk.coverage.add(self.origin, count, 0);
        }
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
            self.chunk.start = Start { parent: self.parent, ordinal: self.ordinal };
        }
        if self.is_abandoned {
            return Break(());
        }
        self.drain_at = self.ordinal.saturating_add(self.rules.burst);
        Continue(())
    }
}

impl<W: Copy + Eq, E, H: Host<W, E>> Sink<W> for Collector<'_, W, E, H> {
    #[inline(always)]
    fn accept(&mut self, successor: Successor<'_, W>) -> ControlFlow<()> {
        let origin = Origin::new(successor.action, self.is_initial);
        self.origin = origin;
        self.count(1);
        self.has_successor = true;
        let Successor { fingerprint, state, is_admitted, .. } = successor;
        let Self { parent, ordinal, .. } = *self;
        let fate = if is_admitted { Fate::Unsettled } else { Fate::Refused };
        self.tray
            .push(Candidate { fingerprint, generated: self.chunk.generated, ordinal, parent, fate, origin }, state);
        if self.tray.is_full() {
            self.sift();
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
