//! Checks temporal properties on one path. Where it comes back to a state, it has a cycle; and any state may stutter.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::alphabet::Atoms;
use super::confirm::{Behaviour, Letter};
use super::graph::{Graph, Node, node_at};
use super::{Lasso, Plan, check};
use crate::path::{Path, Stop};
use crate::{Ending, Failure, Fault, Model, Stage, Step, Worker};

/// A distinct state of the path, and the distinct steps from it.
struct Place<'a, W> {
    state: &'a [W],
    exits: SmallVec<[Exit<'a, W>; 2]>,
}

struct Exit<'a, W> {
    to: Node,
    stop: Stop<'a, W>,
}

/// A counterexample that takes only the path's steps. The path has no stuttering.
pub(crate) fn check_path<M: Model>(
    plan: &Plan,
    worker: &mut M::Worker<'_>,
    path: &Path<M::Word>,
) -> Option<Failure<M::Word, M::Error>> {
    let places = places(path);
    let lasso = match graph(plan, worker, &places) {
        Ok(graph) => check::first_lasso::<M>(&graph, plan, None)?,
        Err(error) => return Some(path.failure(Fault::Error { stage: Stage::Label, error }, None)),
    };
    let confirmed = [&lasso.brisk(), &lasso].into_iter().find_map(|lasso| confirm(plan, worker, &places, lasso));
    Some(confirmed.unwrap_or_else(|| path.failure(Fault::Unconfirmed, None)))
}

fn places<W: Copy>(path: &Path<W>) -> Vec<Place<'_, W>> {
    let mut nodes = FxHashMap::with_capacity_and_hasher(path.len(), Default::default());
    let (mut places, mut last) = (Vec::<Place<W>>::with_capacity(path.len()), None);
    for stop in path.stops() {
        let node = *nodes.entry(stop.fingerprint).or_insert_with(|| {
            places.push(Place { state: stop.state, exits: SmallVec::new() });
            node_at(places.len() - 1)
        });
        if let Some(exits) = last.replace(node).map(|last| &mut places[last as usize].exits)
            && exits.iter().all(|exit| exit.to != node)
        {
            exits.push(Exit { to: node, stop });
        }
    }
    places
}

fn graph<W, E>(plan: &Plan, worker: &mut impl Worker<Word = W, Error = E>, places: &[Place<W>]) -> Result<Graph, E> {
    let (mut graph, mut atoms) = (Graph::new(plan.alphabet.words()), Atoms::default());
    graph.initial = 1;
    for place in places {
        let targets: SmallVec<[_; 4]> = place.exits.iter().map(|exit| exit.stop.state).collect();
        atoms.clear(plan.temporal, targets.len());
        worker.label(place.state, &targets, &mut atoms.state, &mut atoms.steps)?;
        let (start, stride, node) = (graph.cells.len(), 1 + graph.words(), graph.len());
        plan.alphabet.spell(&atoms, node, &mut graph.cells.tail);
        for (edge, exit) in graph.cells.tail[start + stride..].chunks_mut(stride).zip(&place.exits) {
            edge[0] = exit.to;
        }
        graph.close_node(graph.cells.len());
    }
    Ok(graph)
}

/// Evaluates the properties on the lasso by their definitions.
fn confirm<W: Copy, E>(
    plan: &Plan,
    worker: &mut impl Worker<Word = W, Error = E>,
    places: &[Place<W>],
    lasso: &Lasso,
) -> Option<Failure<W, E>> {
    let mut steps = vec![Step { action: None, state: places[0].state.to_vec() }];
    let mut letters = Vec::new();
    for hop in lasso.hops() {
        let Place { state, exits } = &places[hop.from as usize];
        let exit = exits.iter().find(|exit| hop.moves() && exit.to == hop.to).map(|exit| exit.stop);
        let target = exit.map(|exit| exit.state);
        let mut atoms = Atoms::default();
        atoms.clear(plan.temporal, target.as_slice().len());
        if let Err(error) = worker.label_plainly(state, target.as_slice(), &mut atoms.state, &mut atoms.steps) {
            let fault = Fault::Error { stage: Stage::Label, error };
            return Some(Failure::whole(fault, steps));
        }
        letters.push(Letter { step: atoms.step(target.as_slice().len()).to_vec(), state: atoms.state });
        steps.push(exit.map_or_else(|| Step { action: None, state: state.to_vec() }, Stop::step));
    }
    let back_to = lasso.stem.len();
    let ending = steps.pop()?.action.map_or(Ending::Stuttering, |action| Ending::Back { step: back_to, action });
    let checks = Behaviour { letters, back_to }.violated(plan.temporal);
    let fault = (!checks.is_empty()).then_some(Fault::Temporal { checks, ending })?;
    Some(Failure::whole(fault, steps))
}
