//! Picks a short lasso in a graph that is known to have one.
//!
//! A behaviour that ends by stuttering is preferred. The stem is a shortest path to any suitable component. The cycle
//! goes to the nearest edge with a mark that it still needs, again and again, and then home: short, but not always the
//! shortest, which is NP-hard to find. Stuttering steps count for nothing in these lengths.

use std::collections::VecDeque;
use std::ops::ControlFlow::Continue;

use super::components::Splitter;
use super::condition::Condition;
use super::graph::{Edge, Graph, NO_NODE, Node};
use super::marks::{MOVES, MarkSet, add_all, has};

/// Several first steps of a cycle are tried, as long as the tries together cover no more than so many nodes.
const NODES_TO_SPEND_ON_TRIES: usize = 1 << 16;
const MOST_TRIES: usize = 8;

/// An edge of the graph of states.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Hop {
    pub from: Node,
    pub to: Node,
    pub marks: Vec<u32>,
}

impl Hop {
    pub fn moves(&self) -> bool {
        has(&self.marks, MOVES)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Lasso {
    pub(super) stem: Vec<Hop>,
    /// One stuttering hop, or else it ends with a move.
    pub(super) cycle: Vec<Hop>,
    /// Whether the stem is a counterexample however it goes on.
    pub is_finite: bool,
}

impl Lasso {
    /// The first `words` of an edge's marks are those of the graph of states.
    pub(super) fn find(graph: &Graph, condition: &Condition, state_of: &dyn Fn(Node) -> Node, words: usize) -> Self {
        let mut paths = Paths::new(graph);
        paths.explore(graph.roots(), |edge| edge.target < graph.len(), |_| false);
        let nearest = |avoided| nearest_arena(graph, condition, avoided, &paths.lengths);
        let arena = nearest(MarkSet::of(MOVES).with(&condition.banned)).or_else(|| nearest(condition.banned.clone()));
        let arena = arena.expect("the graph has a lasso");
        let hop = |Link { from, at }| {
            let row = graph.edge_at(at);
            let edge = row.first();
            Hop { from: state_of(from), to: state_of(edge.target), marks: edge.marks[..words].to_vec() }
        };
        let stem = paths.path_to(arena.entry).into_iter().map(hop).collect();
        let cycle = arena.short_cycle(&mut paths, condition).into_iter().map(hop).collect();
        Self { stem, cycle, is_finite: false }.tightened()
    }

    pub(super) fn hops(&self) -> impl Iterator<Item = &Hop> {
        self.stem.iter().chain(&self.cycle)
    }

    /// Without stuttering, except at the end. Only a formula that can count stuttering steps tells the two apart.
    pub(super) fn brisk(&self) -> Self {
        let mut brisk = self.clone();
        brisk.stem.retain(Hop::moves);
        if self.cycle.iter().any(Hop::moves) {
            brisk.cycle.retain(Hop::moves);
        }
        brisk.tightened()
    }

    /// The same behaviour in the fewest hops: a tableau may need several turns of a cycle to come round itself.
    fn tightened(mut self) -> Self {
        let Self { stem, cycle, .. } = &mut self;
        let len = cycle.len();
        let is_period = |&period: &usize| len.is_multiple_of(period) && cycle[period..] == cycle[..len - period];
        cycle.truncate((1..len).find(is_period).unwrap_or(len));
        let shared =
            stem.iter().rev().zip(cycle.iter().rev().cycle()).take_while(|(early, late)| early == late).count();
        stem.truncate(stem.len() - shared);
        let turn = shared % cycle.len();
        cycle.rotate_right(turn);
        if cycle.last().is_some_and(|last| !last.moves())
            && let Some(first_move) = cycle.iter().position(Hop::moves)
        {
            stem.extend_from_slice(&cycle[..=first_move]);
            cycle.rotate_left(first_move + 1);
        }
        self
    }
}

/// A component that meets the condition.
struct Arena {
    entry: Node,
    nodes: Vec<Node>,
    avoided: MarkSet,
    marks: Vec<u32>,
}

fn nearest_arena(graph: &Graph, condition: &Condition, avoided: MarkSet, lengths: &[u32]) -> Option<Arena> {
    let remoteness = |node: Node| (lengths[node as usize], node);
    let mut nearest: Option<Arena> = None;
    let _ = Splitter::new(graph).search(0..graph.len(), &avoided, condition, &mut |component| {
        let entry = component.nodes.iter().copied().min_by_key(|&node| remoteness(node)).expect("it has a node");
        if nearest.as_ref().is_none_or(|nearest| remoteness(entry) < remoteness(nearest.entry)) {
            let (nodes, marks) = (component.nodes.to_vec(), component.marks.to_vec());
            nearest = Some(Arena { entry, nodes, avoided: component.avoided.clone(), marks });
        }
        Continue(())
    });
    nearest
}

/// An edge of the graph that is searched.
#[derive(Clone, Copy)]
struct Link {
    from: Node,
    /// Where it starts among the cells.
    at: usize,
}

impl Link {
    /// How a path arrives at its source.
    const NONE: Self = Self { from: NO_NODE, at: 0 };
}

impl Arena {
    fn short_cycle(&self, paths: &mut Paths, condition: &Condition) -> Vec<Link> {
        let graph = paths.graph;
        let mut is_inside = vec![false; graph.len() as usize];
        self.nodes.iter().for_each(|&node| is_inside[node as usize] = true);
        let is_allowed =
            |edge: Edge| is_inside.get(edge.target as usize) == Some(&true) && !self.avoided.meets(edge.marks);
        let row = graph.row(self.entry);
        let first_edges = row.edges().filter(|&edge| edge.moves() && is_allowed(edge));
        let tries = first_edges
            .map(|edge| vec![Link { from: self.entry, at: edge.at }])
            .take(MOST_TRIES.min(NODES_TO_SPEND_ON_TRIES / self.nodes.len()));
        let cycles =
            [Vec::new()].into_iter().chain(tries).map(|start| self.cycle(start, paths, condition, &is_allowed));
        cycles
            .min_by_key(|cycle| cycle.iter().filter(|link| graph.edge_at(link.at).first().moves()).count())
            .expect("one is tried")
    }

    /// A cycle from the entry that starts with this `leg`.
    fn cycle(
        &self,
        mut leg: Vec<Link>,
        paths: &mut Paths,
        condition: &Condition,
        is_allowed: &impl Fn(Edge) -> bool,
    ) -> Vec<Link> {
        let (mut cycle, mut taken, mut here) = (Vec::new(), vec![0; paths.graph.words()], self.entry);
        loop {
            for row in leg.iter().map(|link| paths.graph.edge_at(link.at)) {
                let edge = row.first();
                add_all(&mut taken, edge.marks);
                here = edge.target;
            }
            cycle.append(&mut leg);
            let wanted = condition.wanted(&taken, &self.marks);
            let is_homeward = wanted.is_empty();
            if is_homeward && here == self.entry && !cycle.is_empty() {
                return cycle;
            }
            let is_goal = |edge: Edge| if is_homeward { edge.target == self.entry } else { wanted.meets(edge.marks) };
            let last = paths.explore(here..here + 1, is_allowed, is_goal).expect("a component is connected");
            leg = paths.path_to(last.from);
            leg.push(last);
        }
    }
}

const UNREACHED: u32 = u32::MAX;

/// Shortest paths, counted in moves.
struct Paths<'g> {
    graph: &'g Graph,
    lengths: Vec<u32>,
    arrivals: Vec<Link>,
    reached: Vec<Node>,
}

impl<'g> Paths<'g> {
    fn new(graph: &'g Graph) -> Self {
        let len = graph.len() as usize;
        Self { graph, lengths: vec![UNREACHED; len], arrivals: vec![Link::NONE; len], reached: Vec::new() }
    }

