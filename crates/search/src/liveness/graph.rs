//! A graph with marked edges, in two flat arrays. An edge takes four bytes, and four more for every 32 marks.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::marks::{MOVES, has};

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
    pub fn moves(&self) -> bool {
        has(self.marks, MOVES)
    }
}

/// Edges may lead to nodes beyond the last, which are not explored yet.
pub(super) struct Graph {
    /// The first so many nodes are initial.
    pub initial: Node,
    words: usize,
    /// Where each node's cells start, and then where the last one's end.
    bounds: Vec<usize>,
    /// Each edge's target, followed by its marks.
    pub cells: Vec<u32>,
}

impl Graph {
    pub fn new(words: usize) -> Self {
        Self { initial: 0, words, bounds: vec![0], cells: Vec::new() }
    }

    /// How many words the marks of an edge take.
    #[inline]
    pub fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub fn len(&self) -> Node {
        (self.bounds.len() - 1) as Node
    }

    /// The initial nodes that are explored.
    pub fn roots(&self) -> Range<Node> {
        0..self.initial.min(self.len())
    }

    /// How many nodes there are, explored or not.
    pub fn known(&self) -> Node {
        self.cells.iter().step_by(1 + self.words).fold(self.initial, |known, target| known.max(target + 1))
    }

    /// Adds a node, whose edges are the cells from the last node's up to `end`.
    #[inline]
    pub fn close_node(&mut self, end: usize) {
        self.bounds.push(end);
    }

    pub fn truncate(&mut self, len: Node) {
        self.bounds.truncate(len as usize + 1);
        self.cells.truncate(self.bounds[len as usize]);
    }

    #[inline]
    pub fn span(&self, node: Node) -> Range<usize> {
        self.bounds[node as usize]..self.bounds[node as usize + 1]
    }

    #[inline]
    pub fn edge(&self, at: usize) -> Edge<'_> {
        let cells = &self.cells[at..at + 1 + self.words];
        Edge { at, target: cells[0], marks: &cells[1..] }
    }

    #[inline]
    pub fn prefetch_span(&self, node: Node) {
        prefetch_index(&self.bounds, node as usize);
    }

    /// Fetches both ends, which is all of most spans.
    #[inline]
    pub fn prefetch_edges(&self, span: &Range<usize>) {
        prefetch_index(&self.cells, span.start);
        prefetch_index(&self.cells, span.end.saturating_sub(1));
    }

    /// Takes the first edge off a span.
    #[inline]
    pub fn next_edge(&self, span: &mut Range<usize>) -> Option<Edge<'_>> {
        let edge = (span.start < span.end).then(|| self.edge(span.start))?;
        span.start += 1 + self.words;
        Some(edge)
    }

    #[inline]
    pub fn edges(&self, node: Node) -> impl Iterator<Item = Edge<'_>> {
        let mut span = self.span(node);
        std::iter::from_fn(move || self.next_edge(&mut span))
    }

    /// In the graph of states: the marks of a node's first edge, which stutters.
    #[inline]
    pub fn marks_at_rest(&self, node: Node) -> &[u32] {
        self.edge(self.span(node).start).marks
    }
}
