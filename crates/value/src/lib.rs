//! Immutable, hash-consed TLA+ values: their store, order, hashes, operations and text.
//!
//! A [`Value`] is a 32-bit handle. Atoms live in the handle; sets and functions live once in a [`Store`] that all
//! threads share, and that each thread reaches through a [`Heap`] of its own. Handle numbers depend on thread timing,
//! so order and hashes come from content alone.
//!
//! The heap's methods are for values that are known to be explicit. The functions of [`symbolic`] take any value. A
//! `quick_` method answers from the handles alone, and its `None` only means that the slow way must be taken.
//!
//! This crate knows nothing of syntax or of the search. A value that holds code, such as `{n \in Nat : n > 0}`, holds
//! only a number, which a [`Host`] knows how to run.

mod arena;
mod error;
mod functions;
mod handle;
mod hash;
mod heap;
mod index;
mod node;
mod order;
mod packing;
mod reservation;
mod sets;
mod store;
pub mod symbolic;
mod symmetry;
mod text;

pub use arena::StoreIsFull;
pub use error::{Error, Result};
pub use handle::Value;
pub use heap::Heap;
pub use node::{Kind, MAX_LEN, Node, View};
pub use store::{Store, StoreOptions};
pub use symbolic::{Cursor, Host};
pub use symmetry::{Members, Symmetry};

/// The items of a value under construction.
pub type Items = smallvec::SmallVec<[Value; 16]>;

/// Runs one level of a recursion whose depth the user's data decides.
#[inline]
pub fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 16 << 20, run)
}
