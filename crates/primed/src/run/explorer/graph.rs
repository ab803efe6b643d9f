//! The part of the state graph that is worth drawing: all of a small one, or else what lies around the path's end.

use indexmap::IndexMap;
use primed_eval::inspect::{Moment, Move};
use primed_value::Value;
use serde_json::{Value as Json, json};

use super::files::Files;
use super::stepping;
use crate::run::session::View;

const WHOLE: Budget = Budget { states: 400, steps: 4000, level: usize::MAX };
const AROUND: Budget = Budget { states: 36, steps: 120, ..WHOLE };
/// Of the path, so many states lead up to the present one.
const STATES_BEHIND: usize = 2;
const STEPS_AHEAD: usize = 3;

#[derive(Clone, Copy)]
struct Budget {
    states: usize,
    steps: usize,
    /// States of this level are not expanded.
    level: usize,
}

struct Node {
    arrival: Move,
    level: usize,
    /// Whether all its steps are in the drawing.
    is_complete: bool,
}

#[derive(Default)]
struct Drawing {
    nodes: IndexMap<Vec<Value>, Node>,
    /// With the indices of their ends.
    edges: Vec<(usize, Move, usize)>,
}

pub fn draw(view: &mut View<'_, '_, '_>, tries_whole: bool) -> Json {
    let whole = tries_whole.then(|| Drawing::whole(view)).flatten();
    let is_whole = whole.is_some();
    let Drawing { nodes, edges } = whole.unwrap_or_else(|| Drawing::around(view));
    let files = Files::of(view.explainer.narrator.sources);
    let edges = edges.iter().map(|(from, step, to)| {
        let step = stepping::step(view, &files, Some(&nodes[*from].arrival), step, nodes[*from].level);
        json!({"from": from, "to": to, "step": step})
    });
    let edges: Json = edges.collect();
    json!({"isWhole": is_whole, "nodes": nodes.values().map(|node| node.json(view)).collect::<Json>(), "edges": edges})
}

impl Drawing {
    fn whole(view: &mut View<'_, '_, '_>) -> Option<Self> {
        let mut drawing = Self::default();
        for initial in moves(view, None, WHOLE.states + 1)? {
            drawing.add(initial, 1);
        }
        (drawing.nodes.len() <= WHOLE.states && drawing.spread(view, 0, WHOLE)).then_some(drawing)
    }

    fn around(view: &mut View<'_, '_, '_>) -> Self {
        let (mut drawing, mut last) = (Self::default(), None);
        for (index, step) in view.path.iter().enumerate().skip(view.path.len().saturating_sub(STATES_BEHIND + 1)) {
            let node = drawing.add(step.clone(), index + 1);
            drawing.edges.extend(last.replace(node).map(|from| (from, step.clone(), node)));
        }
        let Some(present) = last else {
            for initial in moves(view, None, AROUND.states).unwrap_or_default() {
                drawing.add(initial, 1);
            }
            return drawing;
        };
        let first_successor = drawing.nodes.len();
        drawing.expand(view, present, AROUND);
        drawing.spread(view, first_successor, Budget { level: view.path.len() + STEPS_AHEAD, ..AROUND });
        drawing
    }

    /// Expands the nodes from `first` on, and those that they add. Says whether the budget allowed it.
    fn spread(&mut self, view: &mut View<'_, '_, '_>, first: usize, budget: Budget) -> bool {
        let mut node = first;
        while node < self.nodes.len() && self.nodes[node].level < budget.level && self.expand(view, node, budget) {
            node += 1;
        }
        node == self.nodes.len()
    }

    /// Says whether the budget allowed it. A state whose steps cannot be evaluated stays incomplete.
    fn expand(&mut self, view: &mut View<'_, '_, '_>, from: usize, budget: Budget) -> bool {
        let Some(steps) = moves(view, Some(&self.nodes[from]), budget.steps + 1) else { return true };
        for step in steps {
            let is_new = !self.nodes.contains_key(&step.state);
            if self.edges.len() >= budget.steps || is_new && self.nodes.len() >= budget.states {
                return false;
            }
            let edge = (from, step.clone(), self.add(step, self.nodes[from].level + 1));
            if !self.edges[..self.edges.len().min(STATES_BEHIND)].contains(&edge) {
                self.edges.push(edge);
            }
        }
        self.nodes[from].is_complete = true;
        true
    }

    fn add(&mut self, arrival: Move, level: usize) -> usize {
        let entry = self.nodes.entry(arrival.state.clone());
        let index = entry.index();
        entry.or_insert(Node { arrival, level, is_complete: false });
        index
    }
}

impl Node {
    fn moment(&self) -> Moment {
        Moment { state: Some(self.arrival.state.clone()), next: None, level: self.level as u32 }
    }

    fn json(&self, view: &mut View<'_, '_, '_>) -> Json {
        view.explainer.inspector.stand_at(self.moment());
        json!({
            "state": format!("{:x}", view.digest(&self.arrival)),
            "variables": stepping::variables(&stepping::declared(view, &self.arrival)),
            "isInitial": self.arrival.action.is_none(),
            "isComplete": self.is_complete,
            "isViolation": !matches!(view.explainer.inspector.violated(view.explainer.model), Ok(None)),
        })
    }
}

/// The first `most` that the constraints allow: a search does not go beyond them.
fn moves(view: &mut View<'_, '_, '_>, from: Option<&Node>, most: usize) -> Option<Vec<Move>> {
    view.explainer.inspector.stand_at(from.map(Node::moment).unwrap_or_default());
    Some(view.moves().ok()?.into_iter().filter(|step| step.is_admitted).take(most).collect())
}
