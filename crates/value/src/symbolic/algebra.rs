//! Union, intersection and difference. A result is explicit exactly where TLC's is, which decides the order in which
//! `x' \in S` takes its elements.

use super::enumerate::set_node;
use super::{Host, cached, contains, elements, seal};
use crate::heap::Cached;
use crate::node::flags;
use crate::{Heap, Items, Kind, Result, Value};

fn is_listable(heap: &Heap<'_>, set: Value) -> bool {
    matches!(heap.kind(set), Some(Kind::Set | Kind::Interval))
}

fn singleton<'s>(host: &mut impl Host<'s>, element: Value) -> Result<Value> {
    let element = seal(host, element)?;
    Ok(host.heap().sorted_set(&[element]))
}

/// `set \cup {element}`
#[inline(always)]
pub fn insert<'s>(host: &mut impl Host<'s>, set: Value, element: Value) -> Result<Value> {
    match host.heap().quick_insert(set, element) {
        Some(known) => Ok(known),
        None => insert_slowly(host, set, element),
    }
}

#[inline(never)]
fn insert_slowly<'s>(host: &mut impl Host<'s>, set: Value, element: Value) -> Result<Value> {
    let heap = host.heap();
    if heap.plain_elements(set).is_some() && heap.is_settled(element) {
        return Ok(heap.insert(set, element)?.0);
    }
    let singleton = singleton(host, element)?;
    cup(host, set, singleton)
}

/// `set \ {element}`
#[inline]
pub fn remove<'s>(host: &mut impl Host<'s>, set: Value, element: Value) -> Result<Value> {
    if let Some(known) = host.heap().quick_remove(set, element) {
        return Ok(known);
    }
    let singleton = singleton(host, element)?;
    minus(host, set, singleton)
}

#[inline]
pub fn cup<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<Value> {
    cached(host, (Cached::Cup, left, right), |host| cup_afresh(host, left, right))
}

#[inline(never)]
fn cup_afresh<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<Value> {
    let heap = host.heap();
    let (a, b) = (set_node(heap, left)?, set_node(heap, right)?);
    match (a.is(Kind::Set), b.is(Kind::Set)) {
        _ if left == heap.empty_set => Ok(right),
        (true, true) => match *b.items {
            [only] if !a.has(flags::UNSETTLED) && !b.has(flags::UNSETTLED) => Ok(heap.insert(left, only)?.0),
            _ => heap.merge_sets(a, b),
        },
        (false, _) if right == heap.empty_set => Ok(left),
        _ if is_listable(heap, left) && is_listable(heap, right) => {
            let both = heap.symbolic(Kind::Cup, Value::NONE, &[left, right]);
            let is_affordable =
                super::size_bound(heap, both).is_some_and(|size| size <= heap.store().max_set_size as u64);
            if is_affordable { super::force(host, both) } else { Ok(both) }
        }
        _ if is_listable(heap, right) => Ok(heap.symbolic(Kind::Cup, Value::NONE, &[right, left])),
        _ => Ok(heap.symbolic(Kind::Cup, Value::NONE, &[left, right])),
    }
}

#[inline]
pub fn cap<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<Value> {
    cached(host, (Cached::Cap, left, right), |host| {
        let heap = host.heap();
        match (set_node(heap, left)?.is(Kind::Set), set_node(heap, right)?.is(Kind::Set)) {
            (true, _) => sift(host, left, right, true),
            (_, true) => sift(host, right, left, true),
            _ => Ok(heap.symbolic(Kind::Cap, Value::NONE, &[left, right])),
        }
    })
}

#[inline]
pub fn minus<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<Value> {
    cached(host, (Cached::Minus, left, right), |host| {
        if set_node(host.heap(), left)?.is(Kind::Set) {
            sift(host, left, right, false)
        } else {
            Ok(host.heap().symbolic(Kind::Minus, Value::NONE, &[left, right]))
        }
    })
}

/// The elements of an explicit set that are in the other set, or those that are not.
#[inline(never)]
fn sift<'s>(host: &mut impl Host<'s>, set: Value, other: Value, keeps_members: bool) -> Result<Value> {
    let mut kept = Items::new();
    for &element in elements(host, set)? {
        if contains(host, other, element)? == keeps_members {
            kept.push(element);
        }
    }
    Ok(host.heap().sorted_set(&kept))
}

/// `UNION sets`
pub fn union<'s>(host: &mut impl Host<'s>, sets: Value) -> Result<Value> {
    cached(host, (Cached::Union, sets, sets), |host| {
        let heap = host.heap();
        let node = set_node(heap, sets)?;
        let is_written_out =
            |&member: &Value| heap.node_of(Kind::Set, member).is_some_and(|set| set.extra() == Value::NONE);
        if !node.is(Kind::Set) || !node.items.iter().all(is_written_out) {
            return Ok(heap.symbolic(Kind::Union, Value::NONE, &[sets]));
        }
        let mut all: Items = node.items.iter().flat_map(|&member| heap.at(member).items).copied().collect();
        heap.set(&mut all)
    })
}
