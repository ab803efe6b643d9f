//! Notes a state's edges while it is expanded. Their targets are only fingerprints until the batch is committed.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::alphabet::Atoms;
use super::graph::Graph;
use super::numbering::Numbering;
use super::{Plan, node_of};
use crate::trail::StateId;
use crate::{Sink, Successor, Worker};

/// The edges of a chunk's parents.
#[derive(Default)]
pub(crate) struct Rows {
    /// As in a [`Graph`].
    cells: Vec<u32>,
    /// Of the targets of the edges that move.
    fingerprints: Vec<u64>,
    rows: Vec<Row>,
}

struct Row {
    /// Among the cells.
    end: usize,
    /// How many states the chunk had generated after this parent.
    generated: u64,
}

impl Rows {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.fingerprints.clear();
        self.rows.clear();
    }

    pub(super) fn generated(&self) -> impl Iterator<Item = u64> {
        self.rows.iter().map(|row| row.generated)
    }

    /// Fills in the targets.
    pub(super) fn resolve(&mut self, numbering: &Numbering, words: usize) {
        let (mut nodes, mut at) = (numbering.look_up(&self.fingerprints), 0);
        for row in &self.rows {
            at += 1 + words;
            while at < row.end {
                self.cells[at] = nodes.next().flatten().expect("an edge is added after its target");
                at += 1 + words;
            }
        }
    }

    pub(super) fn append_to(&self, graph: &mut Graph) {
        let start = graph.cells.len();
        graph.cells.tail.extend_from_slice(&self.cells);
        self.rows.iter().for_each(|row| graph.close_node(start + row.end));
    }
}

/// A thread's notes on the state that it is expanding.
pub(crate) struct Recorder<W> {
    fingerprints: Vec<u64>,
    words: Vec<W>,
    /// A hash table of indexes into `fingerprints`, for finding repeats.
    slots: Vec<usize>,
    atoms: Atoms,
}

const VACANT: usize = usize::MAX;

impl<W: Copy + Eq> Recorder<W> {
    pub fn new() -> Self {
        Self { fingerprints: Vec::new(), words: Vec::new(), slots: Vec::new(), atoms: Atoms::default() }
    }

    /// Starts on a state: notes what passes on the way to `sink`.
    pub fn tap<'a>(&'a mut self, sink: &'a mut impl Sink<W>) -> impl Sink<W> + 'a {
        self.fingerprints.clear();
        self.words.clear();
        Tap { recorder: self, sink }
    }

    /// Labels the state with the noted successors, and adds its row.
    pub fn finish<E>(
        &mut self,
        plan: &Plan,
        worker: &mut impl Worker<Word = W, Error = E>,
        id: StateId,
        state: &[W],
        generated: u64,
        rows: &mut Rows,
    ) -> Result<(), E> {
        let Self { fingerprints, words, slots, atoms } = self;
        let successor = |index: usize| &words[index * state.len()..][..state.len()];
        let mask = (4 * fingerprints.len()).next_power_of_two() - 1;
        slots.clear();
        slots.resize(mask + 1, VACANT);
        let mut targets = SmallVec::<[&[W]; 32]>::new();
        for (index, &fingerprint) in fingerprints.iter().enumerate() {
            // Under a view, steps to different states with one fingerprint may differ in their atoms.
            let is_same = |other: usize| fingerprints[other] == fingerprint && successor(other) == successor(index);
            let mut slot = fingerprint as usize & mask;
            while slots[slot] != VACANT && !is_same(slots[slot]) {
                slot = (slot + 1) & mask;
            }
            if slots[slot] == VACANT && successor(index) != state {
                slots[slot] = index;
                targets.push(successor(index));
                rows.fingerprints.push(fingerprint);
            }
        }
        atoms.clear(plan.temporal, targets.len());
        worker.label(state, &targets, &mut atoms.state, &mut atoms.steps)?;
        plan.alphabet.spell(atoms, node_of(id), &mut rows.cells);
        rows.rows.push(Row { end: rows.cells.len(), generated });
        Ok(())
    }
}

struct Tap<'a, W, S> {
    recorder: &'a mut Recorder<W>,
    sink: &'a mut S,
}

impl<W: Copy, S: Sink<W>> Sink<W> for Tap<'_, W, S> {
    #[inline]
    fn accept(&mut self, successor: Successor<'_, W>) -> ControlFlow<()> {
        if successor.is_admitted {
            self.recorder.fingerprints.push(successor.fingerprint);
            self.recorder.words.extend_from_slice(successor.state);
        }
        self.sink.accept(successor)
    }

    #[inline]
    fn repeat(&mut self, count: u64) {
        self.sink.repeat(count);
    }
}
