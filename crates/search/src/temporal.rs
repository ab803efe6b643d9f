//! Temporal formulas, over predicates that the model numbers and evaluates.

use crate::CheckId;

/// True or false of a behaviour, which is an endless sequence of states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    Const(bool),
    /// This state atom holds of the first state.
    State(u32),
    /// This step atom holds of the first step.
    Step(u32),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Always(Box<Formula>),
    Eventually(Box<Formula>),
}

/// What must hold of a model's behaviours. Every state can stutter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Temporal {
    pub state_atoms: usize,
    pub step_atoms: usize,
    /// Only behaviours that satisfy all of these count.
    pub fairness: Vec<Formula>,
    /// Several may share a [`CheckId`].
    pub properties: Vec<(CheckId, Formula)>,
}

impl Temporal {
    /// Whether TLC refuses the properties because their form alone shows that nothing violates them.
    pub fn is_tautology(&self) -> bool {
        false
    }
}

/// When temporal properties are checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Whenever the graph has grown by a fixed factor, and at the end.
    #[default]
    Periodic,
    Final,
    Off,
}
