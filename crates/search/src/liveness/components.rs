//! Finds the strongly connected components in which a cycle through every edge meets a condition.
//!
//! One cycle can take all the edges of a component, so it is enough to look at their marks together. If those fall
//! short only by including banned ones, the banned edges are left out and the component is split again (the method of
//! Emerson and Lei). Every cycle that meets the condition lies in some component that is found. An edge is visited
//! twice a round, and there is at most one more round than there are strong fairness conditions.
//!
//! Splitting is Tarjan's algorithm on explicit stacks, with one number for each node.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use super::condition::{Census, Condition};
use super::graph::{Graph, Node};
use super::marks::MarkSet;

/// A depth-first path jumps about in memory. Where the way ahead is known, edges are fetched so many nodes early.
const LOOKAHEAD: usize = 8;

const UNVISITED: u32 = 0;
/// In a finished component, or out of bounds.
const CLOSED: u32 = u32::MAX;

pub(super) struct Component<'a> {
    pub nodes: &'a [Node],
    /// Edges with any of these marks are not part of it.
    pub avoided: &'a MarkSet,
    pub marks: &'a [u32],
}

/// A component to be split again.
struct Task {
    nodes: Vec<Node>,
    avoided: MarkSet,
    condition: Condition,
}

/// A node on the depth-first path.
struct Frame {
    node: Node,
    /// Its place on the stack of open nodes, from 1.
    rank: u32,
    /// The lowest rank that it is known to reach.
    low: u32,
    edges: Range<usize>,
}

pub(super) struct Splitter<'g> {
    graph: &'g Graph,
    /// Of an open node: at most its rank, and the rank of a node in its component.
    ranks: Vec<u32>,
    open: Vec<Node>,
    path: Vec<Frame>,
    census: Census,
    tasks: Vec<Task>,
}

impl<'g> Splitter<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self::with_ranks(graph, vec![UNVISITED; graph.len() as usize])
    }

    /// Ignores all other nodes.
    pub fn within(graph: &'g Graph, nodes: &[Node]) -> Self {
        let mut splitter = Self::with_ranks(graph, vec![CLOSED; graph.len() as usize]);
        splitter.reopen(nodes);
        splitter
    }

    fn with_ranks(graph: &'g Graph, ranks: Vec<u32>) -> Self {
        let census = Census { on_some: vec![0; graph.words()], on_all: vec![0; graph.words()] };
        Self { graph, ranks, open: Vec::new(), path: Vec::new(), census, tasks: Vec::new() }
    }

    fn reopen(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|&node| self.ranks[node as usize] = UNVISITED);
    }

    /// Reports the components that meet the condition, among what the roots reach without an `avoided` mark.
    pub fn search(
        mut self,
        roots: impl Iterator<Item = Node>,
        avoided: &MarkSet,
        condition: &Condition,
        found: &mut dyn FnMut(Component) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for root in roots {
            self.split(root, avoided, condition, found)?;
            // All that a task's nodes reach is closed by now, which confines it to them.
            while let Some(Task { nodes, avoided, condition }) = self.tasks.pop() {
                self.reopen(&nodes);
                nodes.iter().try_for_each(|&node| self.split(node, &avoided, &condition, found))?;
            }
        }
        Continue(())
    }

    #[inline]
    fn rank(&self, node: Node) -> u32 {
        self.ranks.get(node as usize).copied().unwrap_or(CLOSED)
    }

    #[inline]
    fn enter(&mut self, node: Node) -> Frame {
        self.open.push(node);
        let rank = self.open.len() as u32;
        self.ranks[node as usize] = rank;
        let edges = self.graph.span(node);
        self.graph.prefetch_edges(&edges);
        Frame { node, rank, low: rank, edges }
    }

    fn split(
        &mut self,
        root: Node,
        avoided: &MarkSet,
        condition: &Condition,
        found: &mut dyn FnMut(Component) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.rank(root) != UNVISITED {
            return Continue(());
        }
        let mut frame = self.enter(root);
        loop {
            let row = self.graph.row_at(frame.edges.clone());
            let child = row.edges().find(|edge| {
                self.graph.prefetch_span(edge.target);
                let rank = if avoided.meets(edge.marks) { CLOSED } else { self.rank(edge.target) };
                frame.low = if rank == UNVISITED { frame.low } else { frame.low.min(rank) };
                rank == UNVISITED
            });
            if let Some(edge) = child {
                frame.edges.start = edge.end();
                let child = self.enter(edge.target);
                self.path.push(std::mem::replace(&mut frame, child));
                continue;
            }
            if frame.low == frame.rank {
                self.close(frame.rank as usize - 1, avoided, condition, found)?;
            } else {
                self.ranks[frame.node as usize] = frame.low;
            }
            let Some(parent) = self.path.pop() else { return Continue(()) };
            if let Some(ancestor) = self.path.iter().nth_back(LOOKAHEAD) {
                self.graph.prefetch_edges(&ancestor.edges);
            }
            frame = Frame { low: parent.low.min(frame.low), ..parent };
        }
    }

    /// Judges the component that the open nodes from `start` form.
    #[inline]
    fn close(
        &mut self,
        start: usize,
        avoided: &MarkSet,
        condition: &Condition,
        found: &mut dyn FnMut(Component) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let has_cycle = self.take_census(start, avoided);
        let nodes = &self.open[start..];
        if has_cycle && condition.is_possible(&self.census) {
            if condition.holds(&self.census.on_some) {
                found(Component { nodes, avoided, marks: &self.census.on_some })?;
            } else {
                self.tasks.extend(condition.narrow(&self.census).into_iter().map(|condition| Task {
                    nodes: nodes.to_vec(),
                    avoided: avoided.clone().with(&condition.banned),
                    condition,
                }));
            }
        }
        nodes.iter().for_each(|&node| self.ranks[node as usize] = CLOSED);
        self.open.truncate(start);
        Continue(())
    }

    /// Whether the component has an edge. Its nodes lead only to each other and to closed ones.
    #[inline]
    fn take_census(&mut self, start: usize, avoided: &MarkSet) -> bool {
        let mut has_edge = false;
        for (index, &node) in self.open.iter().enumerate().skip(start) {
            if let Some(&far) = self.open.get(index + 2 * LOOKAHEAD) {
                self.graph.prefetch_span(far);
                self.graph.prefetch_edges(&self.graph.span(self.open[index + LOOKAHEAD]));
            }
            for edge in self.graph.row(node).edges() {
                if self.rank(edge.target) != CLOSED && !avoided.meets(edge.marks) {
                    let Census { on_some, on_all } = &mut self.census;
                    for ((on_some, on_all), &word) in on_some.iter_mut().zip(on_all).zip(edge.marks) {
                        (*on_some, *on_all) = if has_edge { (*on_some | word, *on_all & word) } else { (word, word) };
                    }
                    has_edge = true;
                }
            }
        }
        has_edge
    }
}
