//! How a caller follows a search, and stops it.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::Counts;

/// A milestone of the search. These are the same at any worker count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// This many initial states, a power of two above 1, have been generated, and another follows.
    InitialProgress { generated: u64 },
    /// All initial states are generated, and passed their checks.
    InitialStatesDone { generated: u64, distinct: u64 },
    /// Temporal properties are about to be checked on the states explored so far, which are all if `is_final`.
    TemporalCheckStarted { is_final: bool, counts: Counts },
    /// That check is over, whatever it found.
    TemporalCheckDone,
    /// Iterative deepening starts its round to this level.
    LevelStarted { level: u32, counts: Counts },
    /// A simulation is between behaviours, has finished so many, and reports progress next. Its moments are not fixed.
    Simulated { behaviours: u64 },
}

/// Called only on the thread that called [`search`](crate::search). `()` observes nothing.
pub trait Observer {
    fn event(&mut self, _event: Event) {}

    /// Called between batches, which may be under a microsecond apart. Breaking leaves the search incomplete.
    fn progress(&mut self, _counts: &Counts) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// The time since any fixed moment. It only decides which batches are worth sharing between threads; without a
    /// clock, the search guesses from their size.
    fn now(&self) -> Option<Duration> {
        None
    }
}

impl Observer for () {}
