//! Notices the first state, in search order, whose expansion completes a finite counterexample.
//!
//! TLC stops at that state, so its counts are defined by it. The monitor keeps the pairs of a state and a stage that
//! paths through the states watched so far can reach; a path that comes to owe nothing is a counterexample. Its tableau
//! reads only states, and each pair is followed once.

use rustc_hash::FxHashSet;

use super::graph::{Graph, Node};
use super::tableau::{Automaton, FREE, START, Stage, Tableau};

/// The first so many stages of a node are bits of a word. Most tableaux have no more.
const DENSE_STAGES: Stage = u16::BITS;

pub(super) struct Monitor<'t> {
    automaton: Automaton<'t>,
    watched: Node,
    /// By node.
    dense: Vec<u16>,
    sparse: FxHashSet<(Node, Stage)>,
    /// No pair has a higher stage.
    last_stage: Stage,
    pending: Vec<(Node, Stage)>,
    next_stages: Vec<Stage>,
}

impl<'t> Monitor<'t> {
    pub fn new(tableau: &'t Tableau) -> Self {
        let (dense, sparse, pending, next_stages) = Default::default();
        Self { automaton: Automaton::new(tableau), watched: 0, dense, sparse, last_stage: START, pending, next_stages }
    }

    pub fn watched(&self) -> Node {
        self.watched
    }

    /// Whether the next state completes a counterexample.
    pub fn watch_next(&mut self, graph: &Graph) -> bool {
        let newcomer = self.watched;
        if newcomer < graph.initial {
            self.reach(newcomer, START);
        }
        self.watched += 1;
        for stage in START..=self.last_stage {
            if self.is_reached(newcomer, stage) {
                self.pending.push((newcomer, stage));
            }
        }
        while let Some((node, stage)) = self.pending.pop() {
            let row = graph.row(node);
            let transitions = self.automaton.step(stage, row.first().marks);
            self.next_stages.extend(transitions.iter().map(|transition| transition.stage));
            while let Some(next) = self.next_stages.pop() {
                if next == FREE {
                    return true;
                }
                row.edges().for_each(|edge| self.reach(edge.target, next));
            }
        }
        false
    }

    #[inline]
    fn is_reached(&self, node: Node, stage: Stage) -> bool {
        if stage < DENSE_STAGES {
            self.dense.get(node as usize).is_some_and(|stages| stages >> stage & 1 == 1)
        } else {
            self.sparse.contains(&(node, stage))
        }
    }

    #[inline]
    fn reach(&mut self, node: Node, stage: Stage) {
        if self.is_reached(node, stage) {
            return;
        }
        if stage < DENSE_STAGES {
            self.dense.resize(self.dense.len().max(node as usize + 1), 0);
            self.dense[node as usize] |= 1 << stage;
        } else {
            self.sparse.insert((node, stage));
        }
        self.last_stage = self.last_stage.max(stage);
        if node < self.watched {
            self.pending.push((node, stage));
        }
    }
}
