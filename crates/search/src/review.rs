//! Checks a settled chunk's candidates, and packs the new states for the ledger.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::checks::{Checks, Fate};
use crate::chunk::{Chunk, Halt};
use crate::outdegree::Tally;
use crate::queue::{Block, Parents};
use crate::trail::{Links, StateId};
use crate::{Coverage, Model, Upcoming, Worker};

/// What a chunk adds to the search, up to and including the first candidate that fails a check.
pub(crate) struct Harvest<W, E> {
    pub states: Block<W>,
    pub links: Links,
    pub tally: Tally,
    pub last_family: Family,
    /// Of the distinct states.
    pub coverage: Coverage,
    /// The violations that the search goes on from.
    pub tolerated: Vec<Halt<E>>,
    pub halt: Option<Halt<E>>,
}

impl<W, E> Default for Harvest<W, E> {
    fn default() -> Self {
        Self {
            states: Block::default(),
            links: Links::default(),
            tally: Tally::default(),
            last_family: Family::default(),
            coverage: Coverage::default(),
            tolerated: Vec::new(),
            halt: None,
        }
    }
}

/// A parent, and how many new states it has led to so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Family {
    parent: StateId,
    children: usize,
}

impl<W: Copy, E> Harvest<W, E> {
    fn reset(&mut self, last_family: Family) {
        self.states.clear();
        self.links.clear();
        self.tally = Tally::default();
        self.last_family = last_family;
        self.coverage.clear();
        self.tolerated.clear();
        self.halt = None;
    }

    #[inline]
    fn add(&mut self, state: &[W], parent: StateId, mark: u64) {
        self.states.push(state);
        self.links.push(parent, mark);
        let elder_siblings = if self.last_family.parent == parent { self.last_family.children } else { 0 };
        self.tally.add_child(elder_siblings);
        self.last_family = Family { parent, children: elder_siblings + 1 };
    }
}

pub(crate) struct Review<'a, M: Model> {
    /// If the model has effects, chunks are reviewed one candidate at a time.
    pub checks: Checks<'a, M>,
    pub runs: &'a [Parents<'a, M::Word>],
    /// The ledger's last family, which a chunk continues if an expansion was drained midway.
    pub last_family: Family,
}

impl<'m, M: Model> Review<'m, M> {
    /// Fills the chunk's harvest, and breaks if a check fails. It can be run again on the same chunk.
    pub fn run(&self, worker: &mut M::Worker<'_>, chunk: &mut Chunk<M::Word, M::Error>) -> ControlFlow<()> {
        chunk.learn_fates();
        let Chunk { candidates, words, harvest, run, .. } = chunk;
        let (parents, width) = (self.runs[*run], self.checks.model.width());
        harvest.reset(self.last_family);
        harvest.states.reserve(width * candidates.iter().filter(|candidate| candidate.fate == Fate::New).count());
        for (index, candidate) in candidates.iter().enumerate() {
            let state = &words[index * width..][..width];
            if candidates.get(index + 2).is_some_and(|later| later.fate != Fate::Seen) {
                worker.anticipate(&words[(index + 2) * width..][..width], Upcoming::Invariants);
            }
            if candidate.fate == Fate::New {
                // With effects, a replay may produce successors in another order.
                let mark = if self.checks.position.is_some() { candidate.fingerprint } else { candidate.ordinal };
                harvest.add(state, parents.id(candidate.parent), mark);
                harvest.coverage.add(candidate.origin, 0, 1);
            }
            let from = (!parents.is_root()).then(|| parents.state(candidate.parent));
            let halt = |fault| Halt { fault, parent: candidate.parent, candidate: Some(index) };
            let tolerate = &mut |fault| harvest.tolerated.push(halt(fault));
            if let Err(fault) = self.checks.run(worker, from, state, candidate.fate, tolerate) {
                harvest.halt = Some(halt(fault));
                return Break(());
            }
        }
        Continue(())
    }
}
