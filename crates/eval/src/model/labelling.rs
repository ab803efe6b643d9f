//! Which temporal atoms hold of a state and of the steps from it.

use std::ops::ControlFlow;

use primed_search::{Sink, Successor, Worker as _};
use primed_value::{Heap, Value};

use super::Worker;
use super::temporal::{AmongNext, Atoms, Fairness};
use crate::Error;
use crate::ir::Bank;
use crate::machine::{Eval, Machine, Test};

/// The last expansion that a worker finished.
#[derive(Default)]
pub(crate) struct Expansion {
    pub from: Vec<Value>,
    pub is_whole: bool,
    /// The action of each successor, and their states end to end.
    pub actions: Vec<u32>,
    pub states: Vec<Value>,
}

/// For each of Next's actions, the fairness conditions that it is part of.
pub(crate) fn conditions_by_action<T>(atoms: &Atoms<T>, actions: usize) -> Vec<Vec<usize>> {
    let mut conditions = vec![Vec::new(); actions];
    for (index, fairness) in atoms.fairness.iter().enumerate() {
        for &action in fairness.among_next.iter().flat_map(|among| &among.actions) {
            conditions[action as usize].push(index);
        }
    }
    conditions
}

/// The bits to fill in.
struct Labels<'a> {
    state: &'a mut [u64],
    /// A row for the stuttering step, then one for each target.
    steps: &'a mut [u64],
    row_words: usize,
}

impl Labels<'_> {
    fn set_state(&mut self, atom: u32, holds: bool) {
        self.state[atom as usize / 64] |= u64::from(holds) << (atom % 64);
    }

    fn set_step(&mut self, row: usize, atom: u32, holds: bool) {
        self.steps[row * self.row_words + atom as usize / 64] |= u64::from(holds) << (atom % 64);
    }

    fn has_state(&self, atom: u32) -> bool {
        self.state[atom as usize / 64] >> (atom % 64) & 1 != 0
    }
}

struct Discard;

impl Sink<Value> for Discard {
    fn accept(&mut self, _: Successor<'_, Value>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn repeat(&mut self, _: u64) {}
}

impl Worker<'_, '_> {
    /// `is_plain` evaluates every atom as it is written.
    pub(super) fn label_atoms(
        &mut self,
        state: &[Value],
        targets: &[&[Value]],
        bits: &mut [u64],
        steps: &mut [u64],
        is_plain: bool,
    ) -> Result<(), Error> {
        let atoms = &self.model.atoms;
        let mut labels = Labels { state: bits, steps, row_words: atoms.step_count().div_ceil(64) };
        let reads_successors = !is_plain && self.model.reads_successors;
        if reads_successors {
            if !(self.expansion.is_whole && self.expansion.from == state) {
                self.successors(state, &mut Discard)?;
            }
            self.read_successors(state, targets, &mut labels);
        }
        let evaluated = atoms.fairness.iter().filter(|fairness| !reads_successors || fairness.among_next.is_none());
        self.machine.load(Bank::CURRENT, state);
        self.model.digests.atoms.load(&mut self.machine);
        let result = evaluate(&mut self.machine, atoms, evaluated, state, targets, &mut labels, is_plain);
        result.map_err(|_| self.machine.take_error())
    }

    fn read_successors(&self, state: &[Value], targets: &[&[Value]], labels: &mut Labels<'_>) {
        let (model, heap) = (self.model, &self.machine.heap);
        let mut likely = 0;
        for (&action, successor) in self.expansion.actions.iter().zip(self.expansion.states.chunks(state.len().max(1)))
        {
            let conditions = &model.conditions_by_action[action as usize];
            let is_target =
                |&index: &usize| (0..state.len()).all(|position| is_same(heap, targets[index], successor, position));
            // Targets mostly come in the order of the successors.
            let target =
                if conditions.is_empty() { None } else { (likely..targets.len()).chain(0..likely).find(is_target) };
            likely = target.map_or(likely, |index| index + 1);
            for Fairness { enabled, taken, among_next } in conditions.iter().map(|&index| &model.atoms.fairness[index])
            {
                let changes = |among: &AmongNext| {
                    among.variables.iter().any(|&position| !is_same(heap, state, successor, position))
                };
                if among_next.as_ref().is_some_and(changes) {
                    labels.set_state(enabled.number, true);
                    if let Some(index) = target {
                        labels.set_step(index + 1, taken.number, true);
                    }
                }
            }
        }
    }
}

#[inline]
fn is_same(heap: &Heap<'_>, left: &[Value], right: &[Value], position: usize) -> bool {
    left[position] == right[position] || heap.hash(left[position]) == heap.hash(right[position])
}

fn evaluate<'a, 's: 'a>(
    machine: &mut Machine<'s>,
    atoms: &Atoms<Test<'s>>,
    fairness: impl Iterator<Item = &'a Fairness<Test<'s>>> + Clone,
    state: &[Value],
    targets: &[&[Value]],
    labels: &mut Labels<'_>,
    is_plain: bool,
) -> Eval<()> {
    for atom in atoms.states.iter().chain(fairness.clone().map(|fairness| &fairness.enabled)) {
        labels.set_state(atom.number, atom.code.holds(machine)?);
    }
    // What is not enabled is not taken, and stuttering takes nothing.
    let possible: smallvec::SmallVec<[_; 16]> = fairness
        .filter(|fairness| is_plain || labels.has_state(fairness.enabled.number))
        .map(|fairness| &fairness.taken)
        .collect();
    if atoms.steps.is_empty() && possible.is_empty() {
        return Ok(());
    }
    for (row, target) in [state].iter().chain(targets).enumerate() {
        machine.load(Bank::NEXT, target);
        for atom in atoms.steps.iter().chain(possible.iter().copied().filter(|_| row > 0)) {
            labels.set_step(row, atom.number, atom.code.holds(machine)?);
        }
    }
    Ok(())
}
