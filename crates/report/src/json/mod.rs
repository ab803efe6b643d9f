//! Values in JSON. Nothing here builds a whole document in memory, for a trace may be long.

mod fit;
mod read;
mod write;

pub use write::{Form, In, Items};
