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
        let is_unfair = self.fairness.iter().any(|formula| formula.constant() == Some(false));
        let is_trivial = self.properties.iter().all(|(_, formula)| formula.constant() == Some(true));
        !self.properties.is_empty() && (is_unfair || is_trivial)
    }
}

impl Formula {
    /// The value that constants force through `~`, `/\` and `\/`. Like TLC, it does not look under `[]` or `<>`.
    fn constant(&self) -> Option<bool> {
        match self {
            Self::Const(value) => Some(*value),
            Self::State(_) | Self::Step(_) | Self::Always(_) | Self::Eventually(_) => None,
            Self::Not(body) => body.constant().map(|value| !value),
            Self::And(parts) | Self::Or(parts) => {
                let decisive = matches!(self, Self::Or(_));
                let values: Vec<_> = parts.iter().map(Self::constant).collect();
                if values.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!values.contains(&None)).then_some(!decisive)
                }
            }
        }
    }
}

/// When the graph is searched for cycles. As in TLC, a finite trace that refutes a property stops the search under any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Whenever the graph has grown by a fixed factor, and at the end.
    #[default]
    Periodic,
    Final,
    Off,
}
