//! Applying and updating functions.

use super::{Host, cached, contains, equal, force, seal, settle};
use crate::heap::Cached;
use crate::{Error, Heap, Kind, Node, Result, Value, with_stack};

/// The function, made explicit.
#[inline]
pub fn function_node<'s>(host: &mut impl Host<'s>, function: Value) -> Result<Node<'s>> {
    if let Some(node) = host.heap().explicit_function(function) {
        return Ok(node);
    }
    any_function(host.heap(), function)?;
    let explicit = force(host, function)?;
    Ok(host.heap().at(explicit))
}

fn any_function<'s>(heap: &Heap<'s>, function: Value) -> Result<Node<'s>> {
    heap.node(function).filter(|node| node.kind().is_function()).ok_or_else(|| heap.wrong_kind("a function", function))
}

#[inline]
pub fn domain<'s>(host: &mut impl Host<'s>, function: Value) -> Result<Value> {
    let heap = host.heap();
    let mut node = match heap.explicit_function(function) {
        Some(node) => node,
        None => any_function(heap, function)?,
    };
    while node.is(Kind::Patched) {
        node = heap.at(node.items[0]);
    }
    heap.domain_of(node)
}

/// `function[key]`
#[inline(always)]
pub fn apply<'s>(host: &mut impl Host<'s>, function: Value, key: Value) -> Result<Value> {
    match host.heap().quick_apply(function, key) {
        Some(value) => Ok(value),
        None => apply_slowly(host, function, key),
    }
}

#[inline(never)]
fn apply_slowly<'s>(host: &mut impl Host<'s>, function: Value, key: Value) -> Result<Value> {
    if let Some(value) = select(host, function, key)? {
        return Ok(value);
    }
    let domain = domain(host, function)?;
    let heap = host.heap();
    let (key, domain, function) = (heap.brief(key), heap.brief(domain), heap.describe(function));
    Err(Error::new("outside-domain", format!("{key} is outside {domain}, the domain of {function}")))
}

/// `function[key]`, or nothing for a key outside the domain.
pub fn select<'s>(host: &mut impl Host<'s>, function: Value, key: Value) -> Result<Option<Value>> {
    let node = any_function(host.heap(), function)?;
    let key = settle(host, key)?;
    match node.kind() {
        Kind::Patched if equal(host, key, node.items[1])? => Ok(Some(node.items[2])),
        Kind::Patched => with_stack(|| select(host, node.items[0], key)),
        Kind::Lambda if contains(host, node.extra(), key)? => {
            cached(host, (Cached::Apply, function, key), |host| host.invoke(node.items, key)).map(Some)
        }
        Kind::Lambda => Ok(None),
        _ => Ok(host.heap().position(node, key)?.map(|index| node.items[index])),
    }
}

/// `[function EXCEPT ![key] = value]`
pub fn update<'s>(host: &mut impl Host<'s>, function: Value, key: Value, value: Value) -> Result<Value> {
    let node = any_function(host.heap(), function)?;
    let (key, value) = (settle(host, key)?, seal(host, value)?);
    let heap = host.heap();
    if node.kind().is_symbolic() {
        return Ok(heap.symbolic(Kind::Patched, Value::NONE, &[function, key, value]));
    }
    Ok(heap.position(node, key)?.map_or(function, |index| heap.replace(function, index, value)))
}
