//! What a search found.

use crate::{ActionId, CheckId, Outdegree};

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<W, E> {
    pub verdict: Verdict<W, E>,
    /// After a failure, these are the counts at the moment of the fault.
    pub counts: Counts,
    /// `None` if no state was expanded.
    pub outdegree: Option<Outdegree>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<W, E> {
    /// Every reachable state was explored, and passed.
    Complete,
    /// The observer stopped the search.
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
    /// The first action that leads here from the state before, whatever the constraints say. `None` for the first.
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
