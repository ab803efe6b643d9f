//! Deterministic parallel search of a state graph.

mod model;

pub use model::*;
