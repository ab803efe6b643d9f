//! The graph of states run through a tableau's automaton: a node for each pair of a state and a stage that is reached.
//!
//! An edge keeps its marks, and gains one for each promise that it does not put off.

use rustc_hash::FxHashMap;

use super::condition::Condition;
use super::graph::{Graph, NO_NODE, Node, node_at};
use super::marks::{MARKS_PER_WORD, MarkSet, place};
use super::plan::Branch;
use super::tableau::{Automaton, START, Stage};

/// The first so many stages are indexed by an array as long as the graph. Most tableaux have no more.
const DENSE_STAGES: Stage = 8;

pub(super) struct Product {
    pub graph: Graph,
    /// The branch's condition, and that no promise is put off for ever.
    pub condition: Condition,
    /// By node.
    pub pairs: Vec<(Node, Stage)>,
}

impl Product {
    pub fn new(states: &Graph, branch: &Branch) -> Self {
        let promises = branch.tableau.promises();
        let promise_words = promises.div_ceil(MARKS_PER_WORD);
        let mut condition = branch.condition.clone();
        for promise in 0..promises {
            condition.required.add(&MarkSet::of(states.words() * MARKS_PER_WORD + promise));
        }
        let mut automaton = Automaton::new(&branch.tableau);
        let mut index = Index { states: states.len() as usize, ..Index::default() };
        let mut graph =
            Graph::within(states.words() + promise_words, states.cells.depot().cloned(), states.most_resident);
        graph.initial = states.roots().map(|root| index.node(root, START) + 1).last().unwrap_or(0);
        while let Some(&(state, stage)) = index.pairs.get(graph.len() as usize) {
            for edge in states.row(state).edges().filter(|edge| edge.target < states.len()) {
                for transition in automaton.step(stage, edge.marks) {
                    graph.cells.tail.push(index.node(edge.target, transition.stage));
                    edge.marks.iter().for_each(|&word| graph.cells.tail.push(word));
                    let kept = graph.cells.tail.len();
                    (0..promise_words).for_each(|_| graph.cells.tail.push(u32::MAX));
                    for (word, bit) in transition.put_off.iter().copied().map(place) {
                        graph.cells.tail[kept + word] &= !bit;
                    }
                }
            }
            graph.close_node(graph.cells.len());
            graph.spill();
        }
        Self { graph, condition, pairs: index.pairs }
    }
}

/// Numbers pairs in the order in which they are met.
#[derive(Default)]
struct Index {
    states: usize,
    pairs: Vec<(Node, Stage)>,
    dense: [Vec<Node>; DENSE_STAGES as usize],
    sparse: FxHashMap<(Node, Stage), Node>,
}

impl Index {
    #[inline]
    fn node(&mut self, state: Node, stage: Stage) -> Node {
        let node = match self.dense.get_mut(stage as usize) {
            Some(nodes) => {
                if nodes.is_empty() {
                    nodes.resize(self.states, NO_NODE);
                }
                &mut nodes[state as usize]
            }
            None => self.sparse.entry((state, stage)).or_insert(NO_NODE),
        };
        if *node == NO_NODE {
            *node = node_at(self.pairs.len());
            self.pairs.push((state, stage));
        }
        *node
    }
}
