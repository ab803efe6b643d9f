//! A TLA+ model checker that gives TLC's answers, without a JVM.
//!
//! A [`Check`] holds a spec and its configuration, and running it gives a typed [`Report`]:
//!
//! ```
//! use primed::{Check, Failure, Value};
//!
//! let spec = r"
//!     ---- MODULE Counter ----
//!     EXTENDS Naturals
//!     VARIABLE n
//!     Init == n = 0
//!     Next == n' = (n + 1) % 5
//!     Small == n < 3
//!     ====";
//! let report = Check::new("Counter", spec, "INIT Init NEXT Next INVARIANT Small").run();
//!
//! assert_eq!(report.failure, Some(Failure::InvariantViolated { name: "Small".into() }));
//! assert_eq!(report.status.code(), 12);
//! assert_eq!(report.trace.len(), 4);
//! assert_eq!(report.trace[3].state.text(80), "n = 3\n");
//! assert_eq!(report.behaviour.states[3].variables, [("n".into(), Value::Int(3))]);
//! ```
//!
//! To follow a run as it goes, or to print what TLC would, give [`Check::run_with`] a [`Reporter`].
//!
//! The work is done by a crate for each stage: [`primed_syntax`], [`primed_resolve`], [`primed_eval`] (on the values
//! of [`primed_value`]), [`primed_search`] and [`primed_report`]. This crate joins them, and is the only one that
//! reads files and clocks.

mod advice;
mod algorithms;
mod amendments;
mod check;
mod comparison;
mod excerpt;
mod gaps;
mod jars;
mod json;
mod modes;
mod modules;
mod mutation;
mod permissions;
mod question;
mod render;
mod report;
mod run;
mod sany;
mod storage;
mod testing;

pub use amendments::Amendments;
pub use check::{Check, Options, Source, parse, parser_events, starter_config};
pub use comparison::{Aspect, Comparison, TlcRun, compare};
pub use gaps::{Checked, Gap, GapKind};
pub use jars::Jar;
pub use modes::{Dump, Modes};
pub use modules::{Folders, Modules, decode, read, read_data, read_stream, read_undecoded};
pub use mutation::{Catcher, Change, Fate, Mutant, Mutation, mutate, mutate_with};
pub use permissions::Permissions;
pub use primed_eval::Shortcuts;
pub use primed_report::{Action, Behaviour, FindingKind, Lasso, SavedTrace, Snapshot, TraceFormat, Value, Warning};
pub use primed_report::{Counts, Error as Failure, Event, ExitStatus, Label, Location, Printer, State, Style};
pub use primed_report::{Covered, DotOptions, ModeEvent, Recording, changes};
pub use primed_resolve::Loader;
pub use primed_search::{Schedule, Simulation, Strategy};
pub use primed_syntax::{Diagnostic, Severity, Sources};
pub use primed_value::StoreOptions;
pub use question::Question;
pub use render::render;
pub use report::{Report, Reporter, Step, Transition};
pub use run::explorer::{Explorer, page_file};
pub use run::session::{Input, Reply, Session};
pub use sany::is_listed;
pub use storage::{MemoryGauge, Storage, WorkFolder, memory_limit};
pub use testing::{Expectation, Suite, TestOutcome, TestResult, junit};
