//! Operations that work on any value, symbolic or explicit.
//!
//! `SUBSET S`, `[S -> T]`, `Nat` and the like stay descriptions until something needs their elements. Three steps make
//! them explicit: [`force`] the value itself, [`seal`] it only if that is cheap, and [`settle`] it all the way down.

mod algebra;
mod apply;
mod enumerate;
mod member;
mod settle;
mod size;

pub use algebra::{cap, cup, insert, minus, remove, union};
pub use apply::{apply, domain, function_node, select, update};
pub use enumerate::{Cursor, elements, produced, sorted};
pub use member::{contains, equal, is_subset};
pub use settle::{force, seal, settle};
pub use size::{cardinality, is_finite, size_bound};

use crate::heap::Cached;
use crate::{Heap, Result, Value};

/// The evaluator, as symbolic values need it.
pub trait Host<'s> {
    fn heap(&mut self) -> &mut Heap<'s>;

    /// Runs the predicate of a [`crate::Kind::Filter`], or the body of a [`crate::Kind::Lambda`], given its items.
    fn invoke(&mut self, closure: &[Value], argument: Value) -> Result<Value>;
}

#[inline(always)]
fn cached<'s, H: Host<'s>>(
    host: &mut H,
    (operation, left, right): (Cached, Value, Value),
    compute: impl FnOnce(&mut H) -> Result<Value>,
) -> Result<Value> {
    if let Some(known) = host.heap().recall(operation, left, right) {
        return Ok(known);
    }
    let result = compute(host)?;
    Ok(host.heap().remember(operation, left, right, result))
}

#[inline(always)]
fn cached_test<'s, H: Host<'s>>(
    host: &mut H,
    key: (Cached, Value, Value),
    test: impl FnOnce(&mut H) -> Result<bool>,
) -> Result<bool> {
    Ok(cached(host, key, |host| test(host).map(Value::bool))? == Value::TRUE)
}

/// Stops at the first item that fails the test.
#[inline]
fn all<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    for item in items {
        if !test(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}