    fn reach(&mut self, node: Node, length: u32, arrival: Link) {
        (self.lengths[node as usize], self.arrivals[node as usize]) = (length, arrival);
        self.reached.push(node);
    }

    /// Searches breadth first, up to the first allowed edge that is a goal.
    fn explore(
        &mut self,
        sources: std::ops::Range<Node>,
        is_allowed: impl Fn(Edge) -> bool,
        is_goal: impl Fn(Edge) -> bool,
    ) -> Option<Link> {
        self.reached.drain(..).for_each(|node| self.lengths[node as usize] = UNREACHED);
        sources.clone().for_each(|source| self.reach(source, 0, Link::NONE));
        let mut queue: VecDeque<Node> = sources.collect();
        while let Some(node) = queue.pop_front() {
            for edge in self.graph.row(node).edges().filter(|&edge| is_allowed(edge)) {
                if is_goal(edge) {
                    return Some(Link { from: node, at: edge.at });
                }
                let length = self.lengths[node as usize] + u32::from(edge.moves());
                if length < self.lengths[edge.target as usize] {
                    self.reach(edge.target, length, Link { from: node, at: edge.at });
                    if edge.moves() { queue.push_back(edge.target) } else { queue.push_front(edge.target) }
                }
            }
        }
        None
    }

    fn path_to(&self, node: Node) -> Vec<Link> {
        let arrival = |node: Node| Some(self.arrivals[node as usize]).filter(|link| link.from != NO_NODE);
        let mut path: Vec<_> = std::iter::successors(arrival(node), |link| arrival(link.from)).collect();
        path.reverse();
        path
    }
}
