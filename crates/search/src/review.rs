//! Checks a settled chunk's candidates, and packs the new states for the ledger.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::chunk::{Chunk, Fate, Halt};
use crate::outdegree::Tally;
use crate::queue::{Block, Parents};
use crate::trail::{Links, StateId};
use crate::{CheckId, Fault, Model, Position, Stage, Worker};

/// What a chunk adds to the search, up to and including the first candidate that fails a check.
pub(crate) struct Harvest<W, E> {
    pub states: Block<W>,
    pub links: Links,
    pub tally: Tally,
    pub last_family: Family,
    pub halt: Option<Halt<E>>,
}

impl<W, E> Default for Harvest<W, E> {
    fn default() -> Self {
        Self {
            states: Block::default(),
            links: Links::default(),
            tally: Tally::default(),
            last_family: Family::default(),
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
    pub model: &'a M,
    pub runs: &'a [Parents<'a, M::Word>],
    /// The ledger's last family, which a chunk continues if an expansion was drained midway.
    pub last_family: Family,
    /// Given if the model has effects, when chunks are reviewed one candidate at a time.
    pub position: Option<Position>,
}

impl<'m, M: Model> Review<'m, M> {
    /// Fills the chunk's harvest, and breaks if a check fails. It can be run again on the same chunk.
    pub fn run(&self, worker: &mut M::Worker<'_>, chunk: &mut Chunk<M::Word, M::Error>) -> ControlFlow<()> {
        chunk.learn_fates();
        let Chunk { candidates, words, harvest, run, .. } = chunk;
        let (parents, width) = (self.runs[*run], self.model.width());
        let checks_steps = self.model.checks_steps();
        harvest.reset(self.last_family);
        harvest.states.reserve(width * candidates.iter().filter(|candidate| candidate.fate == Fate::New).count());
        for (index, candidate) in candidates.iter().enumerate() {
            let state = &words[index * width..][..width];
            if candidates.get(index + 2).is_some_and(|later| later.fate != Fate::Seen) {
                worker.anticipate(&words[(index + 2) * width..][..width], false);
            }
            if candidate.fate == Fate::New {
                // With effects, a replay may produce successors in another order.
                let mark = if self.position.is_some() { candidate.fingerprint } else { candidate.ordinal };
                harvest.add(state, parents.id(candidate.parent), mark);
            }
            let checked = if parents.is_root() {
                self.check_initial(worker, state, candidate.fate)
            } else {
                let from = checks_steps.then(|| parents.state(candidate.parent));
                self.check_successor(worker, from, state, candidate.fate)
            };
            if let Err(fault) = checked {
                harvest.halt = Some(Halt { fault, parent: candidate.parent, candidate: Some(index) });
                return Break(());
            }
        }
        Continue(())
    }

    fn check_initial(&self, worker: &mut M::Worker<'_>, state: &[M::Word], fate: Fate) -> Result<(), Fault<M::Error>> {
        if fate != Fate::Seen {
            self.check(Stage::InitialInvariant, fate, || worker.check_state(state))?;
            self.check(Stage::InitialProperty, fate, || worker.check_initial(state))?;
        }
        Ok(())
    }

    /// `from` is given if steps are checked.
    #[inline]
    fn check_successor(
        &self,
        worker: &mut M::Worker<'_>,
        from: Option<&[M::Word]>,
        state: &[M::Word],
        fate: Fate,
    ) -> Result<(), Fault<M::Error>> {
        if fate != Fate::Seen {
            self.check(Stage::Invariant, fate, || worker.check_state(state))?;
        }
        from.map_or(Ok(()), |from| self.check(Stage::Step, fate, || worker.check_step(from, state)))
    }

    #[inline]
    fn check(
        &self,
        stage: Stage,
        fate: Fate,
        evaluate: impl FnOnce() -> Result<Option<CheckId>, M::Error>,
    ) -> Result<(), Fault<M::Error>> {
        if let Some(position) = self.position {
            self.model.observe(&position_at_check(position, stage, fate));
        }
        match evaluate() {
            Ok(None) => Ok(()),
            Ok(Some(check)) => Err(Fault::Violation { stage, check }),
            Err(error) => Err(Fault::Error { stage, error }),
        }
    }
}

/// A new state is distinct before it is checked, but only an initial one is queued by then.
fn position_at_check(before: Position, stage: Stage, fate: Fate) -> Position {
    let is_new = fate == Fate::New;
    Position {
        level: before.level + u32::from(stage != Stage::Step),
        depth: before.depth.max(before.level + u32::from(is_new)).max(1),
        generated: before.generated.saturating_add(1),
        distinct: before.distinct + u64::from(is_new),
        queued: before.queued + u64::from(is_new && before.level == 0),
    }
}
