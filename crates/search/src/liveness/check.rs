//! Decides each branch of a plan on the graph so far, by the cheapest means that its shape allows.

use std::ops::ControlFlow::{Break, Continue};

use super::components::Splitter;
use super::condition::Condition;
use super::graph::{Graph, Node};
use super::lasso::Lasso;
use super::marks::{MarkSet, has};
use super::plan::{Branch, Plan, Shape};
use super::product::Product;
use crate::Model;
use crate::crew::Crew;

/// With so many branches, it pays to find the fair cycles once.
const LEAST_BRANCHES_TO_SHARE: usize = 3;
/// A fair cycle is first looked for in this fraction of the graph.
const EARLY_SHARE: Node = 16;

pub(super) fn first_lasso<M: Model>(graph: &Graph, plan: &Plan, crew: Option<&mut Crew<M>>) -> Option<Lasso> {
    let is_shared = plan.branches.len() >= LEAST_BRANCHES_TO_SHARE;
    let fair = is_shared.then(|| few_fair_nodes(graph, &plan.fairness)).flatten();
    let check = |branch: &Branch| {
        let condition = &branch.condition;
        let is_ruled_out = fair.as_deref().is_some_and(|fair| {
            !has_cycle(Splitter::within(graph, fair), fair.iter().copied(), &condition.banned, condition)
        });
        if is_ruled_out { None } else { lasso(graph, branch) }
    };
    let Some(crew) = crew.filter(|_| plan.branches.len() > 1) else { return plan.branches.iter().find_map(check) };
    let mut lassos = vec![None; plan.branches.len()];
    let first = crew.share(&mut lassos, |_, index, lasso| {
        *lasso = check(&plan.branches[index]);
        if lasso.is_some() { Break(()) } else { Continue(()) }
    });
    lassos.swap_remove(first?)
}

/// Where a system cycles, a fair cycle is mostly among the first states; where it terminates, among the last.
pub(super) fn has_fair_behaviour(graph: &Graph, plan: &Plan) -> bool {
    if let Some(branch) = &plan.fair {
        return lasso(graph, branch).is_some();
    }
    let (fairness, early) = (&plan.fairness, Vec::from_iter(0..graph.len() / EARLY_SHARE));
    has_cycle(Splitter::within(graph, &early), early.iter().copied(), &fairness.banned, fairness)
        || has_cycle(Splitter::new(graph), (0..graph.len()).rev(), &fairness.banned, fairness)
}

/// The shortest path that the monitor's branch accepts, given that there is one.
pub(super) fn finite_lasso(graph: &Graph, branch: &Branch) -> Lasso {
    let lasso = lasso(graph, branch).expect("the monitor follows the same tableau");
    Lasso { is_finite: true, ..lasso }
}

/// Nodes that include all fair cycles, unless they are too many to save work. Where a system terminates, they are few.
fn few_fair_nodes(graph: &Graph, fairness: &Condition) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    let flow = Splitter::new(graph).search(0..graph.len(), &fairness.banned, fairness, &mut |component| {
        nodes.extend_from_slice(component.nodes);
        if nodes.len() > graph.len() as usize / 4 { Break(()) } else { Continue(()) }
    });
    flow.is_continue().then_some(nodes)
}

fn has_cycle(splitter: Splitter, roots: impl Iterator<Item = Node>, avoided: &MarkSet, condition: &Condition) -> bool {
    splitter.search(roots, avoided, condition, &mut |_| Break(())).is_break()
}

fn meets(graph: &Graph, condition: &Condition) -> bool {
    has_cycle(Splitter::new(graph), 0..graph.len(), &condition.banned, condition)
}

fn lasso(states: &Graph, branch: &Branch) -> Option<Lasso> {
    match &branch.shape {
        Shape::Trivial => {
            let find = || Lasso::find(states, &branch.condition, &|node| node, states.words());
            return meets(states, &branch.condition).then(find);
        }
        Shape::Trap { is_initial, not_p, not_q } => {
            let candidates = if *is_initial { states.roots() } else { 0..states.len() };
            let entries =
                candidates.filter(|&node| not_p.is_none_or(|mark| !has(states.row(node).first().marks, mark)));
            if !has_cycle(Splitter::new(states), entries, not_q, &branch.condition) {
                return None;
            }
        }
        Shape::General => {}
    }
    // A trap is decided by now, and needs the product only to pick its lasso.
    let Product { graph, condition, pairs } = &Product::new(states, branch);
    (matches!(branch.shape, Shape::Trap { .. }) || meets(graph, condition))
        .then(|| Lasso::find(graph, condition, &|node| pairs[node as usize].0, states.words()))
}
