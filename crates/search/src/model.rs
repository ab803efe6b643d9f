//! All that the search knows about what it explores.

use std::ops::ControlFlow;

use crate::{Counts, Temporal};

/// One of a model's actions. Ids ascend in the order in which successors are produced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId(pub u32);

/// One of the things that a model checks. The model knows its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CheckId(pub u32);

/// A state graph, given by its initial states and its steps.
pub trait Model: Sync {
    /// A state is [`Model::width`] words.
    type Word: Copy + Eq + Send + Sync;
    type Error: Send;
    type Worker<'m>: Worker<Word = Self::Word, Error = Self::Error> + Send
    where
        Self: 'm;

    /// May be 0.
    fn width(&self) -> usize;

    /// Actions are numbered from 0.
    fn action_count(&self) -> usize {
        1
    }

    /// Workers hold caches: make few, and keep them.
    fn worker(&self) -> Self::Worker<'_>;

    /// Whether evaluation has effects or reads the search's progress. If so, the search uses one thread, and settles
    /// and checks each successor before the next is produced.
    fn has_effects(&self) -> bool;

    /// Whether states with one fingerprint may differ on an invariant, so that [`Worker::check_seen_state`] is due.
    fn checks_seen_states(&self) -> bool {
        false
    }

    /// Whether [`Worker::check_step`] has anything to check.
    fn checks_steps(&self) -> bool;

    /// The properties of whole behaviours, whose atoms [`Worker::label`] evaluates.
    fn temporal(&self) -> Option<&Temporal> {
        None
    }

    /// Told on the search's thread before each evaluation, if the model has effects.
    fn observe(&self, _position: &Position) {}

    /// Whether an effect has asked for the search to end, as if it were complete.
    fn has_exited(&self) -> bool {
        false
    }

    /// Told `true` before workers run side by side, and `false` afterwards.
    fn set_concurrent(&self, _is_concurrent: bool) {}

    /// Whether this error only says that a worker, running beside others, met something that must happen in search
    /// order. The search then does that phase of the batch again on one thread.
    fn needs_order(&self, _error: &Self::Error) -> bool {
        false
    }
}

/// Where the search stands, as TLC counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Of the state being expanded or checked, from 1; 0 while initial states are computed.
    pub level: u32,
    pub depth: u32,
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
    /// In a simulation, the number of the behaviour, from 1. Otherwise 0.
    pub behaviour: u64,
}

impl Position {
    pub fn new(level: u32, Counts { generated, distinct, queued, depth }: Counts) -> Self {
        Self { level, depth, generated, distinct, queued, behaviour: 0 }
    }
}

/// A state that the initial predicate or an action produced.
#[derive(Clone, Copy, Debug)]
pub struct Successor<'a, W> {
    pub action: ActionId,
    pub state: &'a [W],
    /// Well mixed in all its bits. States with one fingerprint are the same state to the search.
    pub fingerprint: u64,
    /// False outside the constraints: such a state is counted and checked, but not stored or explored.
    pub is_admitted: bool,
}

/// Receives states in the order in which they are produced.
pub trait Sink<W> {
    fn accept(&mut self, successor: Successor<'_, W>) -> ControlFlow<()>;

    /// Counts `count` more generated states that add nothing, such as repeats. They do not prevent a deadlock.
    fn repeat(&mut self, count: u64);
}

/// What a worker will soon be asked of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upcoming {
    Successors,
    Invariants,
}

/// One thread's means of evaluating a model.
///
/// Without effects, every method is a function of its arguments and [`Worker::stand_at`]:
/// traces are rebuilt by calling them again.
pub trait Worker {
    type Word;
    type Error;

    /// Gives the level, from 1, of the state that is expanded or checked next. `occasion` is 0 in a search; in a
    /// simulation it differs from step to step, so that a model that draws at random can draw anew.
    fn stand_at(&mut self, _level: u32, _occasion: u64) {}

    /// Returns `Ok` early if the sink breaks.
    fn initial_states(&mut self, sink: &mut impl Sink<Self::Word>) -> Result<(), Self::Error>;

    /// Returns `Ok` early if the sink breaks.
    fn successors(&mut self, from: &[Self::Word], sink: &mut impl Sink<Self::Word>) -> Result<(), Self::Error>;

    /// The successors by each of these actions in turn, up to the first action that has an admitted one.
    fn successors_of_first(
        &mut self,
        from: &[Self::Word],
        _actions: impl Iterator<Item = ActionId>,
        sink: &mut impl Sink<Self::Word>,
    ) -> Result<(), Self::Error> {
        self.successors(from, sink)
    }

    /// A hint that lets the worker fetch what it will need.
    fn anticipate(&mut self, _state: &[Self::Word], _upcoming: Upcoming) {}

    /// The first invariant that the state violates.
    fn check_state(&mut self, state: &[Self::Word]) -> Result<Option<CheckId>, Self::Error>;

    /// Likewise, for a state whose fingerprint was seen before.
    fn check_seen_state(&mut self, _state: &[Self::Word]) -> Result<Option<CheckId>, Self::Error> {
        Ok(None)
    }

    /// The first property of initial states that the state violates.
    fn check_initial(&mut self, state: &[Self::Word]) -> Result<Option<CheckId>, Self::Error>;

    /// The first action property that the step violates.
    fn check_step(&mut self, from: &[Self::Word], to: &[Self::Word]) -> Result<Option<CheckId>, Self::Error>;

    /// Sets the bits, which arrive zeroed, of the atoms of [`Model::temporal`] that hold. Atom `n` is bit `n % 64` of
    /// word `n / 64`.
    ///
    /// `targets` are the distinct admitted successors that differ from `state`; in a simulation, only some of them.
    /// `step_bits` has rows of `step_atoms.div_ceil(64)` words: row 0 is for the stuttering step, and row `i + 1` for
    /// the step to `targets[i]`.
    ///
    /// Called for each explored state, usually right after this worker gave its successors, but not always.
    fn label(
        &mut self,
        _state: &[Self::Word],
        _targets: &[&[Self::Word]],
        _state_bits: &mut [u64],
        _step_bits: &mut [u64],
    ) -> Result<(), Self::Error> {
        Ok(())
    }

    /// [`Worker::label`] without shortcuts, for confirming a counterexample. `targets` may be only some successors.
    fn label_plainly(
        &mut self,
        state: &[Self::Word],
        targets: &[&[Self::Word]],
        state_bits: &mut [u64],
        step_bits: &mut [u64],
    ) -> Result<(), Self::Error> {
        self.label(state, targets, state_bits, step_bits)
    }
}
