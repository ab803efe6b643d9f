//! What a model checking run says, in TLC's words.
//!
//! A run is a series of [`Event`]s, which a [`Printer`] writes as TLC's standard output. No other crate knows that
//! wording, TLC's message codes or its exit statuses. Values arrive as their one-line text and are wrapped here; times
//! arrive from the caller. A [`Behaviour`] is a trace with typed values, from which each [`TraceFormat`] is written.
//! This crate knows nothing of specs, evaluation or search, and depends on no other of primed's.
//!
//! ```
//! use primed_report::{Error, Event, Printer, State, Style};
//!
//! let state = State::from_iter([("x", "1")]);
//! let error = Error::InitialInvariantViolated { name: "Even".into(), state };
//! assert_eq!(error.exit_status().code(), 12);
//!
//! let mut printer = Printer::new(Vec::new(), Style::default());
//! printer.print(&Event::Error(error))?;
//! assert_eq!(printer.into_inner(), b"Error: Invariant Even is violated by the initial state:\nx = 1\n\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod behaviour;
mod changes;
mod dot;
mod error;
mod event;
mod json;
mod message;
mod modes;
mod printer;
mod recording;
mod sany;
mod saved_trace;
mod state;
mod state_files;
mod text;
mod trace_file;
mod value;
mod warning;
mod wrap;

pub use behaviour::{Action, Behaviour, Lasso, Snapshot};
pub use changes::changes;
pub use dot::{Dot, DotOptions, NodeKind};
pub use error::{Error, ExitStatus};
pub use event::{Counts, Event, Rates};
pub use modes::{Covered, ModeEvent};
pub use printer::{Printer, Style};
pub use recording::{Entry, Recording};
pub use sany::{Divergence, Finding, FindingKind};
pub use saved_trace::{SavedAction, SavedState, SavedTrace};
pub use state::{Label, Location, State};
pub use state_files::{conjunct, write_behaviour, write_listed_state};
pub use text::Timestamp;
pub use trace_file::TraceFormat;
pub use value::{Fields, Value};
pub use warning::Warning;
pub use wrap::{DEFAULT_WIDTH, wrap};
