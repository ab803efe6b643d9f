//! Compiles a resolved spec and its configuration to a [`Model`] that can be searched.
//!
//! 1. `meanings` applies the configuration's overrides and binds native operators.
//! 2. `model` takes the specification and the properties apart, and splits Next into actions, as TLC does.
//! 3. `lower` specialises each part to the constants, giving the nodes of `ir`.
//! 4. `compile` turns nodes into closures, which run on a `machine` for each thread.
//!
//! There is one evaluator: constants, assumptions, actions, ENABLED, checks and the questions of [`inspect`] all run as
//! such closures. The operators that are written in Rust are in `natives`.
//!
//! This crate knows nothing of how the search goes, and none of TLC's wording. It prints only through a [`Listener`],
//! and reaches files, commands and clocks only through a [`World`].

mod compile;
mod error;
mod ir;
mod lower;
mod machine;
mod meanings;
mod model;
mod natives;
mod notice;
mod world;

pub use error::{Details, Error, ErrorKind};
pub use lower::children;
pub use meanings::lookup;
pub use model::inspect;
pub use model::{ActionLabel, Assumption, CheckName, Model, Options, SYMMETRY_FAILS, Unmet, Worker, Workspace};
pub use model::{Implication, Keepsake, Occasion};
pub use notice::{Listener, Notice, Warning};
pub use world::{Execution, Settings, World, WorldError, WriteMode};

/// The ways in which evaluation goes faster than by the plain rules. None may change any output; tests compare them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts {
    /// Fold constants, unroll quantifiers and fuse operators.
    pub specialise: bool,
    /// Remember what costly expressions gave.
    pub memoise: bool,
    /// Count the ways through a guard, rather than take each.
    pub count_guards: bool,
    /// Skip the actions that single variables rule out, and the elements that a loop has no use for.
    pub screen: bool,
}

impl Shortcuts {
    pub const ALL: Self = Self { specialise: true, memoise: true, count_guards: true, screen: true };
    pub const NONE: Self = Self { specialise: false, memoise: false, count_guards: false, screen: false };
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self::ALL
    }
}
