//! Replays a lasso, and evaluates the model's own formulas on it by their definitions.
//!
//! The verdict here owes nothing to normal forms, tableaux, stored marks or the model's shortcuts, so a fault in any of
//! those cannot produce a false report.
//!
//! Under a view or a symmetry, a cycle need only return to a state with the same fingerprint. And if states with one
//! fingerprint do not behave alike, the lasso may exist only among the states that the search kept; it is then shown
//! with those, and each step is real up to its target's fingerprint.

use rustc_hash::FxHashMap;

use super::alphabet::{Atoms, is_set};
use super::graph::Node;
use super::lasso::{Hop, Lasso};
use super::{Plan, node_of};
use crate::replay::Replay;
use crate::trail::{ROOT, StateId, Trail};
use crate::{CheckId, Ending, Failure, Fault, Formula, Model, Stage, Step, Temporal, Worker};

/// Which state a replay goes on from after a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Footing {
    Successor,
    /// The one that the search kept for the successor's fingerprint.
    Kept,
}

/// The atoms of one step of a behaviour.
pub(super) struct Letter {
    pub state: Vec<u64>,
    pub step: Vec<u64>,
}

pub(super) struct Witness<'a, 'm, M: Model + 'm> {
    plan: &'a Plan<'a>,
    replay: Replay<'a, 'm, M>,
    trail: &'a Trail,
    fingerprints: Vec<u64>,
    kept: FxHashMap<Node, Kept<M::Word>>,
    steps: Vec<Step<M::Word>>,
}

/// A state that the search explored, and its level, from 1.
struct Kept<W> {
    state: Vec<W>,
    level: usize,
}

/// A step that was replayed.
type Taken<M> = (Step<<M as Model>::Word>, Letter);

impl<'a, 'm, M: Model> Witness<'a, 'm, M> {
    pub fn new(plan: &'a Plan, replay: Replay<'a, 'm, M>, trail: &'a Trail, fingerprints: Vec<u64>) -> Self {
        Self { plan, replay, trail, fingerprints, kept: FxHashMap::default(), steps: Vec::new() }
    }

    pub fn explain(mut self, lasso: &Lasso) -> Failure<M::Word, M::Error> {
        let brisk = lasso.brisk();
        let attempts = [Footing::Successor, Footing::Kept].map(|footing| [(&brisk, footing), (lasso, footing)]);
        let mut results = attempts.into_iter().flatten().map(|(lasso, footing)| self.confirm(lasso, footing));
        let fault = results.find(|fault| !matches!(fault, Fault::Unconfirmed));
        Failure::whole(fault.unwrap_or(Fault::Unconfirmed), self.steps)
    }

    /// Leaves the lasso's trace in `steps`.
    fn confirm(&mut self, lasso: &Lasso, footing: Footing) -> Fault<M::Error> {
        let letters = match self.follow(lasso, footing) {
            Ok(letters) => letters,
            Err(fault) => return fault,
        };
        let ending = match self.steps.pop().and_then(|back| back.action) {
            Some(action) => Ending::Back { step: lasso.stem.len(), action },
            None if lasso.is_finite => Ending::Finite,
            None => Ending::Stuttering,
        };
        let checks = Behaviour { letters, back_to: lasso.stem.len() }.violated(self.plan.temporal);
        if checks.is_empty() { Fault::Unconfirmed } else { Fault::Temporal { checks, ending } }
    }

    /// Replays every hop into `steps`, including the one that closes the cycle.
    fn follow(&mut self, lasso: &Lasso, footing: Footing) -> Result<Vec<Letter>, Fault<M::Error>> {
        self.steps.clear();
        let state = lasso.hops().next().and_then(|hop| self.kept_state(hop.from)).ok_or(Fault::Unconfirmed)?;
        self.steps.push(Step { action: None, state });
        let mut letters = Vec::new();
        for hop in lasso.hops() {
            let (mut step, letter) = self.take(hop)?;
            if footing == Footing::Kept {
                step.state = self.kept_state(hop.to).ok_or(Fault::Unconfirmed)?;
            }
            self.steps.push(step);
            letters.push(letter);
        }
        Ok(letters)
    }

