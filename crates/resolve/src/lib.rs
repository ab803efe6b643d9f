//! Name resolution and level checking for TLA+.

mod spec;

pub use spec::*;
