//! How a caller sees the states of a search, and not only its progress.

use std::ops::ControlFlow::{self, Continue};

use crate::{ActionId, Counts, Coverage, Failure, Observer, Step};

/// What became of a generated state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Welcome {
    New,
    Seen,
    /// Outside the constraints.
    Refused,
}

/// A generated state. The repeats that a worker only counts are left out.
#[derive(Clone, Copy, Debug)]
pub struct Arrival<'a, W> {
    /// The parent, and the action taken from it. New states are numbered from 1, in the order in which they arrive.
    pub from: Option<(u64, ActionId)>,
    pub state: &'a [W],
    pub fingerprint: u64,
    pub welcome: Welcome,
}

/// Called on the search's own thread, in search order. Breaking leaves the search incomplete.
pub trait Audience<W, E>: Observer {
    /// The least that [`Audience::arrival`] must be told of.
    fn interest(&self) -> Interest {
        Interest::Nothing
    }

    fn arrival(&mut self, _arrival: Arrival<'_, W>) -> ControlFlow<()> {
        Continue(())
    }

    /// A simulated behaviour that passed, if the interest is not [`Interest::Nothing`]. They count from 0.
    fn behaviour(&mut self, _number: u64, _steps: &[Step<W>]) -> ControlFlow<()> {
        Continue(())
    }

    /// A violation that the search goes on from: see [`Options::continues`](crate::Options::continues).
    fn violation(&mut self, _failure: Failure<W, E>) {}

    /// Whether to be shown a [sample](Audience::sample) of the level that a breadth-first search starts on.
    fn wants_sample(&self, _counts: &Counts) -> bool {
        false
    }

    /// A few states from all over one level.
    fn sample(&mut self, _counts: &Counts, _states: &[&[W]]) {}

    /// Asked between the batches of an [`Expedition`](crate::Expedition).
    fn wants_pause(&self) -> bool {
        false
    }

    /// Called before each [`Observer::progress`].
    fn coverage(&mut self, _so_far: &Coverage) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    Nothing,
    States,
    /// Steps to seen states too.
    Steps,
}

/// An observer, as an audience that looks at no states.
pub(crate) struct Onlooker<'a>(pub &'a mut dyn Observer);

impl Observer for Onlooker<'_> {
    fn event(&mut self, event: crate::Event) {
        self.0.event(event);
    }

    fn progress(&mut self, counts: &Counts) -> ControlFlow<()> {
        self.0.progress(counts)
    }

    fn now(&self) -> Option<std::time::Duration> {
        self.0.now()
    }
}

impl<W, E> Audience<W, E> for Onlooker<'_> {}