    /// Follows a hop from the last of the steps. Of several successors that fit, one with the hop's marks is preferred.
    fn take(&mut self, hop: &Hop) -> Result<Taken<M>, Fault<M::Error>> {
        let from = &self.steps.last().expect("the initial state is there").state;
        let mut arrivals = Vec::new();
        if hop.moves() {
            arrivals = self.replay.arrivals(Some(from), self.steps.len(), self.fingerprints[hop.to as usize]);
            arrivals.retain(|arrival| arrival.state != *from);
            if arrivals.is_empty() {
                return Err(Fault::Unconfirmed);
            }
        }
        let targets: Vec<_> = arrivals.iter().map(|arrival| &arrival.state[..]).collect();
        let mut atoms = Atoms::default();
        atoms.clear(self.plan.temporal, targets.len());
        self.replay.worker.stand_at(self.steps.len() as u32, 0);
        let labelled = self.replay.worker.label_plainly(from, &targets, &mut atoms.state, &mut atoms.steps);
        labelled.map_err(|error| Fault::Error { stage: Stage::Label, error })?;

        let (step, row) = if hop.moves() {
            let mut cells = Vec::new();
            self.plan.alphabet.spell(&atoms, hop.to, &mut cells);
            let mut moves = cells.chunks(1 + hop.marks.len()).skip(1);
            let index = moves.position(|edge| edge[1..] == hop.marks).unwrap_or(0);
            (arrivals.swap_remove(index), index + 1)
        } else {
            (Step { action: None, state: from.clone() }, 0)
        };
        Ok((step, Letter { step: atoms.step(row).to_vec(), state: atoms.state }))
    }

    /// The state that the search explored as this node.
    fn kept_state(&mut self, node: Node) -> Option<Vec<M::Word>> {
        let parent =
            |node: &Node| Some(self.trail.parent(StateId::from(*node) + 1)).filter(|&id| id != ROOT).map(node_of);
        let lineage = std::iter::successors(Some(node), parent);
        let unknown: Vec<_> = lineage.take_while(|node| !self.kept.contains_key(node)).collect();
        for node in unknown.into_iter().rev() {
            let from = parent(&node).map(|parent| &self.kept[&parent]);
            let (from, level) = (from.map(|from| &from.state[..]), from.map_or(0, |from| from.level));
            let first = self.replay.arrivals(from, level, self.fingerprints[node as usize]).into_iter().next()?;
            self.kept.insert(node, Kept { state: first.state, level: level + 1 });
        }
        self.kept.get(&node).map(|kept| kept.state.clone())
    }
}

/// After the last letter, those from `back_to` repeat for ever.
pub(super) struct Behaviour {
    pub letters: Vec<Letter>,
    pub back_to: usize,
}

impl Behaviour {
    /// None, if the behaviour is unfair.
    pub fn violated(&self, temporal: &Temporal) -> Vec<CheckId> {
        let mut checks = Vec::new();
        if temporal.fairness.iter().all(|formula| self.truth(formula)[0]) {
            for (check, formula) in &temporal.properties {
                if !checks.contains(check) && !self.truth(formula)[0] {
                    checks.push(*check);
                }
            }
        }
        checks
    }

    /// Whether the formula holds from each letter on.
    fn truth(&self, formula: &Formula) -> Vec<bool> {
        let is_all = matches!(formula, Formula::And(_) | Formula::Always(_));
        let combine = |left: bool, right: bool| if is_all { left && right } else { left || right };
        match formula {
            Formula::Const(value) => vec![*value; self.letters.len()],
            Formula::State(atom) => self.letters.iter().map(|letter| is_set(&letter.state, *atom)).collect(),
            Formula::Step(atom) => self.letters.iter().map(|letter| is_set(&letter.step, *atom)).collect(),
            Formula::Not(body) => self.truth(body).into_iter().map(|holds| !holds).collect(),
            Formula::And(parts) | Formula::Or(parts) => {
                parts.iter().fold(vec![is_all; self.letters.len()], |sum, part| {
                    sum.into_iter().zip(self.truth(part)).map(|(left, right)| combine(left, right)).collect()
                })
            }
            Formula::Always(body) | Formula::Eventually(body) => {
                let mut truth = self.truth(body);
                let mut later = truth[self.back_to..].iter().copied().fold(is_all, combine);
                for holds in truth.iter_mut().rev() {
                    later = combine(*holds, later);
                    *holds = later;
                }
                truth
            }
        }
    }
}
