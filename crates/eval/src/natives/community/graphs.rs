//! Graphs, UndirectedGraphs and Relation.

use primed_value::{Items, Kind, MAX_LEN, Result, Value, symbolic};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{field, too_large};
use crate::machine::Machine;
use crate::natives::{Native, native};

pub(crate) static DIRECTED: [Native; 3] = [
    native!("SimplePath", |m, graph| Graph::of_record(m, graph, Edges::Pairs)?.simple_paths(m)).cost(1000),
    native!("AreConnectedIn", |m, from, to, graph| Graph::of_record(m, graph, Edges::Pairs)?.connects(m, from, to))
        .predicate()
        .cost(300),
    native!("IsStronglyConnected", |m, graph| {
        let graph = Graph::of_record(m, graph, Edges::Pairs)?;
        let spans = |graph: &Graph<'_>| graph.distances([0]).iter().all(Option::is_some);
        Ok(Value::bool(graph.nodes.is_empty() || spans(&graph) && spans(&graph.reversed())))
    })
    .predicate()
    .cost(400),
];

pub(crate) static UNDIRECTED: [Native; 3] = [
    native!("SimplePath", |m, graph| Graph::of_record(m, graph, Edges::Sets)?.simple_paths(m)).cost(1000),
    native!("AreConnectedIn", |m, from, to, graph| Graph::of_record(m, graph, Edges::Sets)?.connects(m, from, to))
        .predicate()
        .cost(300),
    native!("ConnectedComponents", |m, graph| Graph::of_record(m, graph, Edges::Sets)?.components(m)).cost(400),
];

pub(crate) static RELATION_SHORTCUTS: [Native; 1] =
    [native!("TransitiveClosure", |m, relation, set| transitive_closure(m, relation, set)).cost(1000)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edges {
    Pairs,
    Sets,
}

/// Nodes are named by their positions in ascending order.
#[derive(Clone)]
pub(super) struct Graph<'s> {
    pub nodes: &'s [Value],
    pub successors: Vec<SmallVec<[usize; 4]>>,
    positions: FxHashMap<u64, usize>,
}

impl<'s> Graph<'s> {
    fn of_record(machine: &mut Machine<'s>, graph: Value, form: Edges) -> Result<Self> {
        let (nodes, edges) = (field(machine, graph, "node")?, field(machine, graph, "edge")?);
        Self::new(machine, nodes, edges, form)
    }

    /// Like TLC, ignores whatever is not an edge between two of the nodes.
    pub fn new(machine: &mut Machine<'s>, nodes: Value, edges: Value, form: Edges) -> Result<Self> {
        let (nodes, edges) = (symbolic::settle(machine, nodes)?, symbolic::settle(machine, edges)?);
        let (nodes, edges) = (symbolic::elements(machine, nodes)?, symbolic::elements(machine, edges)?);
        let heap = &machine.heap;
        let positions: FxHashMap<_, _> = nodes.iter().map(|&node| heap.hash(node)).zip(0..).collect();
        let mut successors = vec![SmallVec::new(); nodes.len()];
        let ends = |&edge: &Value| {
            let (from, to) = match (form, heap.node(edge).map(|node| (node.kind(), node.items))?) {
                (Edges::Pairs, (Kind::Tuple, &[from, to])) | (Edges::Sets, (Kind::Set, &[from, to])) => (from, to),
                _ => return None,
            };
            Some((*positions.get(&heap.hash(from))?, *positions.get(&heap.hash(to))?))
        };
        for (from, to) in edges.iter().filter_map(ends) {
            successors[from].push(to);
            successors[to].extend((form == Edges::Sets).then_some(from));
        }
        Ok(Self { nodes, successors, positions })
    }

    pub fn reversed(&self) -> Self {
        let mut successors = vec![SmallVec::new(); self.nodes.len()];
        for (from, targets) in self.successors.iter().enumerate() {
            targets.iter().for_each(|&to| successors[to].push(from));
        }
        Self { nodes: self.nodes, successors, positions: self.positions.clone() }
    }

    /// How many edges lead from the nearest of `starts` to each node.
    pub fn distances(&self, starts: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.nodes.len()];
        let mut queue: std::collections::VecDeque<_> = starts.into_iter().map(|start| (start, 0)).collect();
        while let Some((node, distance)) = queue.pop_front() {
            if distances[node].is_none() {
                distances[node] = Some(distance);
                queue.extend(self.successors[node].iter().map(|&next| (next, distance + 1)));
            }
        }
        distances
    }

    fn connects(&self, machine: &mut Machine<'s>, from: Value, to: Value) -> Result<Value> {
        let (from, to) = (symbolic::settle(machine, from)?, symbolic::settle(machine, to)?);
        let [from, to] = [from, to].map(|node| self.positions.get(&machine.heap.hash(node)));
        Ok(Value::bool(from.zip(to).is_some_and(|(&from, &to)| self.distances([from])[to].is_some())))
    }

    fn components(&self, machine: &mut Machine<'s>) -> Result<Value> {
        let (mut components, mut is_placed) = (Items::new(), vec![false; self.nodes.len()]);
        while let Some(start) = is_placed.iter().position(|is_placed| !is_placed) {
            let mut members = Items::new();
            for (node, _) in self.distances([start]).iter().enumerate().filter(|(_, distance)| distance.is_some()) {
                is_placed[node] = true;
                members.push(self.nodes[node]);
            }
            components.push(machine.heap.sorted_set(&members));
        }
        machine.heap.set(&mut components)
    }

    fn simple_paths(&self, machine: &mut Machine<'s>) -> Result<Value> {
        let mut paths = Items::new();
        let mut pending: Vec<SmallVec<[usize; 8]>> =
            (0..self.nodes.len()).map(|start| smallvec::smallvec![start]).collect();
        while let Some(path) = pending.pop() {
            if paths.len() == MAX_LEN {
                return Err(too_large("simple paths"));
            }
            paths.push(machine.heap.tuple(&path.iter().map(|&node| self.nodes[node]).collect::<Items>())?);
            let unvisited = self.successors[path[path.len() - 1]].iter().filter(|next| !path.contains(next));
            pending.extend(unvisited.map(|next| path.iter().chain([next]).copied().collect()));
        }
        machine.heap.set(&mut paths)
    }
}

fn transitive_closure(machine: &mut Machine<'_>, relation: Value, set: Value) -> Result<Value> {
    let set = symbolic::settle(machine, set)?;
    let pairs = machine.heap.symbolic(Kind::Product, Value::NONE, &[set, set]);
    let pairs = symbolic::settle(machine, pairs)?;
    let mut related = Vec::new();
    for &pair in symbolic::elements(machine, pairs)? {
        let truth = symbolic::apply(machine, relation, pair)?;
        related.push(machine.heap.expect_bool(truth)?);
    }
    // Warshall's algorithm. Pairs ascend row by row.
    let size = related.len().isqrt();
    for (via, from) in itertools::iproduct!(0..size, 0..size) {
        if related[from * size + via] {
            (0..size).for_each(|to| related[from * size + to] |= related[via * size + to]);
        }
    }
    Ok(machine.heap.function(pairs, &related.into_iter().map(Value::bool).collect::<Items>()))
}
