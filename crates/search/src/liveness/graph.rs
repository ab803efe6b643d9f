//! A graph with marked edges, in two flat arrays. An edge takes four bytes, and four more for every 32 marks.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::marks::{MOVES, has};
use crate::storage::{Depot, Parcel, Tape};

/// In the graph of states, these count from 0 in search order.
pub(super) type Node = u32;

pub(super) const NO_NODE: Node = Node::MAX;

pub(super) fn node_at(index: usize) -> Node {
    Node::try_from(index).ok().filter(|&node| node != NO_NODE).expect("a liveness graph has under 2^32 - 1 nodes")
}

#[derive(Clone, Copy)]
pub(super) struct Edge<'g> {
    /// Where it starts among the cells.
    pub at: usize,
    pub target: Node,
    pub marks: &'g [u32],
}

impl Edge<'_> {
    /// Where the next edge starts.
    #[inline]
    pub fn end(&self) -> usize {
        self.at + 1 + self.marks.len()
    }

    pub fn moves(&self) -> bool {
        has(self.marks, MOVES)
    }
}

/// Some edges of one node.
pub(super) struct Row<'g> {
    /// Among the graph's cells.
    start: usize,
    stride: usize,
    cells: Cow<'g, [u32]>,
}

impl Row<'_> {
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> {
        let (mut at, mut rest) = (self.start, &*self.cells);
        std::iter::from_fn(move || {
            let (cells, after) = rest.split_at_checked(self.stride)?;
            let edge = Edge { at, target: cells[0], marks: &cells[1..] };
            (at, rest) = (at + self.stride, after);
            Some(edge)
        })
    }

    /// In the graph of states, a node's first edge stutters.
    #[inline]
    pub fn first(&self) -> Edge<'_> {
        self.edges().next().expect("the row has an edge")
    }
}

/// Edges may lead to nodes beyond the last, which are not explored yet.
pub(super) struct Graph {
    /// The first so many nodes are initial.
    pub initial: Node,
    words: usize,
    /// Where each node's cells start, and then where the last one's end. These stay in memory.
    bounds: Tape<u64>,
    /// Each edge's target, followed by its marks.
    pub cells: Tape<u32>,
    /// The most bytes of cells to keep in memory.
    pub most_resident: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGraph {
    initial: Node,
    words: usize,
    bounds: Vec<Parcel>,
    cells: Vec<Parcel>,
}

impl Graph {
    pub fn new(words: usize) -> Self {
        Self::within(words, None, usize::MAX)
    }

    pub fn within(words: usize, depot: Option<Arc<Depot>>, most_resident: usize) -> Self {
        let mut bounds = Tape::new(depot.clone());
        bounds.tail.push(0);
        Self { initial: 0, words, bounds, cells: Tape::new(depot), most_resident }
    }

    /// How many words the marks of an edge take.
    #[inline]
    pub fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub fn len(&self) -> Node {
        (self.bounds.tail.len() - 1) as Node
    }

    /// The initial nodes that are explored.
    pub fn roots(&self) -> Range<Node> {
        0..self.initial.min(self.len())
    }

    /// How many nodes there are, explored or not.
    pub fn known(&self) -> Node {
        let beyond = |node| self.row(node).edges().map(|edge| edge.target + 1).max();
        (0..self.len()).filter_map(beyond).fold(self.initial, Node::max)
    }

    /// Adds a node, whose edges are the cells from the last node's up to `end`.
    #[inline]
    pub fn close_node(&mut self, end: usize) {
        self.bounds.tail.push(end as u64);
    }

    /// Leaves a failure with the depot, and then keeps all in memory.
    #[inline]
    pub fn spill(&mut self) {
        if let (Err(error), Some(depot)) = (self.cells.spill_over(self.most_resident), self.cells.depot()) {
            depot.note_failure(error);
            self.most_resident = usize::MAX;
        }
    }

    /// No node can be added afterwards.
    pub fn truncate(&mut self, len: Node) {
        self.bounds.tail.truncate(len as usize + 1);
    }

    #[inline]
    pub fn span(&self, node: Node) -> Range<usize> {
        self.bounds.tail[node as usize] as usize..self.bounds.tail[node as usize + 1] as usize
    }

    #[inline]
    pub fn row(&self, node: Node) -> Row<'_> {
        self.row_at(self.span(node))
    }

    #[inline]
    pub fn row_at(&self, span: Range<usize>) -> Row<'_> {
        Row { start: span.start, stride: 1 + self.words, cells: self.cells.get(span) }
    }

    /// A row of just the edge that starts at this cell.
    pub fn edge_at(&self, at: usize) -> Row<'_> {
        self.row_at(at..at + 1 + self.words)
    }

    #[inline]
    pub fn prefetch_span(&self, node: Node) {
        self.bounds.prefetch(node as usize);
    }

    /// Fetches both ends, which is all of most spans.
    #[inline]
    pub fn prefetch_edges(&self, span: &Range<usize>) {
        self.cells.prefetch(span.start);
        self.cells.prefetch(span.end.saturating_sub(1));
    }

    pub fn save(&mut self) -> io::Result<SavedGraph> {
        Ok(SavedGraph {
            initial: self.initial,
            words: self.words,
            bounds: self.bounds.save()?,
            cells: self.cells.save()?,
        })
    }

    /// With no cells in memory.
    pub fn restore(depot: &Arc<Depot>, saved: &SavedGraph) -> io::Result<Self> {
        let (mut bounds, cells) = (Tape::restore(depot, &saved.bounds), Tape::restore(depot, &saved.cells));
        bounds.load()?;
        Ok(Self { initial: saved.initial, words: saved.words, bounds, cells, most_resident: usize::MAX })
    }
}
