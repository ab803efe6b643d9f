//! Sums up the steps of a search, so that two searches can be told to have had the same.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use crate::{Reporter, Transition};

/// A digest of the set of steps, whatever their order and their repeats. It stops a search that outgrows its budget.
#[derive(Default)]
pub struct Graph {
    budget: u64,
    /// Fairness can tell apart two actions that take the same step.
    names_actions: bool,
    /// The fingerprint of each distinct state.
    states: Vec<u64>,
    parent: Option<u64>,
    /// The hashes of the steps from `parent`.
    steps: Vec<u64>,
    sum: u64,
}

impl Graph {
    pub fn new(budget: u64, names_actions: bool) -> Self {
        Self { budget, names_actions, ..Self::default() }
    }

    pub fn is_over_budget(&self) -> bool {
        self.states.len() as u64 > self.budget
    }

    pub fn states(&self) -> &[u64] {
        &self.states
    }

    pub fn digest(mut self) -> u64 {
        self.close_parent();
        self.sum
    }

    fn close_parent(&mut self) {
        self.steps.sort_unstable();
        self.steps.dedup();
        self.sum = self.steps.drain(..).fold(self.sum, u64::wrapping_add);
    }
}

impl Reporter for Graph {
    fn follows_transitions(&self) -> bool {
        true
    }

    fn transition(&mut self, Transition { from, action, fingerprint, is_new }: Transition<'_>) -> ControlFlow<String> {
        if from.is_none() && self.parent.is_some() {
            // The search has started again.
            *self = Self::new(self.budget, self.names_actions);
        }
        if std::mem::replace(&mut self.parent, from) != from {
            self.close_parent();
        }
        let source = from.map(|number| self.states[number as usize - 1]);
        // Every spec allows stuttering.
        if source != Some(fingerprint) {
            let mut hasher = DefaultHasher::new();
            (source, fingerprint, action.filter(|_| self.names_actions)).hash(&mut hasher);
            self.steps.push(hasher.finish());
        }
        self.states.extend(is_new.then_some(fingerprint));
        if self.is_over_budget() { Break("the budget of states is spent.".into()) } else { Continue(()) }
    }
}
