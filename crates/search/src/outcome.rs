//! What a search found.

use crate::{ActionId, CheckId, Coverage, Outdegree};

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<W, E> {
    pub verdict: Verdict<W, E>,
    /// After a failure, these are the counts at the moment of the fault.
    pub counts: Counts,
    /// `None` if no state was expanded, and after an [`Ending::Finite`].
    pub outdegree: Option<Outdegree>,
    /// It adds up to the counts, except that after an [`Ending::Finite`] it takes in the rest of the batch.
    pub coverage: Coverage,
    /// How many behaviours a simulation started.
    pub behaviours: u64,
    /// Whether the temporal properties passed on the whole graph, but no behaviour in it is fair.
    pub is_unfair: bool,
}

impl<W, E> Outcome<W, E> {
    /// Without the figures that only some strategies have.
    pub(crate) fn new(verdict: Verdict<W, E>, counts: Counts, coverage: Coverage) -> Self {
        Self { verdict, counts, outdegree: None, coverage, behaviours: 0, is_unfair: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<W, E> {
    /// Every reachable state was explored, or every behaviour of a simulation was tried, and passed.
    Complete,
    /// The observer stopped the search, or iterative deepening came to its last level.
    Incomplete,
    Failed(Failure<W, E>),
}

/// The first fault in search order.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure<W, E> {
    pub fault: Fault<E>,
    /// Ends in the state that was being checked or expanded. Empty for [`Stage::InitialStates`].
    pub trace: Trace<W>,
}

impl<W, E> Failure<W, E> {
    /// With a trace that is known from its initial state on.
    pub(crate) fn whole(fault: Fault<E>, steps: Vec<Step<W>>) -> Self {
        Self { fault, trace: Trace { steps, is_whole: true } }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault<E> {
    /// A state generated nothing, not even a state outside the constraints.
    Deadlock,
    Violation {
        stage: Stage,
        check: CheckId,
    },
    Error {
        stage: Stage,
        error: E,
    },
    /// The trace, continued as `ending` says, is fair and violates these temporal properties, each named once.
    Temporal {
        checks: Vec<CheckId>,
        ending: Ending,
    },
    /// An internal error: the trace was to violate a temporal property, but its replay did not bear that out.
    Unconfirmed,
}

/// How a behaviour goes on after the last state of its trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It does not matter: the trace alone refutes the properties.
    Finite,
    Stuttering,
    /// By `action` to the state of `steps[step]`, and round again for ever.
    Back {
        step: usize,
        action: ActionId,
    },
}

impl Ending {
    pub fn is_finite(self) -> bool {
        self == Self::Finite
    }
}

/// The [`Worker`](crate::Worker) method that met a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// `initial_states`
    InitialStates,
    /// `check_state`, on an initial state
    InitialInvariant,
    /// `check_initial`
    InitialProperty,
    /// `successors`
    Successors,
    /// `check_state`, on a successor
    Invariant,
    /// `check_step`
    Step,
    /// `label`
    Label,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace<W> {
    pub steps: Vec<Step<W>>,
    /// False if a model with effects did not repeat itself in the replay. Only the last one or two states are then
    /// known.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step<W> {
    /// The first action that leads here from the state before, whatever the constraints say. `None` for the first,
    /// and for a stuttering step that a temporal counterexample cannot do without.
    pub action: Option<ActionId>,
    pub state: Vec<W>,
}

/// The size of a search, as TLC counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
    /// The deepest level of a distinct state, from 1; 0 only if nothing was generated.
    pub depth: u32,
}
