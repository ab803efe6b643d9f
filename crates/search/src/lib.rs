//! Deterministic parallel search of a state graph.
//!
//! This crate knows nothing of TLA+: a state is a row of words with a fingerprint, and all else is behind [`Model`]. It
//! has no files and no clock, but is handed a [`Shelf`] and an [`Observer`].
//!
//! [`search`] explores a [`Model`] breadth first. With any number of workers, the outcome is that of one worker who
//! handles each successor the moment it is produced. The queue is taken in batches, each cut into chunks:
//!
//! 1. *Expand* (`expand`, `tray`), by chunk: produce the successors, and drop those that were seen before the batch.
//! 2. *Settle* (`chunk`, `seen`), by shard of the seen set: insert the rest in search order, so that the first
//!    arrival is the new one.
//! 3. *Review* (`review`, `checks`), by chunk: run the checks, and pack the new states for the queue.
//! 4. *Commit* (`ledger`), on one thread: add up the chunks in order, as far as the first fault.
//!
//! A thread that works alone settles while it expands. Of an explored state, only its fingerprint and about two bytes
//! of parent link are kept; traces are rebuilt by replay. Only a model with [`Temporal`] properties has its edges
//! kept too.
//!
//! An [`Expedition`] is that search within a budget of memory, with pauses and checkpoints.
//!
//! The other kinds of [`Strategy`], depth-first search and simulation, run the same checks.

mod audience;
mod breadth_first;
mod checks;
mod chunk;
mod coverage;
mod crew;
mod depth_first;
mod expand;
mod ledger;
mod liveness;
mod model;
mod observer;
mod options;
mod outcome;
mod outdegree;
mod pace;
mod path;
mod queue;
mod replay;
mod review;
mod seen;
mod simulation;
mod storage;
mod temporal;
#[cfg(test)]
mod tests;
mod trail;
mod tray;

pub use audience::{Arrival, Audience, Interest, Welcome};
pub use breadth_first::{Expedition, Leg, Snapshot};
pub use coverage::{Coverage, Yield};
pub use crew::STACK_BYTES;
pub use model::{ActionId, CheckId, Model, Position, Sink, Successor, Upcoming, Worker};
pub use observer::{Event, Observer};
pub use options::{Options, Simulation, Strategy, search, search_before};
pub use outcome::{Counts, Ending, Failure, Fault, Outcome, Stage, Step, Trace, Verdict};
pub use outdegree::Outdegree;
pub use storage::{Packer, Parcel, Shares, Shelf, Shortage};
pub use temporal::{Formula, Schedule, Temporal};
