//! The record of the search so far. Chunks are committed to it in search order, which makes the outcome deterministic.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::checks::Fate;
use crate::chunk::{Chunk, Halt};
use crate::outdegree::Tally;
use crate::queue::{Parents, Queue, SavedQueue};
use crate::review::Family;
use crate::storage::Depot;
use crate::trail::{ROOT, SavedTrail, StateId, Trail};
use crate::{Counts, Coverage, Fault, Outdegree, Position, Yield};

/// A fault, with all that is known of the way to it before any replay.
pub(crate) struct Scene<W, E> {
    pub fault: Fault<E>,
    /// The state that was being expanded, unless initial states were being computed.
    pub parent: Option<(StateId, Vec<W>)>,
    /// The state that failed a check.
    pub culprit: Option<Vec<W>>,
}

pub(crate) struct Ledger<W> {
    width: usize,
    /// Of the states being expanded.
    pub level: u32,
    /// The last state of that level.
    level_end: StateId,
    depth: u32,
    pub generated: u64,
    distinct: u64,
    /// The last state to have left the queue, and so the number of those that have.
    pub expanded: StateId,
    /// The last state of the latest batch, which may be expanded in several parts.
    pub batch_end: StateId,
    /// A new successor that fails a check is distinct, but is never queued.
    is_last_unqueued: bool,
    pub next_level: Queue<W>,
    pub trail: Trail,
    tally: Tally,
    pub coverage: Coverage,
    pub last_family: Family,
}

/// A ledger with no chunk in hand.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLedger {
    level: u32,
    level_end: StateId,
    depth: u32,
    generated: u64,
    distinct: u64,
    expanded: StateId,
    batch_end: StateId,
    next_level: SavedQueue,
    trail: SavedTrail,
    tally: Tally,
    /// Of the initial predicate, then of each action.
    coverage: Vec<Yield>,
}

impl<W: Copy + Send + Sync> Ledger<W> {
    pub fn new(width: usize, depot: Option<Arc<Depot>>) -> Self {
        Self {
            width,
            level: 0,
            level_end: ROOT,
            depth: 0,
            generated: 0,
            distinct: 0,
            expanded: ROOT,
            batch_end: ROOT,
            is_last_unqueued: false,
            next_level: Queue::new(width),
            trail: Trail::new(depot),
            tally: Tally::default(),
            coverage: Coverage::default(),
            last_family: Family::default(),
        }
    }

    /// The next level must be shelved.
    pub fn save(&mut self) -> io::Result<SavedLedger> {
        let Self { level, level_end, depth, generated, distinct, expanded, batch_end, .. } = *self;
        let (next_level, trail) = (self.next_level.save(), self.trail.save()?);
        let (tally, coverage) = (self.tally.clone(), self.coverage.yields().to_vec());
        Ok(SavedLedger {
            level,
            level_end,
            depth,
            generated,
            distinct,
            expanded,
            batch_end,
            next_level,
            trail,
            tally,
            coverage,
        })
    }

    /// The ledger must be new.
    pub fn restore(&mut self, depot: &Arc<Depot>, saved: &SavedLedger) -> io::Result<()> {
        (self.level, self.level_end, self.depth) = (saved.level, saved.level_end, saved.depth);
        (self.generated, self.distinct, self.expanded) = (saved.generated, saved.distinct, saved.expanded);
        (self.tally, self.coverage) = (saved.tally.clone(), Coverage::of_yields(&saved.coverage));
        self.batch_end = saved.batch_end;
        self.next_level.restore(&saved.next_level);
        self.trail = Trail::restore(depot, &saved.trail)?;
        Ok(())
    }

    /// Swaps the exhausted queue of one level for that of the next.
    pub fn descend(&mut self, queue: &mut Queue<W>) {
        self.level += 1;
        self.level_end = self.distinct;
        std::mem::swap(&mut self.next_level, queue);
    }

    /// Adds a reviewed chunk, as far as its first fault.
    pub fn commit<E>(&mut self, chunk: &mut Chunk<W, E>, parents: Parents<W>) -> Result<(), Scene<W, E>> {
        let harvest = &mut chunk.harvest;
        if harvest.states.count() > 0 {
            self.depth = self.level + 1;
            self.distinct += harvest.states.count() as u64;
            self.last_family = harvest.last_family;
            self.next_level.append(&mut harvest.states);
            self.trail.append(&harvest.links);
            if !parents.is_root() {
                self.tally.absorb(&mut harvest.tally);
            }
        }
        self.coverage.absorb(&mut harvest.coverage);
        self.coverage.absorb(&mut chunk.coverage);
        let halt = harvest.halt.take().or(chunk.halt.take());
        let culprit = halt.as_ref().and_then(|halt| halt.candidate);
        let generated = culprit.map_or(chunk.generated, |index| chunk.candidates[index].generated);
        self.generated = self.generated.saturating_add(generated);
        let Some(halt) = halt else { return Ok(()) };

        self.expanded = parents.id(halt.parent);
        self.is_last_unqueued =
            !parents.is_root() && culprit.is_some_and(|index| chunk.candidates[index].fate == Fate::New);
        Err(self.scene(halt, chunk, parents))
    }

    pub fn scene<E>(&self, halt: Halt<E>, chunk: &Chunk<W, E>, parents: Parents<W>) -> Scene<W, E> {
        Scene {
            fault: halt.fault,
            parent: (!parents.is_root()).then(|| (parents.id(halt.parent), parents.state(halt.parent).to_vec())),
            culprit: halt.candidate.map(|index| chunk.state(index, self.width).to_vec()),
        }
    }

    /// Takes the counts back to an earlier moment in this level, at which the search should have stopped.
    pub fn rewind(&mut self, expanded: StateId, generated: u64, distinct: u64) {
        (self.expanded, self.generated, self.distinct) = (expanded, generated, distinct);
        self.depth = self.level + u32::from(distinct > self.level_end);
        self.is_last_unqueued = false;
    }

    pub fn is_between_batches(&self) -> bool {
        self.expanded >= self.batch_end
    }

    pub fn counts(&self) -> Counts {
        Counts {
            generated: self.generated,
            distinct: self.distinct,
            queued: self.distinct - self.expanded - u64::from(self.is_last_unqueued),
            depth: self.depth.max(u32::from(self.generated > 0)),
        }
    }

    pub fn position(&self) -> Position {
        Position::new(self.level, self.counts())
    }

    pub fn outdegree(&self) -> Option<Outdegree> {
        self.tally.statistics(self.expanded)
    }
}
