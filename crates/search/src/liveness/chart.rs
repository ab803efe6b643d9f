//! The graph of states and their numbers: all of a liveness check that outlasts a pause.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, SavedGraph};
use super::numbering::Numbering;
use crate::checks::Fate;
use crate::chunk::Chunk;
use crate::storage::{Depot, Parcel, Tape};

/// About what the search for cycles takes, on its stacks and in its arrays.
const SEARCH_BYTES_PER_NODE: usize = 24;

pub(crate) struct Chart {
    pub(super) numbering: Numbering,
    pub(super) graph: Graph,
    pub(super) next_check: u64,
    /// By node, as far as the last checkpoint.
    fingerprints: Tape<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedChart {
    graph: SavedGraph,
    fingerprints: Vec<Parcel>,
    next_check: u64,
}

impl Chart {
    pub(super) fn new(words: usize, next_check: u64, depot: Option<Arc<Depot>>) -> Self {
        let graph = Graph::within(words, depot.clone(), usize::MAX);
        Self { numbering: Numbering::new(), graph, next_check, fingerprints: Tape::new(depot) }
    }

    /// Marks as seen the chunk's new candidates that have a number.
    pub fn strike<W, E>(&self, chunk: &mut Chunk<W, E>) {
        chunk.learn_fates();
        let fingerprints: Vec<_> = chunk.new_fingerprints().collect();
        let new = chunk.candidates.iter_mut().filter(|candidate| candidate.fate == Fate::New);
        for (candidate, _) in new.zip(self.numbering.look_up(&fingerprints)).filter(|pair| pair.1.is_some()) {
            candidate.fate = Fate::Seen;
        }
    }

    /// What cannot leave memory, while so many threads search for cycles.
    fn node_bytes(&self, threads: usize) -> usize {
        self.numbering.bytes() + self.numbering.len() as usize * (size_of::<u64>() + threads * SEARCH_BYTES_PER_NODE)
    }

    pub fn is_too_large(&self) -> bool {
        self.fingerprints.depot().is_some_and(|depot| self.node_bytes(1) > depot.shares.nodes)
    }

    /// For the edges of the graph of states, and as much again for those of a product with it.
    fn edge_bytes(&self, depot: &Depot) -> usize {
        (depot.shares.graph.saturating_sub(self.node_bytes(1)) / 2).max(depot.shares.parcel)
    }

    /// Whether so many threads can each have a product of their own.
    pub(super) fn has_room_for(&self, threads: usize) -> bool {
        let needs = self.node_bytes(threads) + (1 + threads) * self.graph.cells.len() * size_of::<u32>();
        self.fingerprints.depot().is_none_or(|depot| needs <= depot.shares.graph)
    }

    pub fn spill(&mut self) -> io::Result<()> {
        self.graph.most_resident = self.fingerprints.depot().map_or(usize::MAX, |depot| self.edge_bytes(depot));
        self.graph.cells.spill_over(self.graph.most_resident)
    }

    pub fn save(&mut self) -> io::Result<SavedChart> {
        let mut unsaved = self.numbering.fingerprints_from(self.fingerprints.len());
        self.fingerprints.tail.append(&mut unsaved);
        self.fingerprints.spill_over(0)?;
        Ok(SavedChart {
            graph: self.graph.save()?,
            fingerprints: self.fingerprints.save()?,
            next_check: self.next_check,
        })
    }

    pub fn restore(depot: &Arc<Depot>, saved: &SavedChart) -> io::Result<Self> {
        let (mut numbering, fingerprints) = (Numbering::new(), Tape::restore(depot, &saved.fingerprints));
        for piece in fingerprints.pieces() {
            depot.take_failure()?;
            numbering.extend(piece.iter().copied());
        }
        let graph = Graph::restore(depot, &saved.graph)?;
        let mut chart = Self { numbering, graph, next_check: saved.next_check, fingerprints };
        if chart.graph.cells.len() * size_of::<u32>() <= chart.edge_bytes(depot) {
            chart.graph.cells.load()?;
        }
        chart.spill().map(|()| chart)
    }
}
